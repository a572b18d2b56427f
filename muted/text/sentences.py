"""Where sentences begin."""

from collections.abc import Iterator
from itertools import pairwise

import regex
from sentencex import get_sentence_boundaries

# A line break ends a sentence, unless a long line was only wrapped there.
_LINES = regex.compile(r"(?=\S)(?:[^\n\r]{50,}+(?:\r\n?|\n)(?=[ \t]*+\p{Ll}))*+[^\n\r]*+")
_LINE_BREAKS = str.maketrans("\r\n", "  ")
_OPENING = regex.compile(r"""\p{Ps}|(?<!\S)[\p{Pi}\p{Pf}"'`<](?=\S)""")
_CLOSING = regex.compile(r"""[\p{Pi}\p{Pf}\p{Pe}"'`<>]""")
# The library takes "May." and "no." for abbreviations, whatever follows them.
_SURE_STOP = regex.compile(r"(?<=\p{L}\p{Ll})\. ++(?=(?:I|You|Your|We|He|She|They|The|These|Those)\b(?![.]))")
# Of its abbreviations, these more often end a sentence as words, unless a number follows.
_LAST_WORD = regex.compile(r"(?<= (?:me|no|may|art|miss|ok|ill|fed|con|ref|btw|mich|nos|ver|va|op|kan))\. ++(?=\D)")
# Many keyboards lack Hindi's full stop.
_TYPED_DANDA = regex.compile(r"(?<=\p{Devanagari} ?)\|++ *+(?=\S)")
_CYRILLIC_WORDS = regex.compile(r"\p{Cyrillic}{2}\W++\p{Cyrillic}")
_MOST_QUOTED_SENTENCES, _MOST_QUOTED_CHARACTERS = 3, 160


def sentence_starts(text: str) -> list[int]:
    return [
        lines.start() + start for lines in _LINES.finditer(text) for start in _starts(lines[0].translate(_LINE_BREAKS))
    ]


def _starts(line: str) -> Iterator[int]:
    """A short quotation stays with the words that report it. In a long one, a whole post could hide."""
    for start, end in pairwise([*_library_starts(line), len(line)]):
        sentence = line[start:end]
        unquoted = _CLOSING.sub(" ", _OPENING.sub("X", sentence))
        inner = _library_starts(unquoted) if unquoted != sentence else [0]
        short = len(inner) <= _MOST_QUOTED_SENTENCES and len(sentence) <= _MOST_QUOTED_CHARACTERS
        yield from (start + offset for offset in ([0] if short else inner))


def _library_starts(line: str) -> list[int]:
    # The rules for English know every script's full stop. Those of other languages only add abbreviations.
    language, stops = "en", [*_SURE_STOP.finditer(line), *_LAST_WORD.finditer(line)] if ". " in line else []
    if not line.isascii():
        language = "ru" if _CYRILLIC_WORDS.search(line) else language
        stops += _TYPED_DANDA.finditer(line)
    found = (sentence["start_index"] for sentence in get_sentence_boundaries(language, line))
    return sorted({0, *found, *(stop.end() for stop in stops)})
