"""The detector's training files, made from the corpora."""

from pathlib import Path

from tokenizers import Tokenizer

from muted.runtime.locate import locate
from muted.runtime.settings import Settings
from muted.text.language import LANGUAGES
from muted.training.composed import Composer
from muted.training.dictionary import Dictionary
from muted.training.drills import drill_examples
from muted.training.examples import write_examples
from muted.training.gold import dev_examples, gold_examples, not_held_out, outside_span_corpora
from muted.training.slips import telling_words
from muted.training.stages import WINDOW
from muted.training.transfer import parallel_examples
from muted.training.vocabulary import choose_vocabulary, make_lexicon
from muted.training.written import rude_words


def write_data(folder: Path, model: str, dictionary: Dictionary, vocabulary: int, seed: int, scale: float) -> None:
    """Only `span-gold` and `projected` hold text of Toxic Spans or TBO, so the first two stages can do without any."""
    gold = gold_examples()[:: round(1 / min(1, scale))]
    plain = outside_span_corpora(gold)
    plain_texts = {example.text for example in plain}
    transfer = Composer(parallel_examples(), dictionary, seed, scale)
    english = [example for example in plain if example.language == "en"]
    parallel = outside_span_corpora(not_held_out(transfer.parallel()))
    write_examples(folder / "dev.jsonl", dev_examples()[:: round(1 / min(1, scale))])
    write_examples(folder / "gold.jsonl", plain)
    write_examples(folder / "span-gold.jsonl", (example for example in gold if example.text not in plain_texts))
    write_examples(folder / "substituted.jsonl", outside_span_corpora(not_held_out(transfer.substituted(english))))
    write_examples(folder / "parallel.jsonl", parallel)
    write_examples(folder / "composed.jsonl", outside_span_corpora(not_held_out(transfer.composed())))
    tbo = [example for example in gold if example.source == "tbo"]
    write_examples(folder / "projected.jsonl", not_held_out(transfer.projected(tbo)))
    drills = drill_examples(english, dictionary, seed, scale)
    write_examples(folder / "drills.jsonl", outside_span_corpora(not_held_out(drills)))

    texts = {code: [example.text for example in (*plain, *parallel) if example.language == code] for code in LANGUAGES}
    source = Tokenizer.from_file(str(locate(model) / "tokenizer.json"))
    rude = [word for language in LANGUAGES for word in rude_words(language)]
    choose_vocabulary(source, texts, vocabulary, rude).save(str(folder / "tokenizer.json"))
    make_lexicon(LANGUAGES, [*rude, *telling_words(plain)]).save(folder)
    Settings(window=WINDOW).save(folder)
