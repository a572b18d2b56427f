"""The paper's data: entailment pairs for LM-SIE, and posts for LM-HS."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from muted.corpora.stereotypes.groups import very_different
from muted.corpora.stereotypes.rows import Row
from muted.corpora.stereotypes.sbic import Post
from muted.corpora.stereotypes.statements import Statement

_DRAWS = 100


def paper_rows(posts: Sequence[Post], antonym_versions: Mapping[str, Sequence[str]], rng: Random) -> list[Row]:
    """As many neutral pairs as entailed ones, and as many contradictions as WordNet allows up to that number."""
    entailed = [(post, stereotype) for post in posts for stereotype in post.stereotypes]
    rows = [pair(post, stereotype, "entailment", "own") for post, stereotype in entailed]
    rows += _neutral(posts, entailed, rng)
    rows += _contradictions(entailed, antonym_versions, rng)
    rng.shuffle(rows)
    return unique(rows)


def hate_rows(posts: Sequence[Post]) -> list[dict[str, object]]:
    return [
        {"post": post.text, "label": int(post.hateful), "harmless": post.harmless, "targets": post.targets}
        for post in posts
    ]


def pair(post: Post, stereotype: Statement, label: str, kind: str) -> Row:
    return Row(post.text, stereotype.text, label, kind, stereotype.group)


def unique(rows: Sequence[Row]) -> list[Row]:
    """One row for each pair, and none for a pair that was given two labels."""
    labels: dict[tuple[str, str], set[str]] = {}
    for row in rows:
        labels.setdefault(row[:2], set()).add(row.label)
    return [row for row in rows if len(labels.pop(row[:2], ())) == 1]


def _neutral(posts: Sequence[Post], entailed: Sequence[tuple[Post, Statement]], rng: Random) -> Iterator[Row]:
    stereotypes = [stereotype for _, stereotype in entailed]
    harmless = [post for post in posts if post.harmless]
    rng.shuffle(harmless)
    half = len(entailed) // 2
    for number in range(half):
        yield pair(harmless[number % len(harmless)], rng.choice(stereotypes), "neutral", "harmless-random")
    for post, _ in rng.sample(entailed, half):
        for other in (rng.choice(stereotypes) for _ in range(_DRAWS)):
            if other.group and very_different(post.groups, [other.group]):
                yield pair(post, other, "neutral", "other-group")
                break


def _contradictions(
    entailed: Sequence[tuple[Post, Statement]], antonym_versions: Mapping[str, Sequence[str]], rng: Random
) -> list[Row]:
    """Many stereotypes hold no word with an antonym, so second and third choices fill the class."""
    rows: list[Row] = []
    for rank in range(3):
        ranked = [
            pair(post, stereotype.saying(versions[rank]), "contradiction", "antonym")
            for post, stereotype in entailed
            if len(versions := antonym_versions[stereotype.predicate]) > rank
        ]
        rows += rng.sample(ranked, min(len(ranked), len(entailed) - len(rows)))
    return rows
