"""The checker over a file of posts, in any format that `muted scan` reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

from muted.stereotypes.checker import StereotypeChecker
from muted.stereotypes.results import Suggestions, Verdict
from muted.tables.columns import ColumnError
from muted.tables.names import comparable, quoted
from muted.tables.readers import read_table
from muted.tables.source import open_source
from muted.tables.table import SAMPLE_ROWS, UNLIMITED, Layout, Row


def check_file(
    checker: StereotypeChecker,
    path: str,
    layout: Layout,
    *,
    stereotype_column: str,
    explain: bool = False,
    threshold: float | None = None,
    language: str | None = None,
) -> Iterator[tuple[Row, Verdict]]:
    """Each row's post against the stereotype in the same row."""
    rows = _rows(path, replace(layout, other_columns=(stereotype_column,)))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    column = _find_column(stereotype_column, sample)
    ahead, kept = tee(chain(sample, rows))
    pairs = ((row.text, row.fields.get(column)) for row in ahead)
    verdicts = checker.check_many(pairs, explain=explain, threshold=threshold, language=language)
    for verdict, row in zip(verdicts, kept, strict=True):
        yield row, Verdict(verdict.post, verdict.stereotype, error=row.problem) if row.problem else verdict


def suggest_file(
    checker: StereotypeChecker,
    path: str,
    layout: Layout,
    *,
    stereotypes: Sequence[str] | None = None,
    threshold: float | None = None,
    language: str | None = None,
) -> Iterator[tuple[Row, Suggestions]]:
    for row in _rows(path, layout):
        found = checker.suggest(row.text, stereotypes, threshold=threshold, language=language)
        yield row, Suggestions(found.post, error=row.problem) if row.problem else found


def _rows(path: str, layout: Layout) -> Iterator[Row]:
    with open_source(path, UNLIMITED) as source:
        table = read_table(source, layout)
        source.last_pass()
        yield from table.rows()


def _find_column(wanted: str, sample: list[Row]) -> str:
    columns = list(dict.fromkeys(name for row in sample for name in row.fields))
    fitting = [wanted] if wanted in columns else [name for name in columns if comparable(name) == comparable(wanted)]
    if len(fitting) != 1:
        raise ColumnError(f"The file has no column {quoted(wanted)}.", columns, "Name one with --stereotype-column.")
    return fitting[0]
