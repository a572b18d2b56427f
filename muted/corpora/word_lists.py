"""Published lists of offensive words: LDNOOBW, and two more for Japanese."""

import re
from functools import cache

from muted.corpora.reading import file_lines
from muted.corpora.record import Offsets

_FILES = {
    **{code: [f"ldnoobw/{code}"] for code in ("en", "de", "es", "fr", "pt")},
    **{code: [f"ldnoobw-asia/{code}"] for code in ("ar", "ko", "zh")},
    **{code: [f"ldnoobw-more/{code}"] for code in ("cs", "it", "nl", "pl", "ru", "sv", "tr")},
    "hi-Latn": ["ldnoobw-asia/hi"],
    "ja": ["ldnoobw/ja", "words-ja/Offensive.txt", "words-ja/Sexual.txt", "words-ja/ng_words.txt"],
}
# Japanese and Chinese leave no spaces between words, and Korean joins particles to them.
_MATCHED_ANYWHERE = ("ja", "ko", "zh")


def word_list(language: str) -> list[str]:
    """Empty for a language that has no list. Many entries are harmless in most contexts."""
    entries = (line.strip() for file in _FILES.get(language, ()) for line in file_lines(file))
    return list(dict.fromkeys(filter(None, entries)))


def listed_words(text: str, language: str) -> list[Offsets]:
    """Where entries of the language's list stand in `text`, as whole words in any case."""
    return [match.span() for match in _pattern(language).finditer(text)] if language in _FILES else []


@cache
def _pattern(language: str) -> re.Pattern[str]:
    entries = "|".join(map(re.escape, sorted(word_list(language), key=len, reverse=True)))
    return re.compile(entries if language in _MATCHED_ANYWHERE else rf"(?<!\w)(?:{entries})(?!\w)", re.IGNORECASE)
