"""Writing rows with their results, in the format that the output's name asks for."""

import gzip
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from muted.errors import MutedError, require
from muted.tables.table import Table
from muted.tables.writers.delimited import write_delimited
from muted.tables.writers.json_lines import json_line

_FORMAT_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".parquet": "parquet"}

Stored = tuple[str, dict[str, Any]]
"""A result as JSON, and parsed."""


def output_format(path: Path) -> str:
    name = path.name.lower()
    chosen = _FORMAT_BY_SUFFIX.get(Path(name.removesuffix(".gz")).suffix)
    if chosen is None or name.endswith(".parquet.gz"):
        raise MutedError(f"Cannot tell the format to write from {path.name!r}. End it with .jsonl, .csv or .parquet.")
    if chosen == "parquet":
        require("parquet", "pyarrow")
    return chosen


def write_rows(
    file: IO[bytes],
    path: Path,
    table: Table,
    results: Iterable[Stored | None],
    headings: dict[str, str],
    labels: Sequence[str],
) -> None:
    """Write to `file` what `path` is to hold. `results` has one item for each row: None if the row is left out."""
    chosen = output_format(path)
    if chosen == "parquet":
        from muted.tables.writers.parquet import write_parquet

        write_parquet(file, table, (stored and stored[1] for stored in results), list(headings), labels)
        return
    kept = ((row, stored) for row, stored in zip(table.rows(), results, strict=True) if stored)
    stream: Any
    with gzip.GzipFile("", "wb", 6, file, 0) if path.suffix.lower() == ".gz" else nullcontext(file) as stream:
        if chosen == "jsonl":
            stream.writelines(json_line(row, written) for row, (written, _) in kept)
        else:
            rows = ((row, result) for row, (_, result) in kept)
            write_delimited(stream, rows, headings, labels, "," if chosen == "csv" else "\t")
