"""docs/results.md: the goals, then each evaluation's own tables."""

from importlib import import_module

from eval import results_io
from eval.goals import Goal, goal_table
from eval.sentences import tables as sentences
from eval.spans import tables as spans
from muted.runtime.locate import DETECTOR

SECTIONS = {
    "spans": "Spans and targets",
    "sentences": "Whole posts",
    "stages": "What the hints and stage 1 gain",
    "stereotypes": "Stereotypes",
    "attacks": "Attacks",
    "speed": "Speed",
    "load": "The app under load",
}

_INTRODUCTION = """\
# Results

`python -m eval.report` writes this page from `eval/results/`. Each section names the command that measures it.
[data.md](data.md) describes the corpora, their splits and the commands' options."""


def detector_goals() -> list[Goal]:
    return spans.goals(results_io.load("spans")) + sentences.goals(results_io.load("sentences"))


def misses(goals: list[Goal]) -> str:
    missed = [f"{goal.name} ({goal.shown}; floor: {goal.limit(goal.floor)})" for goal in goals if goal.missed]
    return f"**Floors missed:** {'; '.join(missed)}." if missed else "Every floor in this table is reached."


def render() -> str:
    parts = [_INTRODUCTION]
    if goals := detector_goals():
        parts += [
            "## The detector against its goals",
            f"`{DETECTOR}` on test data, with one set of thresholds chosen on dev data. A floor is the least that the"
            " project accepts, and an aim is what it strives for. The next two sections give the method.",
            goal_table(goals),
            misses(goals),
        ]
    return "\n\n".join([*parts, *(_section(name, heading) for name, heading in SECTIONS.items())]) + "\n"


def _section(name: str, heading: str) -> str:
    results = results_io.load(name)
    if not results:
        return f"## {heading}\n\nNot measured. Run `python -m eval.{name}`."
    body = import_module(f"eval.{name}").markdown(results).strip()
    return body if body.startswith("## ") else f"## {heading}\n\n{body}"
