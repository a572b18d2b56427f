"""CSV and TSV for spreadsheets: the row's own columns, then the result in a few of its own."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

from muted.tables.columns import is_number
from muted.tables.table import Row
from muted.tables.writers.values import RESULT_KEY, make_room, to_text

# Spreadsheets skip blanks before a formula, and Japanese ones accept its full-width signs.
_FORMULA = re.compile(r"[\s\0]*+[=+\-@＝＋－＠]\s*+\S")


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell


def write_delimited(
    file: IO[bytes],
    rows: Iterable[tuple[Row, dict[str, Any]]],
    headings: dict[str, str],
    labels: Sequence[str],
    delimiter: str,
) -> None:
    parts = ["offensive", "score", *(f"score_{label}" for label in labels), "spans", "targets", "masked", "error"]
    added = [f"{RESULT_KEY}_{part}" for part in parts]
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    stream = io.TextIOWrapper(file, "utf-8-sig", newline="")
    # A spreadsheet that also splits at semicolons would find a formula in the middle of an unquoted cell.
    writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_ALL)

    def write(cells: Iterable[Any]) -> None:
        writer.writerow(escape_formula(to_text(cell)) for cell in cells)

    write([*make_room(headings.values(), added), *added])
    for row, result in rows:
        write([*map(row.fields.get, headings), *_result_cells(result, labels)])
    stream.detach()


def _result_cells(result: dict[str, Any], labels: Sequence[str]) -> list[Any]:
    spans = [span["text"] for span in result["spans"]]
    targets = dict.fromkeys(span["target"]["text"] for span in result["spans"] if span["target"])
    scores = [result["score"], *map(result["scores"].get, labels)]
    return [result["offensive"], *scores, " | ".join(spans), " | ".join(targets), result["masked"], result["error"]]
