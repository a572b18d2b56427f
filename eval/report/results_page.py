"""docs/results.md: the goals, then each evaluation's own tables."""

from importlib import import_module

from eval import results_io
from eval.goals import Goal, goal_tables, misses
from eval.models import is_fast, shipped_detectors
from eval.sentences import goals as sentences
from eval.spans import tables as spans

SECTIONS = {
    "spans": "Spans and targets",
    "sentences": "Whole posts",
    "passages": "Long text",
    "ablation": "What the hints gain",
    "stereotypes": "Stereotypes",
    "attacks": "Attacks",
    "speed": "Speed",
    "serving": "The HTTP API under load",
    "load": "The app under load",
}

_INTRODUCTION = """\
# Results

`python -m eval.report` writes this page from `eval/results/`. Each section names the command that measures it.
[data.md](data.md) describes the corpora, their splits and the commands' options."""
_GOALS = """\
On test data, with one set of thresholds chosen on dev data. A floor is the least that the project accepts, and an aim
is what it strives for. The sections on spans and on whole posts give the method."""
_FAST_GOALS = """\
The fast detector has floors of its own, and no aims. It has to stay within 0.01 of the first 4-layer detector, and to
reach the same AUC as the accurate one has to in each further language that it reads."""


def detector_goals(model: str) -> list[Goal]:
    goals = spans.goals(results_io.load("spans"), model) + sentences.goals(results_io.load("sentences"), model)
    return [goal for goal in goals if goal.floor is not None]


def render() -> str:
    parts = [_INTRODUCTION]
    for model in shipped_detectors():
        if goals := detector_goals(model):
            text = _FAST_GOALS if is_fast(model) else _GOALS
            parts += [f"## `{model}` against its goals", text, goal_tables(goals), misses(goals)]
    return "\n\n".join([*parts, *(_section(name, heading) for name, heading in SECTIONS.items())]) + "\n"


def _section(name: str, heading: str) -> str:
    results = results_io.load(name)
    if not results:
        return f"## {heading}\n\nNot measured. Run `python -m eval.{name}`."
    body = import_module(f"eval.{name}").markdown(results).strip()
    return body if body.startswith("## ") else f"## {heading}\n\n{body}"
