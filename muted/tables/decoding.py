"""From bytes to lines of text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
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
_CHUNK_CHARACTERS = 1 << 16
# Empty lines are no rows, but under a limit on rows, millions of them must not be free either.
_LINES_FOR_A_ROW = 100
# What files of posts are saved in, weighted by how usual that is. A few words fit many code pages about equally well.
_ENCODINGS = (
    dict.fromkeys(("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"), 1.0)
    | {"cp932": 2.5, "cp1252": 1.0, "mac-roman": 0.9, "cp1254": 0.9, "iso8859-2": 0.7}
    | dict.fromkeys(("euc_jis_2004", "gb18030", "big5hkscs", "cp949"), 1.0)
    | dict.fromkeys(("cp1250", "cp1251", "cp850"), 0.75)
    | dict.fromkeys(("cp874", "cp1253", "cp1255", "cp1256", "cp1257", "koi8-r"), 0.5)
)
# chardet does not rank Shift-JIS for a text that is all kana, and rates everything else for it below this.
_ALL_KANA = {"cp932": 0.0002}


class Text:
    def __init__(self, source: Source, encoding: str | None) -> None:
        self.name = source.name
        self.source = source
        self._given = encoding is not None
        self.encoding = _checked(encoding) if encoding else _detect(source)
        self.notes = []
        if not self._given and not self.encoding.startswith("utf"):
            self.notes.append(f"Read as {self.encoding}. If letters look wrong, name the encoding with --encoding.")

    def start(self) -> str:
        """The first characters after any blanks, however long the first line is."""
        with self._stream() as stream:
            chunks = iter(partial(stream.read, _CHUNK_CHARACTERS), "")
            return next((start for chunk in chunks if (start := chunk.lstrip("\ufeff").lstrip())), "")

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
        with self._stream() as stream:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_ROW + 1), ""), 1):
                self.source.limits.check_rows(self.name, number // _LINES_FOR_A_ROW)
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

    def chunks(self) -> Iterator[str]:
        """The text in pieces, for a document that may be all on one line."""
        line = 1
        with self._stream() as stream:
            for number, chunk in enumerate(iter(partial(stream.read, _CHUNK_CHARACTERS), "")):
                before, bad, _ = chunk.partition(BAD_BYTES)
                line += before.count("\n")
                if bad:
                    raise MutedError(
                        f"Line {line:,} of {self.name} is not {self.encoding}. Mend it, or name the file's --encoding."
                    )
                yield chunk if number else chunk.removeprefix("\ufeff")

    @contextmanager
    def _stream(self) -> Iterator[io.TextIOWrapper]:
        try:
            yield io.TextIOWrapper(self.source.unpacked(), self.encoding, "muted.mark", newline="")
        except UnicodeError:
            raise MutedError(
                f"{self.name} is not {self.encoding}, or lacks its byte order mark. Give another --encoding."
            ) from None


def _checked(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise MutedError(f"There is no encoding {encoding!r}. Try utf-8, utf-16, windows-1252 or cp932.") from None
    return encoding


def _detect(source: Source) -> str:
    lines = _telling_lines(source)
    # A UTF-8 file with a few broken lines is reported by line, where the detector would garble all the others.
    if 10 * sum(map(_is_utf8, lines)) >= len(lines):
        return "utf-8"
    import chardet

    ranked = chardet.detect_all(b"".join(lines), True, compat_names=False, include_encodings=_ENCODINGS)
    if ranked[0]["encoding"] is None:
        raise MutedError(f"{source.name} is not a text file. Save it as CSV or JSON Lines, or name its --encoding.")
    fit = _ALL_KANA | {str(guess["encoding"]): guess["confidence"] for guess in reversed(ranked)}
    return max(fit, key=lambda encoding: fit[encoding] * _ENCODINGS.get(encoding, 1))


def _telling_lines(source: Source) -> list[bytes]:
    """The lines that are not ASCII, however late they come; of a pipe, those near its start."""
    head = source.unpacked().read(_SAMPLE_BYTES)
    first, _, rest = head.partition(b"\n")
    # UTF-16 and UTF-32, where a line feed is more than one byte.
    if b"\0" in head[:2] + first[-1:] + rest[:1] or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return [head]
    stream = source.unpacked()
    lines: list[bytes] = []
    size = 0
    while size < _SAMPLE_BYTES and (block := stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)):
        if not block.isascii():
            found = [line.replace(b"\0", b"") for line in block.splitlines(keepends=True) if not line.isascii()]
            lines += found
            size += sum(map(len, found))
        if not source.stored:
            break
    return lines


def _is_utf8(line: bytes) -> bool:
    """Or nearly so: a post may be cut inside an emoji, and a whole document may be one line."""
    text = line.decode(errors="replace")
    return "\0" not in text and 4 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))
