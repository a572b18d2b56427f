"""The slips that the normaliser mends: those of a rude word that are no word, and no likelier slip of another."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from muted.training.examples import Example

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_PLACES = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_NEIGHBOURS = {
    key: [other for other, (y, x) in _PLACES.items() if abs(y - row) <= 1 and abs(x - column) <= 1]
    for key, (row, column) in _PLACES.items()
}
_SHORTEST = 4
# Zipf frequencies. A common slip is in the word lists itself, though far rarer than its word.
_RAREST_WORD, _COMMONEST_SLIP, _LEAD = 2.7, 2.3, 2.0
_FEWEST_USES, _TELLING_SHARE = 8, 0.5


def telling_words(posts: Iterable[Example]) -> list[str]:
    """Words that stand mostly in offensive or hateful posts, rude or not: an evader misspells those too."""
    uses: Counter[str] = Counter()
    offensive: Counter[str] = Counter()
    for post in posts:
        words = set(re.findall(r"[^\W\d_]{4,}", post.text.lower()))
        uses.update(words)
        offensive.update(words if any(label and label >= 0.5 for label in post.labels) else ())
    return sorted(word for word, count in offensive.items() if count >= max(_FEWEST_USES, _TELLING_SHARE * uses[word]))


def find_slips(words: Iterable[str], frequencies: Mapping[str, float]) -> dict[str, str]:
    """Each slip, and the one of `words` that was meant."""

    def zipf(word: str) -> float:
        return frequencies.get(word.casefold(), 0.0)

    watched, meant = set(words), {}
    for word in sorted(watched, key=lambda word: (zipf(word), word)):
        if zipf(word) < _RAREST_WORD or len(word) < _SHORTEST or not word.isalpha() or word[0] not in _PLACES:
            continue
        for slip in sorted(_slips(word) - watched):
            if len(slip) >= _SHORTEST and zipf(slip) <= min(_COMMONEST_SLIP, zipf(word) - _LEAD):
                longer = {slip[:at] + key + slip[at:] for at in range(1, len(slip) + 1) for key in ascii_lowercase}
                if max(map(zipf, (_slips(slip) | longer) - watched)) < zipf(word):
                    meant[slip] = word
    return meant


def _slips(word: str) -> set[str]:
    """A letter after the first dropped, swapped or doubled, or a neighbouring key hit in its place or beside it."""
    slips = set()
    for place, letter in enumerate(word[1:], 1):
        before, after = word[:place], word[place + 1 :]
        slips |= {before + after, before + after[:1] + letter + after[1:]}
        for key in _NEIGHBOURS.get(letter, letter):
            slips |= {before + typed + after for typed in (key, key + letter, letter + key)}
    return slips - {word}
