"""Undoing disguises. A word changes only when its plain reading is far likelier than what was typed."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial

import regex
from tokenizers import Tokenizer

from muted.text import cyrillic
from muted.text.emoji import name_unknown_emoji
from muted.text.language import probability_of
from muted.text.languages import THINLY_LISTED, is_spelled_as, scripts_of
from muted.text.letters import drop_invisible, fold_compatible
from muted.text.lexicon import Lexicon
from muted.text.respelling import cased_like, plain_word, unstretch
from muted.text.rewrite import Edit, Rewrite
from muted.text.spacing import ADDRESS, join_spelled_out, join_split
from muted.text.typos import meant_word

_ALPHABETS = r"\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}\p{Coptic}\p{Lisu}\p{Canadian_Aboriginal}"
_GLYPH = rf"[{_ALPHABETS}\U0001F150-\U0001F1890-9@$€£¢§]"
_CANDIDATE = regex.compile(
    rf"""{ADDRESS}
      | (?P<word> \p{{Regional_Indicator}}{{5,}}
                | (?: [!|¡+] | \((?=\p{{Ll}}+(?![\p{{L}})])) )? {_GLYPH}+ (?: [!|¡+(]{{1,2}} {_GLYPH}+ )* [+|]? )""",
    regex.VERBOSE,
)
_ORDINARY = re.compile(r"(?!.*(?i:(.)\1(?:\1|(.)\2)))[A-Z]?[a-z]*[.,!?]?")
_PLAIN_WORD = re.compile(rf"{ADDRESS}|(?<![\w@#])([A-Za-z]{{4,20}})(?!\w)")
_EDGES = "!|¡+("
_INNER_PUNCTUATION = regex.compile(r"[^!|¡+(]+")
_LONGEST_DISGUISE = 200
_REMEMBERED = 20_000
_AROUND_A_SLIP = 100  # characters
# How likely a slip's text must be in a well-listed language: less so if the rude word has this Zipf frequency.
_SURE_OF_LANGUAGE, _FAIRLY_SURE, _WELL_KNOWN = 0.7, 0.3, 4.2


class Normaliser:
    """Turns a text into what a person reads in it, as a chain of rewrites that keep the offsets.

    Letters of the model's `languages` are read as themselves. Those of other scripts may be look-alikes of Latin ones.
    Emoji that its `tokenizer` lacks are read as their names.
    """

    def __init__(self, lexicon: Lexicon, languages: Collection[str] = (), tokenizer: Tokenizer | None = None) -> None:
        self.lexicon = lexicon
        self.tokenizer = tokenizer
        self.languages = languages
        self._reads_cyrillic = any("Cyrillic" in scripts_of(language) for language in languages)
        self._remembered = lru_cache(_REMEMBERED)(self._read)
        self._meant = lru_cache(_REMEMBERED)(partial(meant_word, lexicon=lexicon))
        frequency = lru_cache(_REMEMBERED)(lexicon.frequency)
        self.steps: dict[str, Callable[[str], Rewrite]] = {
            "invisible characters": drop_invisible,
            "NFKC": fold_compatible,
            "spelled-out words": partial(join_spelled_out, frequency=frequency, cyrillic=self._reads_cyrillic),
            "stand-ins and repeats": self._respell,
            "slips": self._mend_slips,
            "split words": partial(join_split, frequency=frequency),
        }
        if tokenizer is not None:
            self.steps["emoji"] = partial(name_unknown_emoji, tokenizer=tokenizer)

    def __reduce__(self) -> tuple[type, tuple[Lexicon, Collection[str], Tokenizer | None]]:
        return Normaliser, (self.lexicon, self.languages, self.tokenizer)

    def __call__(self, text: str) -> list[Rewrite]:
        steps = []
        for step in self.steps.values():
            rewrite = step(text)
            if rewrite.edits:
                steps.append(rewrite)
                text = rewrite.text
        return steps

    def _mend_slips(self, text: str) -> Rewrite:
        words = _PLAIN_WORD.finditer(text) if self.lexicon.watched else ()
        slips = ((word, meant) for word in words if word[1] and (meant := self._meant(word[1])))
        mended = Rewrite(text, [Edit(*word.span(), cased_like(word[0], meant)) for word, meant in slips])
        if not mended.edits or THINLY_LISTED.isdisjoint(self.languages):
            return mended
        return Rewrite(text, [edit for edit in mended.edits if self._in_well_listed_language(edit, mended)])

    def _in_well_listed_language(self, slip: Edit, mended: Rewrite) -> bool:
        """The Turkish for "I delete" is in no list, and one key away from an obscenity."""
        start, end = mended.from_original(slip.start, slip.end)
        around = mended.text[max(0, start - _AROUND_A_SLIP) : end + _AROUND_A_SLIP]
        least = _FAIRLY_SURE if self.lexicon.frequency(slip.replacement) >= _WELL_KNOWN else _SURE_OF_LANGUAGE
        return probability_of(around.lower(), set(self.languages) - THINLY_LISTED) > least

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
            return []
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
            if (plain := self._plain_word(word[first:last])) != word[first:last]:
                return (Edit(first, last, plain),)
        parts = [] if core.isalnum() else _INNER_PUNCTUATION.finditer(word)
        edits = (Edit(part.start(), part.end(), self._plain_word(part[0])) for part in parts)
        return tuple(edit for edit in edits if edit.replacement != word[edit.start : edit.end])

    def _plain_word(self, word: str) -> str:
        if not word.isascii() and word.isalpha() and any(is_spelled_as(word, language) for language in self.languages):
            return unstretch(word, self.lexicon)
        latin = plain_word(word, self.lexicon)
        if self._reads_cyrillic and cyrillic.LETTER.search(word):
            return cyrillic.cyrillic_or(latin, word, self.lexicon)
        return latin
