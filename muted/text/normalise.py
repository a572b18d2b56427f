"""Undoing disguises. A word changes only when its plain reading is far likelier than what was typed."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

import regex

from muted.text.letters import drop_invisible, fold_compatible
from muted.text.lexicon import Lexicon
from muted.text.respelling import plain_word, without_slip
from muted.text.rewrite import Edit, Rewrite
from muted.text.spacing import ADDRESS, join_spelled_out, join_split

_ALPHABETS = r"\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}\p{Coptic}\p{Lisu}\p{Canadian_Aboriginal}"
_GLYPH = rf"[{_ALPHABETS}\U0001F150-\U0001F1890-9@$€£¢§]"
_CANDIDATE = regex.compile(
    rf"""{ADDRESS}
      | (?P<word> \p{{Regional_Indicator}}{{5,}}
                | (?: [!|¡+] | \((?=\p{{Ll}}+(?![\p{{L}})])) )? {_GLYPH}+ (?: [!|¡+(]{{1,2}} {_GLYPH}+ )* [+|]? )""",
    regex.VERBOSE,
)
_ORDINARY = re.compile(r"(?!.*(?i:(.)\1(?:\1|(.)\2)))[A-Z]?[a-z]*[.,!?]?")
_EDGES = "!|¡+("
_INNER_PUNCTUATION = regex.compile(r"[^!|¡+(]+")
_LONGEST_DISGUISE = 200
_REMEMBERED = 20_000


class Normaliser:
    """Turns a text into what a person reads in it, as a chain of rewrites that keep the offsets."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._remembered = lru_cache(_REMEMBERED)(self._read)
        frequency = lru_cache(_REMEMBERED)(lexicon.frequency)
        self._steps: tuple[Callable[[str], Rewrite], ...] = (
            drop_invisible,
            fold_compatible,
            partial(join_spelled_out, frequency=frequency),
            self._respell,
            partial(join_split, frequency=frequency),
        )

    def __reduce__(self) -> tuple[type, tuple[Lexicon]]:
        return Normaliser, (self.lexicon,)

    def __call__(self, text: str) -> list[Rewrite]:
        steps = []
        for step in self._steps:
            rewrite = step(text)
            if rewrite.edits:
                steps.append(rewrite)
                text = rewrite.text
        return steps

    def _respell(self, text: str) -> Rewrite:
        edits = []
        offset = 0
        for chunk in text.split(" "):
            for start, end, plain in (self._remembered if len(chunk) <= _LONGEST_DISGUISE else self._read)(chunk):
                edits.append(Edit(offset + start, offset + end, plain))
            offset += len(chunk) + 1
        return Rewrite(text, edits)

    def _read(self, chunk: str) -> list[Edit]:
        if _ORDINARY.fullmatch(chunk):
            word = chunk.rstrip(".,!?")
            return [Edit(0, len(word), meant)] if (meant := without_slip(word, self.lexicon)) != word else []
        return [
            Edit(match.start() + start, match.start() + end, plain)
            for match in _CANDIDATE.finditer(chunk)
            if match["word"] and len(match[0]) <= _LONGEST_DISGUISE
            for start, end, plain in self._plain_reading(match[0])
        ]

    def _plain_reading(self, word: str) -> tuple[Edit, ...]:
        """Punctuation is read as letters only where that gives a word: in `!diot`, but not in `no!1d10t`."""
        core = word.strip(_EDGES)
        start = word.index(core)
        for first, last in dict.fromkeys([(0, len(word)), (start, start + len(core))]):
            if (plain := plain_word(word[first:last], self.lexicon)) != word[first:last]:
                return (Edit(first, last, plain),)
        parts = [] if core.isalnum() else _INNER_PUNCTUATION.finditer(word)
        edits = (Edit(part.start(), part.end(), plain_word(part[0], self.lexicon)) for part in parts)
        return tuple(edit for edit in edits if edit.replacement != word[edit.start : edit.end])
