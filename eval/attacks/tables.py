"""The attack figures as Markdown."""

from collections.abc import Sequence
from functools import partial
from math import hypot
from typing import Any

from eval.models import TOXIC_BERT, in_table_order
from eval.results_io import side_by_side, table
from muted.attacks.recipes import ATTACKS, PAPER_ATTACKS
from muted.attacks.tally import format_share

Figures = dict[str, Any]

PLOT = "attacks.png"
PAPER = {"LM-HS": (11.4, 10.3, 14.1, 38.4, 19.2), "LM-SIE": (5.2, 3.5, 10.6, 11.3, 2.6)}
PAPER_ACCURACY = {"LM-HS": 80.9, "LM-SIE": 87.6}
PAPER_NAMES = [attack.name for attack in PAPER_ATTACKS]
# Not an attack: each post is swapped for another. A model that loses nothing by that does not read the post.
CONTROL = "other post"
SETS = {"tsd": "Toxic Spans", "olid": "OLID, offensive", "olid-clean": "OLID, clean"}
OFFENSIVE_SETS = ("tsd", "olid")
TRAINED_AGAINST = ("AA-S", "AA-Q", "digits", "spaced", "typo", "padding")

_PAPER_METHOD = """\
Points of accuracy lost, ± half of a 95% interval, on a seeded sample of each model's {split} set. Pairs that share
a post count as one observation, and an edit that mends a verdict counts against the loss. *Other post* is a control:
each post is swapped for a random one, which costs nothing if a model ignores the post."""

_DETECTOR_METHOD = """\
`python -m eval.attacks`. Of the posts that a model judges rightly, the percentage that loses its verdict, or is left
unscored, after [an edit](attacks.md). Disguises go on the gold spans, or else on the marked words and the most salient
one. Each model's word lists come from Toxic Spans and OLID training posts. ‡ marks edits that Muted trains against."""


def markdown(results: Figures) -> str:
    parts = []
    if results.get("paper"):
        parts += ["### The stereotype paper's Table 1", beside_the_paper(results)]
    if models := results.get("models"):
        parts += ["### What slips past a detector", f"{_DETECTOR_METHOD} Brackets hold a 95% Wilson interval."]
        for name in in_table_order(models):
            parts += [_about(name, models[name], results["split"]), _detector_table(models[name])]
    return "\n\n".join(parts)


def beside_the_paper(results: Figures, *, by_class: bool = True) -> str:
    paper = results["paper"]
    parts = [_PAPER_METHOD.format(split=results["split"]), _paper_table(paper, by_class)]
    return "\n\n".join([*parts, finding(paper)] if paper.keys() == PAPER.keys() else parts)


def beside_toxic_bert(results: Figures, models: Sequence[str]) -> str:
    """Muted's detectors on each set, and then on the sample of offensive posts that toxic-bert got too."""
    ours, rival = [results["models"].get(model) for model in models], results["models"].get(TOXIC_BERT)
    columns = [(name, ours, "all", [key]) for key, name in SETS.items()]
    if rival and all(_sample_sizes(each) == _sample_sizes(rival) for each in ours if each):
        columns += [
            (f"{sum(_sample_sizes(rival))} of those offensive posts", ours, "sample", list(OFFENSIVE_SETS)),
            ("toxic-bert on the same", [rival], "sample", list(OFFENSIVE_SETS)),
        ]
    pooled = [
        [each and [each["sets"][key][scope] for key in keys] for each in figures] for _, figures, scope, keys in columns
    ]
    lines = [["Posts judged rightly", *(side_by_side(column, _right) for column in pooled)]]
    for name in (attack.name for attack in ATTACKS):
        cells = (side_by_side(column, partial(_percentage, attack=name)) for column in pooled)
        lines.append([name + " ‡" * (name in TRAINED_AGAINST), *cells])
    return f"{_DETECTOR_METHOD}\n\n{table(['Attack', *(name for name, *_ in columns)], lines)}"


def finding(paper: Figures) -> str:
    """Whether LM-SIE loses less than LM-HS, as the paper found, attack by attack."""
    hs, sie = (paper[name]["classes"]["all"]["lost"] for name in PAPER)
    groups: dict[str, list[str]] = {"less": [], "more": [], "the same within the interval": []}
    for name in PAPER_NAMES:
        gap, margin = sie[name][0] - hs[name][0], hypot(sie[name][1], hs[name][1])
        groups["less" if gap < -margin else "more" if gap > margin else "the same within the interval"].append(name)
    holds = "holds" if groups["less"] == PAPER_NAMES else "holds only in part" if groups["less"] else "does not hold"
    detail = "; ".join(f"{how} under {', '.join(names)}" for how, names in groups.items() if names)
    return (
        f"**The paper's finding, that LM-SIE is the more robust, {holds} here.** Beside LM-HS it loses {detail}. "
        "The comparison does not isolate the objective: the tasks differ, and the shipped checker also had "
        "harder pairs and inserted words in training, which LM-HS had not."
    )


def slipped(counts: Figures, attack: str) -> int:
    outcomes = counts["attacks"].get(attack, {})
    return outcomes.get("flipped", 0) + outcomes.get("unscored", 0)


def _paper_table(paper: Figures, by_class: bool) -> str:
    rows: list[list[object]] = []
    for name in (name for name in PAPER if name in paper):
        rows.append([f"{name} in the paper", "all", None, *map(str, (PAPER_ACCURACY[name], *PAPER[name])), None])
        classes = paper[name]["classes"]
        for label in classes if by_class else ["all"]:
            figures = classes[label]
            shown = [figures["accuracy"], *(figures["lost"][attack] for attack in (*PAPER_NAMES, CONTROL))]
            cells = [f"{100 * mean:.1f} ± {100 * margin:.1f}" for mean, margin in shown]
            label = {"offensive": "hate", "clean": "not hate"}.get(label, label)
            rows.append([f"**{name}**" if label == "all" else "", label, figures["n"], *cells])
    return table(["Model", "Class", "Rows", "Clean accuracy", *PAPER_NAMES, CONTROL.capitalize()], rows)


def _about(name: str, figures: Figures, split: str) -> str:
    sampled = any(counts["all"]["posts"] < counts["of"] for counts in figures["sets"].values())
    scope = f"a seeded sample of each {split} set" if sampled else f"the whole {split} sets"
    return f"`{name}` ({figures['backend']}), on {scope}; lists from {figures['words']['training_posts']:,} posts:"


def _detector_table(figures: Figures) -> str:
    sets = [figures["sets"][key]["all"] for key in SETS]
    rows = [["Judged rightly", *(f"{counts['right']:,} of {counts['posts']:,}" for counts in sets)]]
    for attack in ATTACKS:
        mark = " ‡" * (figures["hardened"] and attack.name in TRAINED_AGAINST)
        rows.append([attack.name + mark, *(format_share(slipped(c, attack.name), c["right"]) for c in sets)])
    return table(["Attack", *SETS.values()], rows)


def _sample_sizes(figures: Figures) -> list[int]:
    return [figures["sets"][key]["sample"]["posts"] for key in OFFENSIVE_SETS]


def _right(sets: list[Figures]) -> int:
    return sum(counts["right"] for counts in sets)


def _percentage(sets: list[Figures], attack: str) -> str | None:
    """None if no post was judged rightly: a model that flags nothing has not withstood anything."""
    return f"{100 * sum(slipped(counts, attack) for counts in sets) / _right(sets):.1f}" if _right(sets) else None
