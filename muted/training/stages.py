"""What the recipes are made of. A stage writes one folder, whole or not at all, and is skipped if it exists."""

import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from muted.errors import MutedError
from muted.training.augment import Augmenter
from muted.training.batches import Batches, reading_order
from muted.training.examples import Example
from muted.training.loop import Schedule, predict, start_accelerator, train
from muted.training.losses import DistillationLoss, LabelLoss
from muted.training.model import Model

DEV_FIGURES = "dev.json"
_PACKAGE = Path(__file__).parents[1]
# What every recipe's stages are made by. The corpora count through their checksums, which lie in the package.
# Calibration and export are not among them, since no stage keeps their results.
_MODULES = "augment backbone batches examples hints lexicon loop losses model stages vocabulary wordpiece"
_CORPORA = ("corpora/*.py", "corpora/sources.json", "corpora/written")
_SHARED_SOURCES = (*(f"training/{name}.py" for name in _MODULES.split()), *_CORPORA, "attacks/disguises.py")


def claim(work: Path, options: Mapping[str, Any], sources: Sequence[str]) -> None:
    """Refuse a folder whose stages were made with other options, code or data. It is left as it is.

    `sources` are the recipe's own files and folders in the package.
    """
    made_by = digest(*(path for source in (*_SHARED_SOURCES, *sources) for path in sorted(_PACKAGE.glob(source))))
    path, wanted = work / "recipe.json", json.dumps({**options, "code and data": made_by}, indent=1) + "\n"
    if not finished(path):
        work.mkdir(parents=True, exist_ok=True)
        on_main_process(lambda: path.write_text(wanted, encoding="utf-8"))
    if path.read_text(encoding="utf-8") != wanted:
        raise MutedError(
            f"{work} holds a run with other options, code or data (see {path.name}). "
            "Finish it as it was started, or give another --work."
        )


def digest(*sources: Path) -> str:
    """Of the given files, and of all files in the given folders."""
    hashed = hashlib.sha256()
    for source in sources:
        for path in sorted([source, *source.rglob("*")]):
            if path.is_file() and path.suffix != ".pyc":
                hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]


def finished(path: Path) -> bool:
    """Whether `path` exists. Every process has looked before any goes on to write it."""
    start_accelerator().wait_for_everyone()
    exists = path.exists()
    start_accelerator().wait_for_everyone()
    return exists


def on_main_process(work: Callable[[], object]) -> None:
    """The others wait meanwhile, so `work` must call no stage: that would wait for them in turn."""
    if start_accelerator().is_main_process:
        work()
    start_accelerator().wait_for_everyone()


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill, which takes its name only once it is complete."""
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    shutil.rmtree(folder, ignore_errors=True)
    draft.replace(folder)


def stage(folder: Path, write: Callable[[Path], object]) -> Path:
    """`folder`, which one process fills through `write` unless it is there."""

    def fill() -> None:
        with whole_folder(folder) as draft:
            write(draft)

    if not finished(folder):
        on_main_process(fill)
    return folder


def fit(
    folder: Path,
    loss: LabelLoss | DistillationLoss,
    examples: Sequence[Example],
    dev: Sequence[Example],
    schedule: Schedule,
    augment: Augmenter | None,
) -> None:
    """Train the model of `loss` into `folder`. Until then, `latest` in the running folder is that of the last round."""
    model, running = loss.model, folder.with_name(f"{folder.name}.running")
    ordered = [examples[index] for index in reading_order(examples, schedule.epochs, schedule.seed)]
    batches = Batches(
        ordered, model.tokenizer, schedule.batch_size, augment=augment, seed=schedule.seed, longest=schedule.longest
    )

    def end_round() -> None:
        figures = dev_figures(model, dev, schedule.longest)
        with whole_folder(running / "latest") as draft:
            model.save(draft)
            (draft / DEV_FIGURES).write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")
        if figures:
            shown = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            print(f"\n{folder.name}, on dev data: {shown}; mean {fmean(figures.values()):.4f}", flush=True)

    def finish() -> None:
        (running / "latest").replace(folder)
        shutil.rmtree(running)

    train(loss, batches, schedule, running / "state", end_round)
    on_main_process(finish)


def dev_figures(model: Model, dev: Sequence[Example], longest: int) -> dict[str, float]:
    """For each source, the AUC of its first label with both sides if labels are independent, and else accuracy."""
    by_source = defaultdict(list)
    for example in dev:
        by_source[example.source].append(example)
    figures = {}
    for source, examples in by_source.items():
        truth, logits = np.array([example.labels for example in examples], float), predict(model, examples, longest)
        if not model.task.independent:
            figures[source] = float(np.mean(truth.argmax(axis=1) == logits.argmax(axis=1)))
        elif len(columns := np.flatnonzero((truth >= 0.5).any(axis=0) & (truth < 0.5).any(axis=0))):
            known = ~np.isnan(truth[:, columns[0]])
            figures[source] = float(roc_auc_score(truth[known, columns[0]] >= 0.5, logits[known, columns[0]]))
    return figures
