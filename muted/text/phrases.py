"""Finding the words and phrases of a list in a text: whole, in any case, and through disguises."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from muted.text.letters import drop_invisible, fold_compatible
from muted.text.normalise import Normaliser
from muted.text.rewrite import Interval, Rewrite, merged, to_original

Spelling = tuple[str, ...]

# Where a script has no spaces, every character is a piece, so an entry is found wherever its characters stand.
# A hyphen counts as a space.
_PIECE = regex.compile(
    r"""\p{Katakana} [\p{Katakana}\p{M}ー]*
      | [[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]+
      | [^\s\p{Pd}] \p{Emoji_Modifier}?""",
    regex.VERBOSE | regex.VERSION1,
)
_SKIN_TONE = regex.compile(r"(?<=.)\p{Emoji_Modifier}")


def spelling(entry: str) -> Spelling:
    """What is compared of an entry. Empty if it holds nothing to find."""
    return tuple(map(_comparable, _PIECE.findall(_undecorated(entry)[-1].text)))


class Phrases:
    def __init__(self, entries: Iterable[str], normaliser: Normaliser | None = None) -> None:
        self._normaliser = normaliser
        self._entries = {pieces: entry for entry in entries if (pieces := spelling(entry))}
        self._lengths: dict[str, set[int]] = {}
        for pieces in self._entries:
            self._lengths.setdefault(pieces[0], set()).add(len(pieces))

    def find(self, text: str) -> list[Interval]:
        """Where entries stand in `text`, in order and apart."""
        return merged(self.matches(text))

    def matches(self, text: str) -> dict[Interval, str]:
        """The entry found at each place, in order. Places may overlap."""
        # As typed too, since an entry may itself be a spelling that the normaliser would undo.
        readings = [_undecorated(text), *([self._normaliser(text)] if self._normaliser else [])]
        return dict(sorted(match for steps in readings for match in self._matches(text, steps)))

    def _matches(self, text: str, steps: Sequence[Rewrite]) -> Iterator[tuple[Interval, str]]:
        found = list(_PIECE.finditer(steps[-1].text if steps else text))
        pieces = [_comparable(match[0]) for match in found]
        for first, piece in enumerate(pieces):
            for length in self._lengths.get(piece, ()):
                if (phrase := tuple(pieces[first : first + length])) in self._entries:
                    place = found[first].start(), found[first + len(phrase) - 1].end()
                    yield to_original([place], steps)[0], self._entries[phrase]


def _undecorated(text: str) -> list[Rewrite]:
    visible = drop_invisible(text)
    return [visible, fold_compatible(visible.text)]


def _comparable(piece: str) -> str:
    return "'" if piece == "’" else (piece if piece.isalnum() else _SKIN_TONE.sub("", piece)).casefold()
