"""From bytes to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from muted.errors import MutedError
from muted.tables.source import Source
from muted.tables.table import SAMPLE_ROWS

LONGEST_ROW = 20_000_000
UNDECODABLE = "The row holds bytes that are not valid in the encoding given with --encoding."
# Stands for undecodable bytes. No strict decoder gives a lone surrogate, so it cannot be the file's own.
BAD_BYTES = "\udfff"
codecs.register_error("muted.mark", lambda error: (BAD_BYTES, error.end))

_SAMPLE_BYTES = 100_000
# Empty lines are no rows, but under a limit on rows, millions of them must not be free either.
_LINES_FOR_A_ROW = 100
# Below this the detector's statistics are noise: it takes a short English file with one curly quote for Hebrew.
_CONFIDENT = 0.2
# Two hiragana in a row and nothing undecodable, which no other code page gives by chance.
_JAPANESE = re.compile("(?s)(?=.*[ぁ-ん]{2})[^\ufffd]*")
# What other code pages look like when they are read as Windows-1252.
_NOT_WESTERN = re.compile("[\ufffdŠšŽžŸƒˆ˜†‡‰ðÐþÞ¤¦¨¯¸¬]|[a-z][À-ÖØ-Ý¹³§¿][a-z]|‚[^\0-\x7f]|[^\0-\x7f]{5}")


class Text:
    def __init__(self, source: Source, encoding: str | None) -> None:
        self.name = source.name
        self._source = source
        self._given = encoding is not None
        self.encoding = _checked(encoding) if encoding else _detect(source)
        self.notes = []
        if not self._given and not self.encoding.startswith("utf"):
            self.notes.append(f"Read as {self.encoding}. If letters look wrong, name the encoding with --encoding.")

    def head(self) -> list[str]:
        """The first lines, from which the layout is found."""
        lines, size = [], 0
        for line in islice(self.lines(), SAMPLE_ROWS):
            lines.append(line)
            size += len(line)
            if size > LONGEST_ROW // 4:
                break
        return lines

    def lines(self) -> Iterator[str]:
        """Each line with its line end. With a given encoding, a line may hold `BAD_BYTES`."""
        stream = io.TextIOWrapper(self._source.unpacked(), self.encoding, "muted.mark", newline="")
        try:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_ROW + 1), ""), 1):
                self._source.limits.check_rows(self.name, number // _LINES_FOR_A_ROW)
                if len(line) > LONGEST_ROW:
                    raise MutedError(
                        f"Line {number:,} of {self.name} is over the limit of {LONGEST_ROW:,} characters. Split it."
                    )
                if BAD_BYTES in line and not self._given:
                    raise MutedError(
                        f"{self.name} seems to be {self.encoding}, but line {number:,} is not. Name the encoding with "
                        "--encoding; rows that do not fit it then come out unscored."
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise MutedError(f"{self.name} is not {self.encoding} ({error}). Give another --encoding.") from None


def _checked(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise MutedError(f"There is no encoding {encoding!r}. Try utf-8, utf-16, windows-1252 or cp932.") from None
    return encoding


def _detect(source: Source) -> str:
    lines = _telling_lines(source)
    # A UTF-8 file with a few broken lines is reported by line, where the detector would garble all the others.
    if 10 * sum(line.decode(errors="ignore").encode() == line and b"\0" not in line for line in lines) >= len(lines):
        return "utf-8"
    import chardet

    sample = b"".join(lines)
    guess = chardet.detect(sample, prefer_superset=True, compat_names=False)
    if guess["encoding"] is None:
        raise MutedError(f"{source.name} is not a text file. Save it as CSV or JSON Lines, or name its --encoding.")
    if guess["confidence"] >= _CONFIDENT:
        return guess["encoding"]
    if _JAPANESE.fullmatch(sample.decode("cp932", "replace")):
        return "cp932"
    if not _NOT_WESTERN.search(sample.decode("cp1252", "replace")):
        return "cp1252"
    raise MutedError(
        f"{source.name} is not UTF-8, and too little in it tells its encoding. "
        "Name it with --encoding, such as windows-1252, mac-roman or cp932, or save the file as UTF-8."
    )


def _telling_lines(source: Source) -> list[bytes]:
    """The lines that are not ASCII, however late they come; of a pipe, those near its start."""
    head = source.unpacked().read(_SAMPLE_BYTES)
    if b"\n\0" in head or b"\r\0" in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return [head]
    stream = source.unpacked() if source.stored else io.BufferedReader(io.BytesIO(head))
    lines: list[bytes] = []
    size = 0
    while size < _SAMPLE_BYTES and (block := stream.read(_SAMPLE_BYTES) + stream.readline(LONGEST_ROW)):
        if not block.isascii():
            found = [line.replace(b"\0", b"") for line in block.splitlines(keepends=True) if not line.isascii()]
            lines += found
            size += sum(map(len, found))
    if not source.stored and len(head) == _SAMPLE_BYTES and lines and head.endswith(lines[-1]):
        lines.pop()  # It may be cut inside a character.
    return lines
