"""Fine-tuning a detector on a community's own labelled posts."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

from muted.errors import MutedError
from muted.runtime.checkpoint import Checkpoint
from muted.runtime.locate import locate
from muted.training import stages
from muted.training.detector import SPANS
from muted.training.examples import Example
from muted.training.export import release
from muted.training.labelling import predict
from muted.training.loop import Schedule
from muted.training.teaching import blend
from muted.training.trainee import Trainee
from muted.training.written import written_examples

FEWEST_OF_A_CLASS = 5
_HELD_OUT = 0.1
_BATCH = 32
_FEWEST_STEPS = 60


def adapt(posts: Sequence[tuple[str, bool]], model: str, output: Path, work: Path, effort: float, seed: int) -> None:
    """Learn the posts' labels. Spans, targets and `hate` are held to what the model gives now, as are other texts."""
    checkpoint = Checkpoint.load(model)
    if not checkpoint.tagged:
        raise MutedError(f"{model} is not a detector that Muted trained. Leave out --model to adapt its own.")
    own = _whole_posts(posts, checkpoint)
    if min(sum(example.labels[0] == label for example in own) for label in (0, 1)) < FEWEST_OF_A_CLASS:
        raise MutedError(f"Adapting needs at least {FEWEST_OF_A_CLASS} offensive and {FEWEST_OF_A_CLASS} clean posts.")
    rng = Random(seed)
    rng.shuffle(own)
    held_out = round(_HELD_OUT * len(own)) if len(own) >= 100 else 0
    dev, own = own[:held_out], own[held_out:]
    written = [example for language in checkpoint.settings.languages for example in written_examples(language)]
    reminders = rng.sample(written, min(len(written), max(200, len(own))))

    run = hashlib.sha256(json.dumps([posts, model, effort, seed]).encode()).hexdigest()[:16]
    if not stages.finished(trained := work / run / "adapted"):
        trained.parent.mkdir(parents=True, exist_ok=True)
        trainee = Trainee(locate(model), SPANS, seed)
        if dev:
            figures = stages.dev_figures(dev, predict(trainee, dev, "before"), SPANS)
            stages.on_main_process(lambda: stages.print_figures("before", figures))
        examples = _with_model_labels(trainee, own, reminders)
        epochs = max(3, _FEWEST_STEPS * _BATCH / len(examples)) * effort
        stages.fine_tune(trained, trainee, examples, dev, Schedule(epochs, _BATCH, 5e-5, seed))

    def finish() -> None:
        release(trained, output)
        shutil.rmtree(trained.parent)

    stages.on_main_process(finish)


def _whole_posts(posts: Sequence[tuple[str, bool]], checkpoint: Checkpoint) -> list[Example]:
    """Posts that fit one window: in a longer offensive one, the label does not tell which part offends."""
    examples = []
    for text, offensive in dict.fromkeys(posts):
        windows = len(checkpoint.encoder.encode(text).windows)
        if windows == 1 or (windows and not offensive):
            examples.append(Example(text, "your posts (macro-F1)", "", (float(offensive), None)))
    if left_out := len(set(posts)) - len(examples):
        print(f"Left out {left_out:,} posts that are empty, or offensive and over {checkpoint.settings.window} tokens.")
    return examples


def _with_model_labels(trainee: Trainee, own: list[Example], reminders: list[Example]) -> list[Example]:
    predicted = predict(trainee, [*own, *reminders], "reading")
    examples = predicted[len(own) :]
    for given, found in zip(own, predicted, strict=False):
        examples += filter(None, [blend(given, found)])
    return examples
