"""Rows of cells, from CSV or Excel: where the header is, and the fields under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_low
from typing import Any

from muted.errors import MutedError
from muted.tables.columns import ColumnError, distinct_names, free_name, is_number, names_text, quoted, text_column
from muted.tables.table import MOST_COLUMNS, Layout, Row, counted

NO_HEADER = -1
_TITLE_ROWS = 30
# The first cell of a line about the file: "# note", "Exported:", Excel's "sep=;", or a code fence.
_REMARK = re.compile(r"#\s.*|.{1,30}:|sep=.?|```\w*")

Cells = Sequence[Any]


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def check_width(file: str, cells: Cells) -> None:
    if len(cells) > MOST_COLUMNS:
        raise MutedError(f"{file} is over the limit of {MOST_COLUMNS:,} columns. Leave some out.")


def named_header(sample: Sequence[Cells], wanted: str | None) -> int | None:
    """The index of the row that names the text column, below any title."""
    found = [index for index, _ in _names(sample, wanted) if wanted is not None or _only_titles_above(sample, index)]
    # A title may itself read "Comments".
    return next((index for index in found if len(filled(sample[index])) > 1), found[0] if found else None)


def _names(sample: Sequence[Cells], wanted: str | None) -> Iterator[tuple[int, str]]:
    for index, cells in enumerate(sample[:_TITLE_ROWS]):
        if name := next((cell for cell in cells if isinstance(cell, str) and names_text(cell, wanted)), None):
            yield index, name


def _only_titles_above(sample: Sequence[Cells], index: int) -> bool:
    """False for a row of data that happens to hold the word "comment": the rows above it would be lost."""
    above = [cells for cells in map(filled, sample[:index]) if cells and not _REMARK.fullmatch(cells[0])]
    if not above:
        return True
    own, set_off = filled(sample[index]), not filled(sample[index - 1])
    if len(own) == 1:
        return set_off and len(above) < 3
    # Headings may be years or whole survey questions, but hardly in a narrow table.
    if len(own) < 5 and any(is_number(cell) or len(cell.split()) > 5 for cell in own):
        return False
    below = [len(cells) for cells in sample[index + 1 :] if filled(cells)]
    return median_low(below or [1]) > 1 and (set_off or all(len(cells) != len(own) for cells in above))


def find_header(file: str, sample: Sequence[Cells], layout: Layout) -> int:
    """The header's index in `sample`, which has at least one filled cell."""
    if not layout.header:
        return NO_HEADER
    if (index := named_header(sample, layout.column)) is not None:
        return index
    widths = {index: len(cells) for index, cells in enumerate(map(filled, sample)) if cells}
    usual = median_low(widths.values())
    index = next(index for index, width in widths.items() if width > 1 or usual == 1)
    if widths[index] > 1 or layout.column is not None:
        return index
    [first] = filled(sample[index])
    if not first.isidentifier() or (not first.isascii() and len(first) > 6):
        return NO_HEADER
    if "_" in first:
        return index
    raise MutedError(
        f"{file} starts with {quoted(first)}, which could be a heading or a post. "
        f"If it is a heading, give --column {first}; if not, --no-header."
    )


class Grid:
    """Turns the rows below a header into fields."""

    def __init__(self, file: str, sample: Sequence[Cells], header: int, layout: Layout) -> None:
        below = sample[header + 1 :]
        if header == NO_HEADER:
            width = median_low(len(cells) for cells in below if filled(cells))
            headings = ["text"] if width == 1 else [f"column_{number + 1}" for number in range(width)]
        else:
            headings = ["" if cell is None else str(cell) for cell in sample[header]]
        check_width(file, headings)
        self.names = distinct_names(headings)
        self.headings = dict(zip(self.names, headings, strict=True))
        self._single = len(filled(headings)) == 1 and all(len(filled(cells)) < 2 for cells in below)
        rows = [self._fields(cells) for cells in below if filled(cells)]
        used = [name for name, heading in self.headings.items() if heading.strip() or any(name in row for row in rows)]
        try:
            self.column = text_column(file, used, rows, layout.column)
        except ColumnError as error:
            if header != NO_HEADER and named_header(sample, None) is None:
                lower = (f" If it is lower down, give --column {quoted(name)}." for _, name in _names(sample, None))
                error.args = (f"{error} If the file has no header, add --no-header.{next(lower, '')}",)
            raise
        titles = sum(bool(filled(cells)) for cells in islice(sample, max(header, 0)))
        self.notes = [f"Skipped {counted(titles, 'line')} above the header."] if titles else []

    def rows(self, records: Iterable[tuple[Cells, str | None]]) -> Iterator[Row]:
        """Empty rows are no rows. Between the posts of a single column, though, they are that column's empty cells."""
        blanks = 0
        for cells, problem in records:
            if filled(cells) or (self._single and any(cell is not None for cell in cells)):
                for _ in range(blanks):
                    yield Row(self._fields([""]))
                fields = self._fields(cells)
                yield Row(fields, fields.get(self.column), problem)
                blanks = 0
            elif self._single:
                blanks += 1

    def _fields(self, cells: Cells) -> dict[str, Any]:
        fields = {}
        for position, (name, heading) in enumerate(self.headings.items()):
            cell = cells[position] if position < len(cells) else None
            # Spreadsheets pad rows with separators, which must not become fields.
            if heading.strip() or cell not in (None, ""):
                fields[name] = cell
        for position in range(len(self.names), len(cells)):
            if cells[position] not in (None, ""):
                fields[free_name(f"column_{position + 1}", self.headings)] = cells[position]
        return fields
