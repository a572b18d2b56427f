"""Finding a community's own words in a post: whole, in any case, and through disguises."""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from muted.runtime.locate import DETECTOR, locate
from muted.text.letters import drop_invisible, fold_compatible
from muted.text.lexicon import Lexicon
from muted.text.markup import visible_text
from muted.text.normalise import Normaliser
from muted.text.rewrite import Interval, Rewrite, outside, to_original

Spelling = tuple[str, ...]

# Where a script has no spaces, every character is a piece, so an entry is found wherever its characters stand.
_PIECE = regex.compile(
    r"""\p{Katakana} [\p{Katakana}\p{M}ー]*
      | [[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]+
      | \S""",
    regex.VERBOSE | regex.VERSION1,
)
# A Zipf frequency: enough for the normaliser to see the word behind a disguise, too little to outrank everyday words.
_LISTED_FREQUENCY = 4.5


def spelling(entry: str) -> Spelling:
    return tuple(map(_comparable, _PIECE.findall(_undecorated(entry)[-1].text)))


class WordFinder:
    def __init__(self, banned: Sequence[str], allowed: Sequence[str]) -> None:
        self._banned = {spelling(entry): entry for entry in banned}
        self._allowed = set(map(spelling, allowed))
        self._lengths: dict[str, set[int]] = {}
        for pieces in (*self._banned, *self._allowed):
            self._lengths.setdefault(pieces[0], set()).add(len(pieces))
        listed = frozenset(piece for pieces in self._banned for piece in pieces)
        self._normaliser = Normaliser(_WithListedWords(_everyday_words(), listed))

    def banned_in(self, text: str, quotations: bool) -> dict[Interval, str]:
        """The entry found at each place, in order. A word inside an allowed phrase is not banned."""
        visible = visible_text(text, quotations=quotations)
        # As typed too, since an entry may itself be a spelling that the normaliser would undo.
        readings = (_undecorated(visible.text), self._normaliser(visible.text))
        found = {each for steps in readings for each in self._find(text, [*visible.steps, *steps])}
        excused = bytearray(len(text))
        for (start, end), pieces in found:
            if pieces in self._allowed:
                excused[start:end] = b"\1" * (end - start)
        # Markup inside a word parts it, as tags are never marked.
        return {
            part: self._banned[pieces]
            for (start, end), pieces in sorted(found)
            if pieces in self._banned and not all(excused[start:end])
            for part in outside((start, end), visible.skipped)
        }

    def _find(self, text: str, steps: Sequence[Rewrite]) -> Iterator[tuple[Interval, Spelling]]:
        matches = list(_PIECE.finditer(steps[-1].text if steps else text))
        pieces = [_comparable(match[0]) for match in matches]
        for first, piece in enumerate(pieces):
            for length in self._lengths.get(piece, ()):
                phrase = tuple(pieces[first : first + length])
                if phrase in self._banned or phrase in self._allowed:
                    place = matches[first].start(), matches[first + len(phrase) - 1].end()
                    yield to_original([place], steps)[0], phrase


class _WithListedWords(Lexicon):
    """The normaliser undoes a disguise only where it knows the word, and a community's own are in no lexicon."""

    def __init__(self, everyday: Lexicon, listed: frozenset[str]) -> None:
        vars(self).update(vars(everyday))
        self._listed = listed

    def frequency(self, word: str) -> float:
        return max(super().frequency(word), _LISTED_FREQUENCY * (word.casefold() in self._listed))


@cache
def _everyday_words() -> Lexicon:
    """The shipped detector's, so that a policy finds the same words with every model."""
    return Lexicon.load(locate(DETECTOR))


def _undecorated(text: str) -> list[Rewrite]:
    visible = drop_invisible(text)
    return [visible, fold_compatible(visible.text)]


def _comparable(piece: str) -> str:
    return "'" if piece == "’" else piece.casefold()
