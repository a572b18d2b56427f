"""Real harmless posts that name a group, each with the stereotypes about it that are nearest in meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from muted.corpora.stereotypes.groups import named_groups
from muted.corpora.stereotypes.meaning import Meanings
from muted.corpora.stereotypes.statements import Statement

_NEAREST = 2


def recurring(stereotypes: Sequence[Statement]) -> list[Statement]:
    """What annotators wrote only once is often a remark on one post, which a harmless post may well imply."""
    uses = Counter((each.group, each.predicate) for each in stereotypes)
    return [each for each in stereotypes if uses[each.group, each.predicate] > 1]


def near_misses(
    mentions: Iterable[str], stereotypes: Iterable[Statement], meanings: Meanings
) -> list[tuple[str, Statement]]:
    claims: dict[str | None, dict[str, Statement]] = defaultdict(dict)
    for stereotype in stereotypes:
        claims[stereotype.group].setdefault(stereotype.predicate, stereotype)
    naming = defaultdict(list)
    for text in mentions:
        for group in named_groups(text):
            naming[group].append(text)
    return [
        (text, claims[group][predicate])
        for group, texts in naming.items()
        if claims[group]
        for text, predicates in zip(texts, meanings.nearest(texts, list(claims[group]), _NEAREST), strict=True)
        for predicate in predicates
    ]
