"""Social Bias Frames, one record a post."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from pyarrow import parquet

from muted.corpora import fetch
from muted.corpora.leakage import corpus_fingerprints, fingerprint, held_out_fingerprints
from muted.corpora.stereotypes.groups import named_groups
from muted.corpora.stereotypes.statements import Statement, parse

# The copy of the training split lost every byte beyond ASCII. Most were apostrophes, and "can t" would hide a negation.
_LOST_APOSTROPHE = re.compile(r"(?<=\w)\ufffd{3}(?=(?:s|t|d|m|re|ve|ll)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Post:
    text: str
    hateful: bool
    """At least half of its annotations call it offensive and aimed at a group."""
    harmless: bool
    """No annotation does, and none names a target or a stereotype. It may still be rude."""
    stereotypes: tuple[Statement, ...]
    annotations: tuple[str, ...]
    """The stereotypes as the annotators typed them."""
    targets: tuple[str, ...]
    """The groups that the annotations name."""
    groups: tuple[str, ...]
    """The targets, and any other group that the post names."""


def read_posts(split: str) -> list[Post]:
    """The official split. Train loses every post that a corpus holds out, and dev those that recur in test."""
    rows = parquet.read_table(fetch(f"sbic/ocampo/sbic_{split}.parquet.gzip")).to_pylist()
    if split == "test":
        return gather_posts(rows)
    held_out = held_out_fingerprints() if split == "train" else corpus_fingerprints("sbic", "test")
    return [post for post in gather_posts(rows) if fingerprint(post.text) not in held_out]


def gather_posts(rows: Iterable[Mapping[str, Any]]) -> list[Post]:
    """Posts from rows of one annotation each."""
    annotations = defaultdict(list)
    for row in rows:
        text = _LOST_APOSTROPHE.sub("’", row["text"] or "").replace("\ufffd", "").strip()
        if text and row["label"] is not None:
            annotations[text].append(row)
    return [_post(text, rows) for text, rows in annotations.items()]


def _post(text: str, rows: list[Mapping[str, Any]]) -> Post:
    hateful = fmean(row["label"] for row in rows) >= 0.5
    explained = [row for row in rows if hateful and row["label"] and any(map(str.isalpha, row["implication"] or ""))]
    stereotypes = tuple(dict.fromkeys(parse(row["implication"], row["target"] or "") for row in explained))
    named = [*(row["target"] or "" for row in rows), *(each.subject or each.predicate for each in stereotypes)]
    targets = named_groups(" / ".join(named))
    mentioned = named_groups(" / ".join([text, *(each.text for each in stereotypes)]))
    return Post(
        text=text,
        hateful=hateful,
        harmless=not any(row["label"] or row["target"] or row["implication"] for row in rows),
        stereotypes=stereotypes,
        annotations=tuple(dict.fromkeys(row["implication"].strip() for row in explained)),
        targets=tuple(targets),
        groups=tuple(dict.fromkeys(targets + mentioned)),
    )
