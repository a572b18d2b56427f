"""Whether a text has words in a script that a model does not read."""

import unicodedata
from collections.abc import Collection
from functools import cache
from itertools import pairwise

import regex

from muted.text.languages import scripts_of

_ONE_SYLLABLE = regex.compile(r"\P{L}*+[\p{Han}\p{Hangul}]\P{L}*+")
_OPENS_LITERAL = regex.compile(r"""(?:\w[(\[]|= ?)['"][!-~]*\Z""")
_LONGEST_NAME_IN_WORDS, _LONGEST_NAME_IN_CHARACTERS = 3, 12
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}]++(?:['’]\p{L}++)?")
_GREETING = 2  # words


class Scripts:
    def __init__(self, languages: Collection[str]) -> None:
        own = "".join(rf"\p{{{script}}}" for script in sorted({s for code in languages for s in scripts_of(code)}))
        other = rf"[\p{{L}}--[{own}\p{{Common}}]]"
        self._own_letter = regex.compile(f"[{own}]")
        self._other_letter = regex.compile(other, regex.VERSION1)
        # A word that begins a clause or follows a name may be an insult. One after another word is part of a sentence.
        self._lead_in = regex.compile(
            rf"(?:(?<![\p{{L}}'’])[[{own}]--\p{{Lu}}][{own}'’]*+ ?[\"“„«]?|[{own}] ?\()\Z", regex.VERSION1
        )
        # Two letters at least: single ones are mostly parts of emoticons and formulas.
        self._other_phrase = regex.compile(
            rf"(?:{other}[\p{{M}}ー]*+){{2,}}+(?:[\s,]++(?:{other}\p{{M}}*+)++)*+", regex.VERSION1
        )

    def miss_words_of(self, prose: str) -> bool:
        """Names and loan words do not count."""
        if not self._other_letter.search(prose):
            return False
        phrases = [phrase for phrase in self._other_phrase.finditer(prose) if not _is_emoticon(phrase[0])]
        if not self._own_letter.search(prose):
            return bool(phrases or _ONE_SYLLABLE.fullmatch(prose))
        return not all(self._is_mention(phrase, prose) for phrase in phrases)

    def miss_all_of(self, text: str) -> bool:
        """Whether it has letters, and none of them is in one of these scripts."""
        return not self._own_letter.search(text) and bool(self._other_letter.search(text))

    def _is_mention(self, phrase: regex.Match[str], prose: str) -> bool:
        words = phrase[0].split()
        if len(words) > _LONGEST_NAME_IN_WORDS:
            return False
        before, after = prose[max(0, phrase.start() - 40) : phrase.start()], prose[phrase.end() : phrase.end() + 40]
        short = len(phrase[0]) <= _LONGEST_NAME_IN_CHARACTERS
        if short and _OPENS_LITERAL.search(before):
            return True
        around = [self._own_words(side) for side in (before, after)]
        # Beside no more than a greeting and a name, it is all that the text says.
        if sum(around) <= _GREETING:
            return False
        if all(word.istitle() for word in words):
            return True
        if not short:
            return False
        if phrase[0].lower() == phrase[0].upper():
            return bool(self._lead_in.search(before))
        # In a script with capitals this is no name, but a word that a longer sentence speaks of.
        return len(words) == 1 and min(around) >= 2 and sum(around) >= 6

    def _own_words(self, text: str) -> int:
        return sum(bool(self._own_letter.match(word)) for word in _WORD.findall(text))


def _is_emoticon(phrase: str) -> bool:
    """`ノಠ益ಠ` has no two letters of one script side by side. Unicode names a letter after its script."""
    names = (unicodedata.name(letter, "CJK").split()[0] for letter in phrase if letter.isalpha())
    scripts = ("CJK" if "KANA" in name or "GANA" in name else name for name in names)
    return all(first != second for first, second in pairwise(scripts))


@cache
def scripts_for(languages: tuple[str, ...]) -> Scripts:
    return Scripts(languages)
