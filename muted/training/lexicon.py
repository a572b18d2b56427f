"""What the normaliser and the language guard know of words: how common each is, and the typos of rude ones."""

import math
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

import regex

from muted.text.lexicon import COMMON, Lexicon

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_PLACES = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_NEIGHBOURS = {
    key: [other for other, (y, x) in _PLACES.items() if abs(y - row) <= 1 and abs(x - column) <= 1]
    for key, (row, column) in _PLACES.items()
}
_SHORTEST = 4
# Zipf frequencies. A common slip is in the word lists itself, though far rarer than its word.
_RAREST_WORD, _COMMONEST_SLIP, _LEAD = 2.7, 2.3, 2.0
_STRETCHED = regex.compile(r"(.)\1\1")
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}]+")


def make_lexicon(languages: Iterable[str], rude: Iterable[str] = (), other_words: Iterable[str] = ()) -> Lexicon:
    """Words at their highest frequency in any of the languages. `other_words` are common, but in no frequency list."""
    from wordfreq import cB_to_zipf, get_frequency_list

    frequencies = dict.fromkeys(other_words, COMMON)
    every_word = dict(frequencies)
    for language in sorted(languages):
        for rank, words in enumerate(get_frequency_list(language)):
            zipf = cB_to_zipf(-rank)
            for word in words:
                if zipf > every_word.get(word, 0.0):
                    every_word[word] = zipf
                if zipf >= 1.5 and word.isalpha() and zipf >= max(_rarest(word), frequencies.get(word, 0.0)):
                    frequencies[word] = zipf
    return Lexicon.from_frequencies(frequencies, find_slips(rude, every_word))


def _rarest(word: str) -> float:
    # A stretched word in the lexicon would pass for a plain one, and an accented one outside it would lose its accent.
    if word.isascii() or _ALPHABETIC.fullmatch(word):
        return 3.3 if _STRETCHED.search(word) else 2.5 if word.isascii() else 2.2
    # Of other scripts, the normaliser needs only pairs of characters, to join what was spaced out.
    return COMMON if len(word) == 2 else math.inf


def find_slips(words: Iterable[str], frequencies: Mapping[str, float]) -> dict[str, str]:
    """Each slip of one of `words` that is no word and no likelier slip of another, with the word that was meant."""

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
