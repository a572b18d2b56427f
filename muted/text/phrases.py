"""Finding the words and phrases of a list in a text, in any case and through disguises."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from muted.text.letters import drop_invisible, fold_compatible
from muted.text.markup import visible_text
from muted.text.normalise import Normaliser
from muted.text.rewrite import Interval, Rewrite, to_original
from muted.text.words import find_words

_IGNORED = regex.compile(r"[\s\p{Pd}\p{Emoji_Modifier}'’]+")


class Occurrence(NamedTuple):
    start: int
    end: int
    entry: str


class Phrases:
    """An entry matches whole words. In a script without spaces, it matches wherever its characters stand."""

    def __init__(self, entries: Iterable[str], normaliser: Normaliser | None = None) -> None:
        self._normaliser = normaliser
        self._entries = {
            tuple(_keys(text, words)): entry
            for entry in sorted(entries)
            for text, _ in self._spellings(entry)
            if (words := _words(text))
        }
        self._beginnings = {keys[:length] for keys in self._entries for length in range(1, len(keys) + 1, 2)}

    def find(self, text: str, *, quotations: bool = True) -> list[Occurrence]:
        """Where entries stand in what a reader sees of `text`, in order. Occurrences may overlap."""
        visible = visible_text(text, quotations=quotations)
        found = self.find_plain(visible.text)
        places = to_original([(start, end) for start, end, _ in found], visible.steps)
        return [Occurrence(*place, each.entry) for place, each in zip(places, found, strict=True)]

    def find_plain(self, text: str) -> list[Occurrence]:
        """As `find`, in a text without markup."""
        found = {
            Occurrence(*to_original([place], steps)[0], entry)
            for spelling, steps in (self._spellings(text) if self._entries else ())
            for place, entry in self._matches(spelling)
        }
        return sorted(found)

    def _spellings(self, text: str) -> Iterator[tuple[str, Sequence[Rewrite]]]:
        """As typed, since the normaliser may join a listed word to its neighbour, and as normalised."""
        cleaned = drop_invisible(text)
        folded = fold_compatible(cleaned.text)
        yield folded.text, (cleaned, folded)
        if self._normaliser and (steps := self._normaliser(text)) and steps[-1].text != folded.text:
            yield steps[-1].text, steps

    def _matches(self, text: str) -> Iterator[tuple[Interval, str]]:
        words = _words(text)
        keys = _keys(text, words)
        for first in range(len(words)):
            for last in range(first, len(words)):
                if (phrase := tuple(keys[2 * first : 2 * last + 1])) not in self._beginnings:
                    break
                if phrase in self._entries:
                    yield (words[first][0], words[last][1]), self._entries[phrase]


def _words(text: str) -> list[Interval]:
    return find_words(text, cuts=range(len(text)))


def _keys(text: str, words: list[Interval]) -> list[str]:
    """The words and, between them, the punctuation that parts them."""
    edges = [edge for word in words for edge in word]
    return [_IGNORED.sub("", text[start:end]).casefold() for start, end in pairwise(edges)]
