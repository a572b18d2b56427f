"""Parquet."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from muted.errors import MutedError
from muted.tables.columns import text_columns
from muted.tables.names import distinct_names
from muted.tables.source import Source
from muted.tables.table import SAMPLE_ROWS, Layout, Row, Table

_BATCH_ROWS = 512
# A few bytes can stand for a list of a billion nulls, so values count as well as bytes.
_PRINT_SIZE = """
import io, sys, pyarrow.parquet
footer = pyarrow.parquet.read_metadata(io.BytesIO(sys.stdin.buffer.read()))
groups = map(footer.row_group, range(footer.num_row_groups))
chunks = (group.column(index) for group in groups for index in range(group.num_columns))
print(sum(max(chunk.total_uncompressed_size, 8 * chunk.num_values) for chunk in chunks))
"""


def read_parquet(source: Source, layout: Layout) -> Table:
    file = ParquetSource(source)
    names = distinct_names(file.schema.names)
    sample = [{name: _text(value) for name, value in row.items()} for row in islice(file.fields(names), SAMPLE_ROWS)]
    columns = text_columns(source.name, names, sample, layout)

    def rows() -> Iterator[Row]:
        for number, fields in enumerate(file.fields(names), 1):
            yield Row(number, fields, {column: _text(fields[column]) for column in columns})

    return Table(columns, rows, dict(zip(names, file.schema.names, strict=True)), parquet=file)


class ParquetSource:
    def __init__(self, source: Source) -> None:
        source.store()
        self._source = source
        self._int96_unit = "ns"
        with self._reading():
            file = self._open()
            source.limits.check_rows(source.name, file.metadata.num_rows)
            if source.limits.unpacked_bytes is not None:
                source.limits.check_size(source.name, _declared_size(source))
            int96 = [leaf.path for leaf in file.schema if leaf.physical_type == "INT96"]
            self.has_int96 = bool(int96)
            if int96 and not self._fit_in_nanoseconds(int96):
                self._int96_unit = "us"
            self.schema = self._open().schema_arrow

    def batches(self) -> Iterator[pa.RecordBatch]:
        limits, size = self._source.limits, 0
        # A long value that is stored once and used in every row only shows its size when it is read.
        batch_rows = _BATCH_ROWS if limits.unpacked_bytes is None else 4
        with self._reading():
            file = self._open()
            for group in range(file.num_row_groups):
                for batch in file.iter_batches(batch_rows, row_groups=[group], use_threads=False):
                    size += batch.nbytes
                    limits.check_size(self._source.name, size)
                    yield batch

    def fields(self, names: list[str]) -> Iterator[dict[str, Any]]:
        with self._reading():
            for batch in self.batches():
                for values in zip(*map(_python_values, batch.columns), strict=True):
                    yield dict(zip(names, values, strict=True))

    def _fit_in_nanoseconds(self, int96: list[str]) -> bool:
        """Arrow's nanoseconds span the years 1677 to 2262 and wrap around in silence. Spark, which has the years 1
        to 9999, stops at microseconds; Hive and Impala do not."""
        fine, coarse = (self._open(unit).iter_batches(_BATCH_ROWS, columns=int96) for unit in ("ns", "us"))
        try:
            for exact, wide in zip(fine, coarse, strict=True):
                wide.cast(exact.schema)
        except pa.ArrowInvalid:
            return False
        return True

    def _open(self, int96_unit: str | None = None) -> pq.ParquetFile:
        unit = int96_unit or self._int96_unit
        return pq.ParquetFile(
            self._source.raw(), buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=unit
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            reason = " ".join(str(error).split())[:200]
            raise MutedError(f"{self._source.name} cannot be read as Parquet: {reason}") from error


def _declared_size(source: Source) -> int:
    """Asked in another process: pyarrow aborts, instead of raising, if it describes a damaged column."""
    command = [sys.executable, "-P", "-c", _PRINT_SIZE]
    done = subprocess.run(command, input=source.unpacked().read(), capture_output=True, check=False)
    if done.returncode:
        raise ValueError("the description of its columns is damaged.")
    return int(done.stdout)


def _python_values(column: pa.Array) -> list[Any]:
    if getattr(column.type, "unit", None) != "ns":
        return column.to_pylist()
    # Python's dates and times stop at microseconds.
    return [value and value.replace(" ", "T") for value in column.cast(pa.string()).to_pylist()]


def _text(value: Any) -> Any:
    """Hive and Impala store strings as plain bytes."""
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        return value
