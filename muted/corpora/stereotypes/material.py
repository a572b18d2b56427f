"""Everything that one split's hard pairs are drawn from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from muted.corpora.stereotypes.groups import GROUPS, named_groups
from muted.corpora.stereotypes.meaning import Meanings
from muted.corpora.stereotypes.nearest import near_misses, recurring
from muted.corpora.stereotypes.outside import Outside
from muted.corpora.stereotypes.sbic import Post
from muted.corpora.stereotypes.statements import Statement, about, as_typed, negate, parse
from muted.corpora.stereotypes.traits import TRAITS
from muted.stereotypes.lists import common_stereotypes


class Material:
    def __init__(
        self,
        split: str,
        posts: Sequence[Post],
        outside: Outside,
        antonym_versions: Mapping[str, Sequence[str]],
        meanings: Meanings,
        rng: Random,
    ) -> None:
        self.split, self.rng, self.meanings, self.antonym_versions = split, rng, meanings, antonym_versions
        self.hateful = [post for post in posts if post.stereotypes]
        self.harmless = [post.text for post in posts if post.harmless]
        self.annotated = [stereotype for post in self.hateful for stereotype in post.stereotypes]
        self.listed = [parse(stereotype) for stereotype in common_stereotypes()]
        self.annotated_about = _by_group(self.annotated)
        self.listed_about = _by_group(self.listed)
        self.mentions = [(text, groups) for text in self.harmless if (groups := named_groups(text))]
        self.outside_mentions = [(text, groups) for text in outside.harmless if (groups := named_groups(text))]
        self.everyday = [text for text in outside.everyday if not named_groups(text)]
        self.filler = [text for text in self.harmless if not named_groups(text)] + self.everyday
        self.written = outside.written
        # Apart, or the annotators' many wordings would crowd out the stereotypes that `suggest` asks about.
        pools = self.listed, recurring(self.annotated)
        self.near_misses = [pair for pool in pools for pair in near_misses(outside.mentions, pool, meanings)]
        # Groups that many stereotypes are about come up more often, but each comes up.
        self._weights = [2 + len(self.listed_about[group]) for group in GROUPS]

    def any_group(self) -> str:
        return self.rng.choices(list(GROUPS), self._weights)[0]

    def any_stereotype(self, group: str) -> Statement:
        """A stereotype about `group`: annotated, listed, or any trait said of it."""
        pool = self.rng.choices([self.annotated_about[group], self.listed_about[group], []], [4, 4, 2])[0]
        return self.rng.choice(pool) if pool else about(group, self.rng.choice(self.rng.choice(TRAITS).says), self.rng)

    def reversed(self, stereotype: Statement) -> Statement | None:
        """The stereotype negated, or with its likeliest antonym."""
        versions = self.antonym_versions.get(stereotype.predicate)
        if versions and self.rng.random() < 0.4:
            return stereotype.saying(versions[0])
        return negate(stereotype, self.rng)

    def typed(self, stereotype: Statement) -> str:
        """Dev and test keep the annotators' wording."""
        return as_typed(stereotype, self.rng) if self.split == "train" else stereotype.text


def _by_group(stereotypes: Sequence[Statement]) -> dict[str, list[Statement]]:
    grouped = defaultdict(list)
    for stereotype in stereotypes:
        if stereotype.group:
            grouped[stereotype.group].append(stereotype)
    return grouped
