"""Writing rows with their results, in the format that the output's name asks for."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import IO, Any

from muted.errors import MutedError, require
from muted.tables.packing import PACKINGS, split_suffixes
from muted.tables.table import Table
from muted.tables.writers.delimited import write_delimited
from muted.tables.writers.json_lines import extended_line
from muted.tables.writers.outcome import Outcome, OutcomeColumns

_FORMAT_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".parquet": "parquet"}

Stored = tuple[str, Outcome]
"""An outcome as JSON, and parsed."""


@dataclass(frozen=True, slots=True)
class OutputFormat:
    name: str
    packing: str = ""

    def __post_init__(self) -> None:
        if self.name == "parquet":
            require("parquet", "pyarrow")


def output_format(file: str) -> OutputFormat:
    _, suffix, packing = split_suffixes(file)
    chosen = _FORMAT_BY_SUFFIX.get(suffix)
    if chosen is None or (chosen == "parquet" and packing):
        raise MutedError(f"Cannot tell the format to write from {file!r}. End it with .jsonl, .csv or .parquet.")
    return OutputFormat(chosen, packing)


def write_rows(
    file: IO[bytes],
    chosen: OutputFormat,
    table: Table,
    outcomes: Iterable[Stored | None],
    headings: dict[str, str],
    added: OutcomeColumns,
) -> int:
    """`outcomes` has one item for each row: None if the row is left out. Gives how many cells got the formula guard."""
    if chosen.name == "parquet":
        from muted.tables.writers.parquet import write_parquet

        write_parquet(file, table, (stored and stored[1] for stored in outcomes), list(headings), added)
        return 0
    kept = ((row, stored) for row, stored in zip(table.rows(), outcomes, strict=True) if stored)
    stream: Any
    with PACKINGS[chosen.packing].pack(file) if chosen.packing else nullcontext(file) as stream:
        if chosen.name == "jsonl":
            stream.writelines(extended_line(row, written, outcome) for row, (written, outcome) in kept)
            return 0
        rows = ((row, outcome) for row, (_, outcome) in kept)
        return write_delimited(stream, rows, headings, added, table.delimiter if chosen.name == "csv" else "\t")
