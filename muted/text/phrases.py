"""Finding the words and phrases of a list in a text, in any case and through disguises."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from muted.text.letters import drop_invisible, fold_compatible
from muted.text.normalise import Normaliser
from muted.text.rewrite import Interval, Rewrite, merged, to_original
from muted.text.words import find_words

_IGNORED = regex.compile(r"[\s\p{Pd}\p{Emoji_Modifier}'’]+")


class Phrases:
    """An entry matches whole words. In a script without spaces, it matches wherever its characters stand."""

    def __init__(self, entries: Iterable[str], normaliser: Normaliser | None = None) -> None:
        self._normaliser = normaliser
        spellings = (text for entry in entries for text, _ in self._spellings(entry))
        self._entries = {tuple(_keys(text, _words(text))) for text in spellings}
        self._beginnings = {keys[:length] for keys in self._entries for length in range(1, len(keys) + 1, 2)}

    def find(self, text: str) -> list[Interval]:
        """Where entries stand in `text`, in order and apart."""
        spellings = self._spellings(text)
        return merged(place for seen, steps in spellings for place in to_original(list(self._matches(seen)), steps))

    def _spellings(self, text: str) -> Iterator[tuple[str, Sequence[Rewrite]]]:
        """As typed, since the normaliser may join a listed word to its neighbour, and as normalised."""
        cleaned = drop_invisible(text)
        folded = fold_compatible(cleaned.text)
        yield folded.text, (cleaned, folded)
        if self._normaliser and (steps := self._normaliser(text)) and steps[-1].text != folded.text:
            yield steps[-1].text, steps

    def _matches(self, text: str) -> Iterator[Interval]:
        words = _words(text)
        keys = _keys(text, words)
        for first in range(len(words)):
            for last in range(first, len(words)):
                if (phrase := tuple(keys[2 * first : 2 * last + 1])) not in self._beginnings:
                    break
                if phrase in self._entries:
                    yield words[first][0], words[last][1]


def _words(text: str) -> list[Interval]:
    return find_words(text, cuts=range(len(text)))


def _keys(text: str, words: list[Interval]) -> list[str]:
    """The words and, between them, the punctuation that parts them."""
    edges = [edge for word in words for edge in word]
    return [_IGNORED.sub("", text[start:end]).casefold() for start, end in pairwise(edges)]
