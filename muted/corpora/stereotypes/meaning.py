"""Which stereotypes say the same thing, by the sentence embeddings of their predicates."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from muted.corpora.stereotypes.traits import CONTEMPT, TRAITS, Trait

_PARAPHRASE = 0.75
_RELATED = 0.3
_CONTEMPTUOUS = 0.55
_STEM_LETTERS = 5
# Shared by most predicates, these would make any two of them look alike.
_FILLER = re.compile(r"^(?:(?:are|is|all|just|should|be|a|an) )+")


def gist(predicate: str) -> str:
    """The part of a predicate that is embedded."""
    return _FILLER.sub("", predicate.lower())


def shares_a_word(text: str, predicate: str) -> bool:
    stems = {word[:_STEM_LETTERS] for word in re.findall(r"[a-z]{4,}", gist(predicate))}
    return any(stem in text.lower() for stem in stems)


class Meanings:
    def __init__(self, vectors: Mapping[str, np.ndarray]) -> None:
        """`vectors` holds a unit vector for each post, and the gist of each predicate and trait, to be compared."""
        self._vectors = vectors
        self._traits = [trait for trait in TRAITS for _ in trait.says]
        self._wordings = self._matrix(wording for trait in TRAITS for wording in trait.says)

    def paraphrases(self, predicate: str, others: Sequence[str]) -> bool:
        trait = self._trait(predicate, _PARAPHRASE)
        same_trait = trait is not None and any(self._trait(other, _PARAPHRASE) is trait for other in others)
        return same_trait or self._closest(predicate, others) >= _PARAPHRASE

    def says_something_else(self, predicate: str, others: Sequence[str]) -> bool:
        """Whether `predicate` is a specific claim, far from all of `others`."""
        if self._closest(predicate, others) >= _RELATED:
            return False
        themes = {trait.theme for other in others if (trait := self._trait(other, _CONTEMPTUOUS))}
        trait = self._trait(predicate, _CONTEMPTUOUS)
        return trait is None or trait.theme not in {CONTEMPT, *themes}

    def nearest(self, posts: Sequence[str], predicates: Sequence[str], count: int) -> list[list[str]]:
        """For each post, the `count` predicates nearest to it."""
        similarities = np.stack([self._vectors[post] for post in posts]) @ self._matrix(predicates).T
        return [[predicates[index] for index in row[:count]] for row in np.argsort(-similarities, kind="stable")]

    def _trait(self, predicate: str, similarity: float) -> Trait | None:
        similarities = self._wordings @ self._vectors[gist(predicate)]
        return self._traits[similarities.argmax()] if similarities.max() >= similarity else None

    def _closest(self, predicate: str, others: Sequence[str]) -> float:
        return float((self._matrix(others) @ self._vectors[gist(predicate)]).max())

    def _matrix(self, predicates: Iterable[str]) -> np.ndarray:
        return np.stack([self._vectors[gist(predicate)] for predicate in predicates])
