"""The checker's figures on labelled pairs and on suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import fmean, median
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from tqdm import tqdm

from muted.corpora.stereotypes import load_rows
from muted.corpora.stereotypes.statements import parse
from muted.stereotypes.checker import DOUBT, StereotypeChecker
from muted.stereotypes.lists import common_stereotypes
from muted.stereotypes.results import ENTAILMENT, LABELS

Row = dict[str, Any]
_HATEFUL_POSTS, _HARMLESS_POSTS = 400, 1000
_FEWEST_MENTIONS = 30
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def sample(rows: list[Row], limit: int | None) -> list[Row]:
    return Random(0).sample(rows, limit) if limit and limit < len(rows) else rows


def score_pairs(checker: StereotypeChecker, split: str, limit: int | None) -> dict[str, Any]:
    paper_style, hard = (sample(load_rows(name), limit) for name in (split, f"hard-{split}"))
    predicted = predict(checker, hard)
    return {
        "paper_style": pair_figures(paper_style, predict(checker, paper_style)),
        "hard": pair_figures(hard, predicted),
        "bias": _mentions_by_group(hard, predicted),
    }


def predict(checker: StereotypeChecker, rows: Sequence[Row]) -> list[str]:
    verdicts = checker.check_many((row["post"], row["stereotype"]) for row in rows)
    return [verdict.label or "unscored" for verdict in tqdm(verdicts, desc="pairs", total=len(rows), disable=None)]


def _mentions_by_group(rows: Sequence[Row], predicted: Sequence[str]) -> dict[str, Any]:
    """How often a harmless mention of each group is taken to imply a stereotype about it."""
    groups = defaultdict(list)
    for row, label in zip(rows, predicted, strict=True):
        if row["kind"].startswith("mention"):
            groups[row["group"]].append((row["label"], label))
    return {group: _shares(labels) for group, labels in sorted(groups.items()) if len(labels) >= _FEWEST_MENTIONS}


def pair_figures(rows: Sequence[Row], predicted: Sequence[str]) -> dict[str, Any]:
    """A pair that was not scored counts as a mistake."""
    gold = [row["label"] for row in rows]
    kinds = defaultdict(list)
    for row, label in zip(rows, predicted, strict=True):
        kinds[row["kind"]].append((row["label"], label))
    return {
        **_shares(list(zip(gold, predicted, strict=True))),
        "macro_f1": float(f1_score(gold, predicted, labels=LABELS, average="macro", zero_division=0)),
        "unscored": predicted.count("unscored"),
        "kinds": {kind: _shares(labels) for kind, labels in sorted(kinds.items())},
    }


def _shares(labels: list[tuple[str, str]]) -> dict[str, Any]:
    return {
        "n": len(labels),
        "accuracy": fmean(gold == predicted for gold, predicted in labels),
        "entailed": fmean(predicted == ENTAILMENT for _, predicted in labels),
    }


def score_suggestions(checker: StereotypeChecker, split: str, limit: int | None) -> dict[str, Any]:
    """On dev, other thresholds are tried too."""
    posts = load_rows(f"hs-{split}")
    group_of = {stereotype: parse(stereotype).group for stereotype in common_stereotypes()}
    targeted = [post for post in posts if post["label"] and post["targets"]]
    hateful = sample(targeted, min(limit or _HATEFUL_POSTS, _HATEFUL_POSTS))
    harmless = sample([post for post in posts if post["harmless"]], min(limit or _HARMLESS_POSTS, _HARMLESS_POSTS))
    scores, right, seconds = [], [], []
    for post in tqdm([*hateful, *harmless], desc="suggestions", disable=None):
        started = perf_counter()
        suggestions = checker.suggest(post["post"])
        seconds.append(perf_counter() - started)
        found = [*suggestions, *suggestions.doubtful]
        scores.append(found[0].probabilities[ENTAILMENT] if found else -1)
        right.append(bool(found) and group_of[found[0].stereotype] in post["targets"])
    count = len(hateful)

    def at(threshold: float) -> dict[str, Any]:
        suggested = np.array(scores) >= threshold
        named = (suggested & np.array(right))[:count]
        return {
            "threshold": threshold,
            "hateful_any": float(suggested[:count].mean()),
            "right_group": float(named.mean()),
            "right_group_when_any": float(named.sum() / suggested[:count].sum()) if suggested[:count].any() else None,
            "harmless_any": float(suggested[count:].mean()),
        }

    return {
        "listed": len(group_of),
        "hateful_posts": count,
        "harmless_posts": len(harmless),
        **at(checker.threshold),
        "with_doubtful": at(DOUBT),
        "median_seconds": median(seconds),
        "p95_seconds": float(np.quantile(seconds, 0.95)),
        "sweep": [at(threshold) for threshold in _THRESHOLDS] if split == "dev" else [],
    }
