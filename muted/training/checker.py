"""The recipe of the stereotype checker, and of the paper's plain hate classifier, LM-HS."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from muted.cache import cache_folder
from muted.checkpoint.settings import Settings
from muted.training.augment import Augmenter
from muted.training.backbone import cut_backbone, keep_layers, load_backbone, narrow, source_tokenizer
from muted.training.calibrate import calibrate_classes, set_checker_rule
from muted.training.examples import Example, read_examples, write_examples
from muted.training.export import release
from muted.training.lexicon import make_lexicon
from muted.training.loop import Schedule
from muted.training.losses import LabelLoss
from muted.training.model import Model, Task, save_encoder
from muted.training.stages import claim, finished, fit, on_main_process, stage
from muted.training.vocabulary import choose_vocabulary
from muted.training.wordpiece import choose_wordpieces, is_wordpiece

# It has learnt to match one text against another, which a detector's encoder has not.
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENTAILMENT = Task(("entailment", "neutral", "contradiction"), independent=False)
HATE = Task(("not_hate", "hate"), independent=False)

# Its data is built in `corpora`, which counts for every recipe, and from the shipped list.
_SOURCES = ("training/checker.py", "stereotypes/common_stereotypes.txt", "stereotypes/lists.py")
_LONGEST = 256
# The first window of a longer post may lack what its label rests on.
_LONGEST_POST = 800
_EPOCHS, _RATE, _BACKBONE_RATE = 1.3, 2e-4, 3e-5
_DEV = ("dev", "hard-dev", "triples-dev")
_DEV_EXAMPLES, _CALIBRATING_EXAMPLES = 1000, 3000


@dataclass(frozen=True)
class CheckerRecipe:
    """Each method makes what it needs first, and returns the folder that it made."""

    work: Path
    start: str = RERANKER
    """An English BERT, an encoder with XLM-R's vocabulary, or a detector that Muted trained."""
    layers: tuple[int, ...] | None = None
    """By default, all."""
    neurons: int = 896
    backbone: str | None = None
    """A model to fine-tune whole, as the paper does with RoBERTa."""
    vocabulary: int = 17_000
    effort: float = 1.0
    seed: int = 0

    def run(self, output: Path) -> None:
        self.claim()
        trained = self._fine_tune("lm-sie", ENTAILMENT, ("train", "hard-train"), _DEV)
        dev = [example for part in _DEV for example in self._read(part)[:_CALIBRATING_EXAMPLES]]
        on_main_process(lambda: _release(trained, output, dev))

    def run_baseline(self) -> Path:
        self.claim()
        return self._fine_tune("lm-hs", HATE, ("hs-train",), ("hs-dev",))

    def claim(self) -> None:
        claim(self.work, asdict(self) | {"work": None}, _SOURCES)

    def data(self) -> Path:
        def write(folder: Path) -> None:
            from muted.corpora.stereotypes import build, load_rows
            from muted.corpora.stereotypes.triples import written_posts

            print("Preparing the data. This takes a few minutes.", flush=True)
            # Files that lie there already may come from other code.
            rows = build(self.work / "data")
            for name in ("train", "hard-train", "dev", "hard-dev", "hs-train", "hs-dev"):
                write_examples(folder / f"{name}.jsonl", _examples(name, load_rows(name, rows)))
            triples = ({"post": post.text, **post._asdict()} for post in written_posts("dev"))
            write_examples(folder / "triples-dev.jsonl", _examples("triples-dev", triples))

        return stage(self.work / "examples", write)

    def pretrained(self) -> Path:
        """The start of either model, cut to an English vocabulary."""
        data = self.data()

        def write(folder: Path) -> None:
            if self.backbone:
                encoder, tokenizer = load_backbone(self.backbone)
            else:
                pairs = read_examples(data / "train.jsonl", data / "hard-train.jsonl")
                texts = sorted({text for pair in pairs for text in (pair.text, str(pair.second))})
                source = source_tokenizer(self.start)
                if is_wordpiece(source):
                    tokenizer = choose_wordpieces(source, texts, self.vocabulary)
                else:
                    tokenizer = choose_vocabulary(source, {"en": texts}, self.vocabulary)
                encoder = cut_backbone(self.start, tokenizer)
                keep_layers(encoder, self.layers or range(encoder.config.num_hidden_layers))
                narrow(encoder, tokenizer, texts[:: 1 + len(texts) // 1000], self.neurons)
            save_encoder(folder, encoder, tokenizer, make_lexicon(["en"]), Settings(window=_LONGEST, languages=("en",)))

        return stage(self.work / "start", write)

    def _fine_tune(self, name: str, task: Task, train: Iterable[str], dev: Iterable[str]) -> Path:
        if not finished(folder := self.work / name):
            model = Model(self.pretrained(), task, self.seed, dropout=0.1 if self.backbone else 0.0)
            rate = _BACKBONE_RATE if self.backbone else _RATE
            schedule = Schedule(_EPOCHS * self.effort, 64, rate, self.seed, longest=_LONGEST)
            examples = [example for part in train for example in self._read(part)]
            watched = [example for part in dev for example in self._read(part)[:_DEV_EXAMPLES]]
            # The paper's plain classifier is attacked as it is, with no edits in training.
            fit(folder, LabelLoss(model), examples, watched, schedule, None if task is HATE else Augmenter())
        return folder

    def _read(self, name: str) -> list[Example]:
        return read_examples(self.data() / f"{name}.jsonl")


def train_hate_baseline() -> Path:
    """The folder of LM-HS, which is trained first if it is not in the cache."""
    recipe = CheckerRecipe(cache_folder("hate-baseline"))
    if not (recipe.work / "lm-hs").exists():
        print("Training LM-HS takes from five to twenty minutes on one core.", file=sys.stderr)
    return recipe.run_baseline()


def _release(trained: Path, output: Path, dev: Sequence[Example]) -> None:
    model = Model(trained, ENTAILMENT)
    calibrate_classes(model, dev)
    with TemporaryDirectory() as calibrated:
        model.save(Path(calibrated))
        release(Path(calibrated), output, set_checker_rule)


def _examples(name: str, rows: Iterable[Mapping[str, Any]]) -> Iterator[Example]:
    classes = range(len(HATE.labels)) if name.startswith("hs-") else ENTAILMENT.labels
    for row in rows:
        if len(row["post"]) <= _LONGEST_POST:
            labels = [float(row["label"] == choice) for choice in classes]
            yield Example(row["post"], name, "en", labels, second=row.get("stereotype"))
