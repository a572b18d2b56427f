"""What the recipes are made of. A stage writes one file or folder, whole or not at all, and is skipped if it exists."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from muted.errors import MutedError
from muted.runtime.settings import Settings
from muted.text.lexicon import Lexicon
from muted.training.backbone import cut_backbone, narrow
from muted.training.examples import Example
from muted.training.hints import Clue, Hints, fit_log_odds
from muted.training.labelling import predict
from muted.training.loop import Schedule, start_accelerator, train
from muted.training.losses import LabelLoss
from muted.training.relations import RelationLoss
from muted.training.trainee import Task, Trainee, save_start, whole_folder

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MPNET = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
DEV_FIGURES = "dev.json"
WINDOW = 256

# Relations cost memory by the square of a text's length.
_LONGEST_FOR_RELATIONS = 300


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


def claim(work: Path, options: Mapping[str, Any]) -> None:
    """Refuse a folder that holds stages made with other options, which would otherwise be taken over in silence."""
    path, wanted = work / "recipe.json", json.dumps(options, indent=1) + "\n"
    if not finished(path):
        work.mkdir(parents=True, exist_ok=True)
        on_main_process(lambda: path.write_text(wanted, encoding="utf-8"))
    if path.read_text(encoding="utf-8") != wanted:
        raise MutedError(
            f"{work} holds a run with other options, listed in {path.name}. Give those, or another --work."
        )


def cut(
    folder: Path,
    model: str,
    text_files: Path,
    layers: Sequence[int] | None = None,
    neurons: int = 0,
    clues: Callable[[], Sequence[Clue]] | None = None,
) -> Path:
    """`model` with the vocabulary, lexicon and settings in `text_files`, and with the hints that `clues` give."""

    def write() -> None:
        tokenizer = Tokenizer.from_file(str(text_files / "tokenizer.json"))
        encoder = cut_backbone(model, tokenizer, layers)
        if neurons:
            narrow(encoder, tokenizer, neurons)
        table = encoder.get_input_embeddings().weight.data
        hints = Hints.write_into(table, fit_log_odds(tokenizer, clues())) if clues else None
        save_start(folder, encoder, tokenizer, Lexicon.load(text_files), Settings.load(text_files), hints)

    if not finished(folder):
        on_main_process(write)
    return folder


def distil_relations(
    folder: Path, student: Path, teacher: Path, examples: Sequence[Example], schedule: Schedule
) -> None:
    task = Task(("unused",), independent=True)
    trainee = Trainee(student, task, schedule.seed, dropout=0).fix_embeddings()
    loss = RelationLoss(trainee.network.classifier.base_model, Trainee(teacher, task).network.classifier.base_model)
    texts = [
        Example(example.text, example.source, example.language, second=example.second)
        for example in examples
        if len(example.text) < _LONGEST_FOR_RELATIONS
    ]
    train(loss, trainee, texts, schedule, _state(folder), folder.name)

    def write() -> None:
        encoder = trainee.network.classifier.base_model
        save_start(folder, encoder, trainee.encoder.tokenizer, trainee.lexicon, Settings.load(student), trainee.hints)
        _state(folder).unlink(missing_ok=True)

    on_main_process(write)


def fine_tune(
    folder: Path, trainee: Trainee, examples: Sequence[Example], dev: Sequence[Example], schedule: Schedule
) -> None:
    loss = LabelLoss(trainee.network, trainee.task, trainee.hints)
    train(loss, trainee, examples, schedule, _state(folder), folder.name)
    figures = dev_figures(dev, predict(trainee, dev, f"{folder.name} on dev"), trainee.task) if dev else {}

    def write() -> None:
        with whole_folder(folder) as draft:
            trainee.save(draft)
            (draft / DEV_FIGURES).write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")
        _state(folder).unlink(missing_ok=True)
        print_figures(folder.name, figures)

    on_main_process(write)


def lean(folder: Path, trained: Path, task: Task, label: str, log_odds: float) -> Path:
    """Raise one label in the weights themselves, so that stock `transformers` gives the same scores as Muted."""

    def write() -> None:
        trainee = Trainee(trained, task)
        trainee.network.classifier.classifier.out_proj.bias.data[task.labels.index(label)] += log_odds
        with whole_folder(folder) as draft:
            trainee.save(draft)

    if not finished(folder):
        on_main_process(write)
    return folder


def print_figures(title: str, figures: Mapping[str, float]) -> None:
    if figures:
        print(f"{title}, on dev data:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    return fmean(
        2 * np.sum((truth == side) & (predicted == side)) / max(1, np.sum(truth == side) + np.sum(predicted == side))
        for side in (False, True)
    )


def dev_figures(dev: Sequence[Example], predicted: Sequence[Example], task: Task) -> dict[str, float]:
    """For each source, macro-F1 of its first known label if the labels are independent, and otherwise accuracy."""
    pairs = defaultdict(list)
    for given, found in zip(dev, predicted, strict=True):
        pairs[given.source].append((given.labels, found.labels))
    figures = {}
    for source, rows in pairs.items():
        truth, scores = np.array(rows, float).transpose(1, 0, 2)
        if not task.independent:
            figures[source] = float(np.mean(truth.argmax(axis=1) == scores.argmax(axis=1)))
            continue
        column = int(np.isnan(truth).all(axis=0).argmin())
        known = ~np.isnan(truth[:, column])
        positive = truth[known, column] >= 0.5
        if positive.any() and not positive.all():
            figures[source] = macro_f1(positive, scores[known, column] >= 0.5)
    return figures


def _state(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}-state.safetensors")
