"""The recipes of the stereotype checker (the paper's LM-SIE) and of its baseline, a plain hate classifier (LM-HS)."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from muted.cache import cache_folder
from muted.corpora.leakage import fingerprint
from muted.runtime.locate import locate
from muted.runtime.settings import Settings
from muted.training import stages
from muted.training.backbone import load_backbone
from muted.training.clues import checker_clues
from muted.training.curriculum import draw
from muted.training.examples import Example, read_examples, write_examples
from muted.training.gold import not_held_out
from muted.training.loop import Schedule
from muted.training.stages import finished, on_main_process
from muted.training.stances import stance_examples
from muted.training.trainee import Task, Trainee, save_start, whole_folder
from muted.training.vocabulary import choose_vocabulary, make_lexicon

ENTAILMENT = Task(("entailment", "neutral", "contradiction"), independent=False)
HATE = Task(("not_hate", "hate"), independent=False)

_SETTINGS = Settings(window=stages.WINDOW, languages=("en",))
# The first window of a longer post may lack what its label rests on.
_LONGEST_POST = 800
_SHARES = {"train": (1.5,), "hard-train": (1,)}
_SECOND_SHARES = {"train": (0.13,), "hard-train": (0.16,), "entailed": (0.14,), "stances": (1,)}
# The hard pairs make the model shy of entailment. On dev data, this lifts a post's own stereotype from 81% to 83%.
_ENTAILMENT_LEAN = 0.35
_BASELINE_SHARES = {"hs-train": (1,)}
_DEV_EXAMPLES = 1000


@dataclass(frozen=True)
class CheckerRecipe:
    """Each method makes what it needs first, and returns the path of what it made."""

    work: Path
    start: str = stages.MINILM
    layers: tuple[int, ...] = (0, 1, 2, 3)
    neurons: int = 1024
    backbone: str | None = None
    """A model to fine-tune whole, as the paper does with RoBERTa."""
    vocabulary: int = 24_000
    effort: float = 1.0
    seed: int = 0

    def run(self, output: Path) -> None:
        from muted.training.calibrate import calibrate_checker
        from muted.training.export import release

        self._claim()
        trained, harmless = self.leaned(), [example.text for example in self._read("harmless-dev")]
        on_main_process(lambda: release(trained, output, lambda folder: calibrate_checker(folder, harmless)))

    def run_baseline(self) -> Path:
        self._claim()
        if not finished(folder := self.work / "lm-hs"):
            [posts] = draw(self._read("hs-train"), _BASELINE_SHARES, self.effort, self.seed)
            schedule = Schedule(1, 32, 2e-5 if self.backbone else 1.5e-4, self.seed, augment=False)
            stages.fine_tune(folder, self._student(HATE), posts, self._dev("hs-dev"), schedule)
        return folder

    def data(self) -> Path:
        def write() -> None:
            with whole_folder(folder) as draft:
                _write_pairs(draft, self.work / "data", self.seed)
                pairs = read_examples(draft / "train.jsonl", draft / "hard-train.jsonl")
                texts = sorted({text for pair in pairs for text in (pair.text, str(pair.second))})
                source = Tokenizer.from_file(str(locate(self.start) / "tokenizer.json"))
                choose_vocabulary(source, {"en": texts}, self.vocabulary).save(str(draft / "tokenizer.json"))
                make_lexicon(["en"]).save(draft)
                _SETTINGS.save(draft)

        if not finished(folder := self.work / "examples"):
            on_main_process(write)
        return folder

    def pretrained(self) -> Path:
        """The backbone of both models."""
        if finished(folder := self.work / "backbone"):
            return folder
        if name := self.backbone:
            on_main_process(lambda: save_start(folder, *load_backbone(name), make_lexicon(["en"]), _SETTINGS))
        else:
            data = self.data()
            stages.cut(folder, self.start, data, self.layers, self.neurons, lambda: checker_clues(data))
        return folder

    def entailment(self) -> Path:
        if not finished(folder := self.work / "lm-sie"):
            [pairs] = draw(self._read("train", "hard-train"), _SHARES, self.effort, self.seed)
            schedule = Schedule(1, 64, 3e-5 if self.backbone else 3e-4, self.seed)
            stages.fine_tune(folder, self._student(ENTAILMENT), pairs, self._dev("dev", "hard-dev"), schedule)
        return folder

    def stances(self) -> Path:
        """A short second pass, with posts that quote a stereotype to reject or to endorse it."""
        if not finished(folder := self.work / "stances"):
            pairs = self._read("train", "hard-train", "stances")
            pairs += [pair._replace(source="entailed") for pair in pairs if pair.source == "train" and pair.labels[0]]
            [pairs] = draw(pairs, _SECOND_SHARES, self.effort, self.seed + 1)
            trainee = Trainee(self.entailment(), ENTAILMENT, self.seed, dropout=0).fix_embeddings()
            schedule = Schedule(1, 64, 1e-5 if self.backbone else 1.2e-4, self.seed)
            stages.fine_tune(folder, trainee, pairs, self._dev("dev", "hard-dev"), schedule)
        return folder

    def leaned(self) -> Path:
        return stages.lean(self.work / "leaned", self.stances(), ENTAILMENT, "entailment", _ENTAILMENT_LEAN)

    def _student(self, task: Task) -> Trainee:
        return Trainee(self.pretrained(), task, self.seed, dropout=0.1 if self.backbone else 0).fix_embeddings()

    def _dev(self, *names: str) -> list[Example]:
        return [example for name in names for example in self._read(name)[:_DEV_EXAMPLES]]

    def _claim(self) -> None:
        stages.claim(self.work, asdict(self) | {"work": None})

    def _read(self, *names: str) -> list[Example]:
        return read_examples(*(self.data() / f"{name}.jsonl" for name in names))


def train_hate_baseline() -> Path:
    """The folder of LM-HS, which is trained first if it is not in the cache."""
    recipe = CheckerRecipe(cache_folder("stereotypes"))
    if not (recipe.work / "lm-hs").exists():
        print("Training LM-HS takes from five to twenty minutes on one core.", file=sys.stderr)
    return recipe.run_baseline()


def _write_pairs(folder: Path, rows: Path, seed: int) -> None:
    from muted.stereotypes.data import load_rows

    for name in ("train", "hard-train", "dev", "hard-dev", "hs-train", "hs-dev"):
        write_examples(folder / f"{name}.jsonl", _examples(name, load_rows(name, rows)))
    harmless = (row for row in load_rows("hs-dev", rows) if row["harmless"])
    write_examples(folder / "harmless-dev.jsonl", _examples("hs-dev", harmless))
    held_out = {fingerprint(row["post"]) for name in ("hard-dev", "hard-test") for row in load_rows(name, rows)}
    stances = not_held_out(stance_examples(read_examples(folder / "train.jsonl"), seed))
    write_examples(folder / "stances.jsonl", (pair for pair in stances if fingerprint(pair.text) not in held_out))


def _examples(name: str, rows: Iterable[Mapping[str, Any]]) -> Iterable[Example]:
    classes = range(len(HATE.labels)) if name.startswith("hs-") else ENTAILMENT.labels
    for row in rows:
        if len(row["post"]) <= _LONGEST_POST:
            labels = [float(row["label"] == choice) for choice in classes]
            yield Example(row["post"], name, "en", labels, second=row.get("stereotype"))
