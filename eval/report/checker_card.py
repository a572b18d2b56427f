"""The model card of the shipped stereotype checker."""

from typing import Any

from eval import results_io
from eval.report.cards import NOT_MEASURED, card, credits, metric
from eval.stereotypes.tables import PAPER, further_sets, hard_kinds, mentions_by_group, suggestions
from muted.checkpoint.locate import CHECKER
from muted.training.checker import RERANKER

Figures = dict[str, Any]

_SETS = {"paper_style": "Paper-style pairs", "hard": "Hard pairs"}


def render() -> str:
    results = results_io.load("stereotypes")
    figures = results.get("models", {}).get(CHECKER, {})
    measured = "hard" in figures
    metrics = [
        metric(f"sbic-{name}", f"Social Bias Frames: {title.lower()}", "Accuracy", figures[name]["accuracy"])
        for name, title in _SETS.items()
        if measured
    ]
    return card(
        CHECKER,
        RERANKER,
        CHECKER,
        ["en"],
        ["xlm-roberta", "hate-speech", "stereotypes", "natural-language-inference", "content-moderation", "onnx"],
        metrics,
        accuracy=_accuracy(figures, results.get("stereotype_only")) if measured else NOT_MEASURED,
        kinds=hard_kinds(figures["hard"]["kinds"]) if measured else NOT_MEASURED,
        further=further_sets(figures["further"]) if "further" in figures else NOT_MEASURED,
        suggestions=suggestions(figures["suggest"]) if "suggest" in figures else NOT_MEASURED,
        bias=mentions_by_group(figures["bias"]) if figures.get("bias") else NOT_MEASURED,
        training_data=credits(["sbic", "dynahate", "mhs", "cad", "civil-identities", "tatoeba-anki", "ntrex"]),
    )


def _accuracy(figures: Figures, baseline: Figures | None) -> str:
    rows = [
        [title, figures[name]["n"], figures[name]["accuracy"], baseline and baseline[name]["accuracy"]]
        for name, title in _SETS.items()
    ]
    return results_io.table(["Test set", "Pairs", "Accuracy", "A linear model that sees only the stereotype"], rows) + (
        f"\n\nThe paper reports {PAPER['sie']} for RoBERTa-base on its own pairs."
    )
