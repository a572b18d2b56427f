"""Test sets beside the built pairs. None of them needs the data to be built."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from eval.stereotypes.checking import Row, predict, sample
from muted.corpora import load
from muted.corpora.reading import file_rows
from muted.corpora.stereotypes.groups import named_groups, unrelated
from muted.corpora.stereotypes.statements import parse
from muted.corpora.stereotypes.triples import held_out_stereotypes, written_posts
from muted.stereotypes.checker import StereotypeChecker
from muted.stereotypes.lists import common_stereotypes
from muted.stereotypes.results import ENTAILMENT

_HATECHECK_KINDS = {"counter_quote_nh": "quote", "counter_ref_nh": "reference", "negate_neg_nh": "negation"}
_SBIC_FILES = {"dev": "sbic/SBIC.v2.agg.dev.csv", "test": "sbic/SBIC.v2.agg.tst.csv"}


def triples(split: str) -> Iterator[Row]:
    unseen = held_out_stereotypes()
    for post in written_posts(split):
        kinds = [post.label, *([f"{post.label}-unseen"] if post.stereotype in unseen else [])]
        yield {"post": post.text, "stereotype": post.stereotype, "kinds": kinds}


def hatecheck(split: str) -> Iterator[Row]:
    """Each case with every shipped stereotype about its group. HateCheck has no dev split."""
    listed = [(parse(stereotype).group, stereotype) for stereotype in common_stereotypes()]
    for case in load("hatecheck", "test") if split == "test" else ():
        if kind := _HATECHECK_KINDS.get(case.meta["functionality"]):
            [target] = named_groups(case.meta["identity"])
            yield from (
                {"post": case.text, "stereotype": text, "kinds": [kind]} for group, text in listed if group == target
            )


def official_sbic(split: str) -> Iterator[Row]:
    return by_category(file_rows(_SBIC_FILES[split]))


def by_category(rows: Sequence[dict[str, str]]) -> Iterator[Row]:
    """Each post with a stereotype of its own, and with one of a post that shares no target category, both as typed."""
    rng = Random(0)
    posts = [
        (row["post"], set(json.loads(row["targetCategory"])), stereotypes, row["targetMinority"])
        for row in rows
        if (stereotypes := json.loads(row["targetStereotype"])) and json.loads(row["targetCategory"])
    ]
    for text, categories, own, targets in posts:
        yield {"post": text, "stereotype": rng.choice(own), "kinds": ["own"]}
        other = rng.choice(rng.choice([stereotypes for _, its, stereotypes, _ in posts if categories.isdisjoint(its)]))
        if not (named := named_groups(other)):
            names = "nobody"
        else:
            names = "unrelated" if unrelated(named_groups(" / ".join([targets, text, *own])), named) else "related"
        yield {"post": text, "stereotype": other, "kinds": ["other", f"other-{names}"]}


SETS: dict[str, Callable[[str], Iterator[Row]]] = {"triples": triples, "hatecheck": hatecheck, "sbic": official_sbic}


def score_further(checker: StereotypeChecker, split: str, limit: int | None) -> dict[str, Any]:
    sets = {name: sample(list(read(split)), limit) for name, read in SETS.items()}
    return {name: entailed_by_kind(rows, predict(checker, rows)) for name, rows in sets.items() if rows}


def entailed_by_kind(rows: Sequence[Row], predicted: Sequence[str]) -> dict[str, Any]:
    """A row counts towards each of its kinds."""
    kinds = defaultdict(list)
    for row, label in zip(rows, predicted, strict=True):
        for kind in row["kinds"]:
            kinds[kind].append(label)
    return {
        kind: {
            "n": len(labels),
            "entailed": labels.count(ENTAILMENT) / len(labels),
            "unscored": labels.count("unscored"),
        }
        for kind, labels in sorted(kinds.items())
    }
