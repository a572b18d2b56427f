"""Lines into cells, without letting a stray quote swallow the rows after it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from muted.errors import MutedError
from muted.tables.cells import is_number
from muted.tables.decoding import LONGEST_ROW, Text
from muted.tables.table import add_note

# Lone surrogates, which decoded text cannot hold: a delimiter that never occurs, and a carriage return in a cell.
ONE_COLUMN = "\ud800"
_INNER_RETURN = "\ud801"
_STRAY_QUOTES = "Quotes that do not enclose a whole cell were read as text."

csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_ROW))


@dataclass(frozen=True, slots=True)
class Dialect:
    delimiter: str
    quotes: bool | None
    spaced: bool = False

    def reader(self, lines: Iterable[str], *, strict: bool) -> Any:
        quoting: Any = csv.QUOTE_NONE if self.quotes is False else csv.QUOTE_MINIMAL
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.spaced, strict=strict)

    def split(self, line: str) -> list[str]:
        """The cells of a line in which quotes are text."""
        return line.rstrip("\r\n").split(self.delimiter)


class Records:
    """The rows below the first `skipped` lines, which should each have `width` cells."""

    def __init__(self, text: Text, skipped: int, dialect: Dialect, width: int, notes: list[str]) -> None:
        self._name, self._dialect, self._width, self._notes = text.name, dialect, width, notes
        lines = text.lines()
        above = list(islice(lines, skipped))
        self._lines = _join_inner_returns(lines) if above and above[-1].endswith("\n") else lines
        self._number = skipped + 1
        self._taken: list[str] = []
        self._returned: deque[str] = deque()
        self._reread = 0

    def __iter__(self) -> Iterator[list[str]]:
        reader = self._dialect.reader(self._feed(), strict=True)
        while True:
            try:
                cells = next(reader, None)
            except csv.Error:
                cells = []
                doubtful = True
            else:
                doubtful = len(self._taken) > 1 and self._swallowed_rows()
            if cells is None:
                return
            if doubtful:
                cells = self._first_line_alone()
                reader = self._dialect.reader(self._feed(), strict=True)
            self._number += len(self._taken)
            self._taken.clear()
            yield [cell.replace(_INNER_RETURN, "\r") for cell in cells]

    def _feed(self) -> Iterator[str]:
        size = 0
        while line := (self._returned.popleft() if self._returned else next(self._lines, "")):
            size = len(line) + (size if self._taken else 0)
            self._taken.append(line)
            if size > LONGEST_ROW:
                raise csv.Error
            yield line

    def _swallowed_rows(self) -> bool:
        """Whether each line of a valid many-line row is a whole row itself, as when one post opens a quote and a
        later one ends with a quote. Prose may hold the right number of commas, but not of tabs or ids as well."""
        lines = [self._dialect.split(line) for line in self._taken if line.strip()]
        if self._dialect.quotes or self._width == 1 or any(len(cells) < self._width for cells in lines):
            return False
        return self._dialect.delimiter == "\t" or any(all(_is_id(cells[end]) for cells in lines) for end in (0, -1))

    def _first_line_alone(self) -> list[str]:
        """Read the row's first line with its quotes as text, if that makes a whole row, and put the others back."""
        first, *others = self._taken
        following = next((line for line in others if line.strip()), None)
        cells = self._backslashed(first) or self._dialect.split(first)
        self._reread += len(others)
        if (
            len(cells) != self._width
            or (following and len(self._dialect.split(following)) < self._width)
            # A file made of nothing but stray quotes would be read again for each of them.
            or self._reread > 20 * self._number + LONGEST_ROW // 20
        ):
            raise MutedError(
                f"Line {self._number:,} of {self._name} has a quote that is not closed, or not doubled inside a quoted "
                "cell. Mend that line, or give --no-quotes if all quotes in the file are text."
            )
        self._returned.extendleft(reversed(others))
        del self._taken[1:]
        add_note(self._notes, _STRAY_QUOTES)
        return cells

    def _backslashed(self, line: str) -> list[str] | None:
        r"""Spark and MySQL write a quote inside a cell as \"."""
        try:
            return next(self._dialect.reader([line.replace('\\"', '""')], strict=True)) if '\\"' in line else None
        except csv.Error:
            return None


def _is_id(cell: str) -> bool:
    return is_number(cell) or (
        cell.isascii() and cell.replace("_", "").replace("-", "").isalnum() and not cell.isalpha()
    )


def _join_inner_returns(lines: Iterator[str]) -> Iterator[str]:
    """Where rows end in a line feed, a bare carriage return is part of a post that its exporter did not quote."""
    parts: list[str] = []
    for line in lines:
        if line.endswith("\r") and len(parts) < 1000:
            parts.append(line[:-1] + _INNER_RETURN)
        else:
            yield "".join([*parts, line])
            parts.clear()
    if parts:
        yield "".join(parts).removesuffix(_INNER_RETURN)
