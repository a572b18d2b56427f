"""Parquet: the row's own columns, then the result as one struct."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from muted.tables.names import make_room
from muted.tables.table import Row, Table
from muted.tables.writers.outcome import BY_COLUMN_KEY, COLUMN_KEY, FLAGGED_KEY, RESULT_KEY, Outcome, OutcomeColumns
from muted.tables.writers.values import to_text

_BATCH_ROWS = 512
_GROUP_BYTES = 32 << 20
_OFFSETS = [("start", pa.int32()), ("end", pa.int32())]
_TARGET = pa.struct([*_OFFSETS, ("text", pa.string())])
_SPAN = pa.struct([*_TARGET, ("score", pa.float64()), ("harmful", pa.float64()), ("target", _TARGET)])
_SCALARS = {
    str: pa.string(), bool: pa.bool_(), int: pa.int64(), float: pa.float64(), datetime.date: pa.date32(),
    datetime.datetime: pa.timestamp("us"), datetime.time: pa.time64("us"), datetime.timedelta: pa.duration("us"),
}  # fmt: skip
_REASON = pa.struct(
    [
        *((name, pa.string()) for name in ("action", "rule", "message")),
        *_OFFSETS,
        ("label", pa.string()),
        *((name, pa.float64()) for name in ("score", "threshold")),
    ]
)
_DECISION = pa.struct([("action", pa.string()), ("reasons", pa.list_(_REASON))])
# By these Spark knows in which calendar old dates were written, and refuses to read them otherwise.
_SPARK_CALENDAR = tuple(
    f"org.apache.spark.{key}".encode() for key in ("version", "legacyDateTime", "legacyINT96", "timeZone")
)


def _outcome_type(added: OutcomeColumns) -> pa.StructType:
    scores = pa.struct([(label, pa.float64()) for label in added.labels])
    verdict = [("offensive", pa.bool_()), ("score", pa.float64()), ("scores", scores)]
    result = pa.struct(
        [
            ("text", pa.string()),
            *verdict,
            ("spans", pa.list_(_SPAN)),
            ("words", pa.list_(pa.struct([*_OFFSETS, ("heat", pa.float64())]))),
            *((name, pa.string()) for name in ("masked", "error", "method", "target_method")),
            ("passages", pa.list_(pa.struct([*_OFFSETS, *verdict, ("error", pa.string())]))),
            ("offensive_share", pa.float64()),
            *([("decision", _DECISION)] if added.decision else []),
        ]
    )
    fields = [(RESULT_KEY, result)]
    if added.text_columns:
        by_column = pa.struct([(name, result) for name in added.text_columns])
        fields += [(COLUMN_KEY, pa.string()), (BY_COLUMN_KEY, by_column)]
    return pa.struct([*fields, *([(FLAGGED_KEY, pa.bool_())] if added.flagged else [])])


def write_parquet(
    file: IO[bytes], table: Table, outcomes: Iterator[Outcome | None], columns: list[str], added: OutcomeColumns
) -> None:
    """`outcomes` has one item for each row of `table`: None if the row is left out."""
    if table.parquet:
        own, batches = table.parquet.schema, table.parquet.batches()
    else:
        types = [_column_type(kinds) for kinds in _kinds(table.rows(), columns)]
        own, batches = pa.schema(zip(map(to_text, columns), types, strict=True)), _batches(table.rows(), columns, types)
    outcome = _outcome_type(added)
    names = make_room(own.names, [field.name for field in outcome])
    fields = [field.with_name(name) for field, name in zip(own, names, strict=True)]
    # Only pandas' description of its index is kept: other libraries' descriptions must list every column.
    kept = (*_SPARK_CALENDAR, *([b"pandas"] if fields == list(own) else []))
    schema = pa.schema([*fields, *outcome], {key: value for key, value in (own.metadata or {}).items() if key in kept})
    # Arrow would write INT96 as 64 bits of nanoseconds, which Spark cannot read.
    int96 = bool(table.parquet and table.parquet.has_int96)
    with pq.ParquetWriter(file, schema, use_deprecated_int96_timestamps=int96) as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for batch in batches:
            found = _array(list(islice(outcomes, batch.num_rows)), outcome)
            joined = pa.record_batch([*batch.columns, *found.flatten()], schema=schema)
            group.append(joined.filter(found.is_valid()) if found.null_count else joined)
            size += group[-1].nbytes
            if size > _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))


def _kinds(rows: Iterable[Row], columns: list[str]) -> list[Any]:
    kinds = dict.fromkeys(columns)
    for row in rows:
        for name, value in row.fields.items():
            kinds[name] = _widen(kinds[name], value)
    return list(kinds.values())


class _LongInt:
    """The kind of a whole number that a float would round."""


def _widen(kind: Any, value: Any) -> Any:
    """The kind that holds `value` as well, unchanged: a Python type, a list or dict of kinds, or `object` for none.

    Arrow's own inference sees one batch only, and turns ids into floats and mixed columns into errors.
    """
    if value is None or kind is object:
        return kind
    if isinstance(value, dict) and isinstance(kind, dict | None):
        kind = kind or {}
        for key, item in value.items():
            kind[key] = _widen(kind.get(key), item)
        # An object whose keys are data, such as user ids, is no struct.
        return kind if len(kind) < 1000 and all(key == to_text(key) for key in value) else object
    if isinstance(value, list) and isinstance(kind, list | None):
        kind = kind or [None]
        for item in value:
            kind[0] = _widen(kind[0], item)
        return kind
    own: type = float if isinstance(value, float) else type(value)
    if own is int and abs(value) > 2**53:
        own = _LongInt if -(2**63) <= value < 2**63 else object
    if isinstance(kind, dict | list) or isinstance(value, dict | list):
        return object
    pair = {kind or own, own}
    return own if len(pair) == 1 else float if pair == {int, float} else _LongInt if pair == {int, _LongInt} else object


def _column_type(kind: Any) -> pa.DataType:
    if isinstance(kind, dict):
        return pa.struct([(key, _column_type(item)) for key, item in kind.items()]) if kind else pa.string()
    if isinstance(kind, list):
        return pa.list_(_column_type(kind[0]))
    return _SCALARS.get(int if kind is _LongInt else kind, pa.string())


def _batches(rows: Iterator[Row], columns: list[str], types: list[pa.DataType]) -> Iterator[pa.RecordBatch]:
    while chunk := list(islice(rows, _BATCH_ROWS)):
        arrays = [
            _array([row.fields.get(name) for row in chunk], kind) for name, kind in zip(columns, types, strict=True)
        ]
        yield pa.record_batch(arrays, names=list(map(to_text, columns)))


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except (pa.ArrowTypeError, pa.ArrowInvalid, UnicodeEncodeError):
        return pa.array([_conform(value, kind) for value in values], kind)


def _conform(value: Any, kind: pa.DataType) -> Any:
    if value is None:
        return None
    if pa.types.is_struct(kind):
        return {field.name: _conform(value.get(field.name), field.type) for field in kind}
    if pa.types.is_list(kind):
        return [_conform(item, kind.value_type) for item in value]
    return to_text(value) if pa.types.is_string(kind) else value
