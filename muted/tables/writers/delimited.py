"""CSV and TSV for spreadsheets: the row's own columns, then the result in a few of its own."""

import csv
import io
import operator
import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import IO, Any

from muted.tables.cells import is_number
from muted.tables.names import make_room
from muted.tables.table import Row
from muted.tables.writers.outcome import BY_COLUMN_KEY, COLUMN_KEY, FLAGGED_KEY, RESULT_KEY, Outcome, OutcomeColumns
from muted.tables.writers.values import to_text

# Spreadsheets skip blanks before a formula, and Japanese ones accept its full-width signs.
_FORMULA = re.compile(r"[\s\0]*+[=+\-@＝＋－＠]\s*+\S")


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell


def write_delimited(
    file: IO[bytes],
    rows: Iterable[tuple[Row, Outcome]],
    headings: dict[str, str],
    added: OutcomeColumns,
    delimiter: str,
) -> int:
    """Gives how many cells got the formula guard."""
    columns = _outcome_cells(added)
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    stream = io.TextIOWrapper(file, "utf-8-sig", newline="")
    # A spreadsheet that also splits at semicolons would find a formula in the middle of an unquoted cell.
    writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_ALL)

    def write(values: Iterable[Any]) -> int:
        cells = list(map(to_text, values))
        escaped = list(map(escape_formula, cells))
        writer.writerow(escaped)
        return sum(map(operator.ne, cells, escaped))

    names = [f"{RESULT_KEY}_{name}" for name, _ in columns]
    guarded = write([*make_room(headings.values(), names), *names])
    for row, outcome in rows:
        guarded += write([*map(row.fields.get, headings), *(cell(outcome) for _, cell in columns)])
    stream.detach()
    return guarded


def _outcome_cells(added: OutcomeColumns) -> list[tuple[str, Callable[[Outcome], Any]]]:
    """Each column's name, and how to get its cell."""
    columns = [
        *((name, _at(RESULT_KEY, name)) for name in ("offensive", "score")),
        *((f"score_{label}", _at(RESULT_KEY, "scores", label)) for label in added.labels),
        ("spans", _spans),
        ("targets", _targets),
        *((name, _at(RESULT_KEY, name)) for name in ("masked", "error", "offensive_share")),
    ]
    if added.flagged:
        columns.append(("flagged", _at(FLAGGED_KEY)))
    if added.decision:
        columns += [("decision", _at(RESULT_KEY, "decision", "action")), ("reasons", _reasons)]
    if added.text_columns:
        columns.append(("column", _at(COLUMN_KEY)))
    for name in added.text_columns:
        columns += [(f"{name}_{part}", _at(BY_COLUMN_KEY, name, part)) for part in ("offensive", "score", "masked")]
    return columns


def _at(*keys: str) -> Callable[[Outcome], Any]:
    return lambda outcome: reduce(dict.get, keys, outcome)  # type: ignore[arg-type]


def _spans(outcome: Outcome) -> str:
    return " | ".join(span["text"] for span in outcome[RESULT_KEY]["spans"])


def _targets(outcome: Outcome) -> str:
    return " | ".join(dict.fromkeys(span["target"]["text"] for span in outcome[RESULT_KEY]["spans"] if span["target"]))


def _reasons(outcome: Outcome) -> str:
    return " | ".join(reason["message"] for reason in outcome[RESULT_KEY]["decision"]["reasons"])
