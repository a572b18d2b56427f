"""docs/results.md: what default settings give, then the comparisons. Each command prints further detail."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from eval import results_io
from eval.attacks import tables as attacks
from eval.models import legend
from eval.passages import tables as passages
from eval.report import toxic_bert
from eval.sentences import tables as sentences
from eval.spans import tables as spans
from eval.speed import tables as speed
from eval.stereotypes import tables as stereotypes
from muted.checkpoint.locate import DETECTORS

Figures = dict[str, Any]

_COMMANDS = ("sentences", "spans", "passages", "attacks", "speed", "stereotypes", "serving", "load", "ablation")
_INTRODUCTION = """\
# Results

{legend} They are measured on test data, with thresholds chosen on dev data.
Each command prints more detail, and stores it in `eval/results/`, from which `python -m eval.report` writes this page.
[Data](data.md) describes the corpora and the commands' options."""


def render() -> str:
    models = list(DETECTORS)
    stored = {name: results_io.load(name) for name in _COMMANDS}

    def shown(name: str, tables: Callable[[Figures], str] | None = None) -> str:
        return (tables or import_module(f"eval.{name}").markdown)(stored[name]).strip() if stored[name] else ""

    defaults = {
        "Whole posts": shown("sentences", partial(sentences.on_public_data, models=models)),
        "Hard posts, model-labelled": shown("sentences", partial(sentences.on_model_labelled_posts, models=models)),
        "Spans and targets": shown("spans", partial(spans.at_default_settings, models=models)),
        "Long text": shown("passages", partial(passages.summary, models=models)),
    }
    rival = {
        "Accuracy": toxic_bert.accuracy(stored["sentences"], stored["spans"], models),
        "Attacks": shown("attacks", partial(attacks.beside_toxic_bert, models=models)),
        "Speed": shown("speed", speed.beside_toxic_bert),
    }
    paper = [shown("spans", partial(spans.beside_the_paper, brief=True)), shown("speed", speed.beside_the_paper)]
    parts = [
        _INTRODUCTION.format(legend=legend(models)),
        _section("## At default settings", *(_section(f"### {name}", body) for name, body in defaults.items())),
        _section("## Beside Detoxify's toxic-bert", *(_section(f"### {name}", body) for name, body in rival.items())),
        _section("## The Muted paper's tables", *paper),
        _section("## Stereotypes", shown("stereotypes", stereotypes.summary)),
        _section("## The stereotype paper's attacks", shown("attacks", _paper_attacks)),
        _section("## Under load", shown("serving"), shown("load")),
        _section("## What the hints and the edits gain", shown("ablation")),
    ]
    if missing := [f"`python -m eval.{name}`" for name in _COMMANDS if not stored[name]]:
        parts.append(f"Not run: {', '.join(missing)}.")
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(heading: str, *parts: str) -> str:
    return "\n\n".join([heading, *filter(None, parts)]) if any(parts) else ""


def _paper_attacks(results: Figures) -> str:
    plot = f"![Accuracy lost under each attack, here and in the paper]({attacks.PLOT})"
    return f"{attacks.beside_the_paper(results, by_class=False)}\n\n{plot}" if results.get("paper") else ""
