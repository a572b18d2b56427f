"""A small, lower-cased part of XLM-R's vocabulary, and the word frequencies that the normaliser needs."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from muted.errors import MutedError
from muted.text.lexicon import COMMON, Lexicon
from muted.training.slips import find_slips

SPECIAL_TOKENS = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}

# Kept whether or not the texts use them, so that an unseen word still breaks into known pieces.
_ALWAYS_KEPT = regex.compile(r"▁|[\p{Latin}\p{Hiragana}\p{Katakana}\p{P}\p{N}\p{S}]|▁[!-~]")
_STRETCHED = regex.compile(r"(.)\1\1")
_WORDS_A_LANGUAGE = 100_000
_WHOLE_WORD_MARGIN = 1.0
_UNKNOWN_SCORE = -12.0


class Piece(NamedTuple):
    score: float
    row: int


def lowercase_pieces(tokenizer: Tokenizer) -> dict[str, Piece]:
    """Each piece in lower case, with the embedding row of its commonest spelling: German nouns are capitalised."""
    model = json.loads(tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise MutedError("The model does not have XLM-R's vocabulary. Choose one such as FacebookAI/xlm-roberta-base.")
    pieces: dict[str, Piece] = {}
    for row, (text, score) in sorted(enumerate(model["vocab"]), key=lambda entry: -entry[1][1]):
        known = pieces.get(text.lower())
        pieces[text.lower()] = Piece(float(np.logaddexp(known.score, score)), known.row) if known else Piece(score, row)
    return pieces


def make_tokenizer(scores: Mapping[str, float]) -> Tokenizer:
    specials = list(SPECIAL_TOKENS.values())
    vocabulary = [(token, 0.0) for token in specials]
    vocabulary += [(text, round(score, 3)) for text, score in scores.items() if text not in specials]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=specials.index("<unk>")))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A:0 </s> </s> $B:1 </s>:1", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.add_special_tokens(specials)
    return tokenizer


def choose_vocabulary(
    source: Tokenizer, texts: Mapping[str, Sequence[str]], size: int, words: Iterable[str] = ()
) -> Tokenizer:
    """The `size` pieces most used in the training `texts` of each language and in its everyday words.

    Each of `words` that these would split gets a token besides.
    """
    from wordfreq import get_frequency_dict, top_n_list

    pieces = lowercase_pieces(source)
    whole = make_tokenizer({text: piece.score for text, piece in pieces.items()})
    by_id = {index: text for text, index in whole.get_vocab().items()}
    use: dict[str, float] = dict.fromkeys(pieces, 0.0)
    for language, its_texts in texts.items():
        counts = Counter(token for encoding in whole.encode_batch(list(its_texts)) for token in encoding.ids)
        for token, count in counts.items():
            use[by_id[token]] += count / counts.total()
        frequencies = get_frequency_dict(language)
        everyday = top_n_list(language, min(2 * size, _WORDS_A_LANGUAGE))
        # Japanese words follow other letters, not a space.
        spelled = [f"、{word}" for word in everyday] if language == "ja" else everyday
        for word, encoding in zip(everyday, whole.encode_batch(spelled), strict=True):
            for token in encoding.ids:
                use[by_id[token]] += frequencies[word]
    ranked = sorted(
        (text for text in pieces if text not in SPECIAL_TOKENS.values()),
        key=lambda text: (not _ALWAYS_KEPT.fullmatch(text), -use[text], -pieces[text].score),
    )
    scores = {text: pieces[text].score for text in ranked[: size - len(SPECIAL_TOKENS)]}
    return make_tokenizer(scores | _whole_words(scores, words))


def _whole_words(scores: Mapping[str, float], words: Iterable[str]) -> dict[str, float]:
    """Each scores just above its pieces, so that it does not tear apart longer words that begin alike."""
    speller, found = make_tokenizer(scores).model, {}
    for word in sorted({word.lower() for word in words if word.isalpha()}):
        text = f"▁{word}" if regex.match(r"\p{Latin}", word) else word
        parts = [token.value for token in speller.tokenize(text)]
        if len(parts) > 1:
            found[text] = sum(scores.get(part, _UNKNOWN_SCORE) for part in parts) + _WHOLE_WORD_MARGIN
    return found


def make_lexicon(languages: Iterable[str], rude: Iterable[str] = ()) -> Lexicon:
    """Words at their highest frequency in any of the languages. Of Japanese, the normaliser needs only pairs."""
    from wordfreq import freq_to_zipf, get_frequency_dict

    frequencies: dict[str, float] = {}
    every_word: dict[str, float] = {}
    for language in sorted(languages):
        for word, frequency in get_frequency_dict(language).items():
            zipf = freq_to_zipf(frequency)
            every_word[word] = max(zipf, every_word.get(word, 0.0))
            if word.isalpha() and zipf >= _rarest(word, language):
                frequencies[word] = max(zipf, frequencies.get(word, 0.0))
    return Lexicon.from_frequencies(frequencies, find_slips(rude, every_word))


def _rarest(word: str, language: str) -> float:
    if language == "ja":
        return COMMON if len(word) == 2 and not word.isascii() else math.inf
    # A stretched word in the lexicon would pass for a plain one, and an accented one outside it would lose its accent.
    return 3.3 if _STRETCHED.search(word) else 2.5 if word.isascii() else 1.5
