"""JSON Lines: the row's own fields, then the result."""

from collections.abc import Collection

from muted.tables.names import make_room
from muted.tables.table import Row
from muted.tables.writers.outcome import RESULT_KEY
from muted.tables.writers.values import safe_json, to_json


def json_line(row: Row, result: str) -> bytes:
    """`result` is JSON already."""
    return extended_line(row, f'{{"{RESULT_KEY}": {result}}}', [RESULT_KEY])


def extended_line(row: Row, added: str, names: Collection[str]) -> bytes:
    """`added` is a JSON object with the keys `names`."""
    if any(name in row.fields for name in names):
        own = to_json(dict(zip(make_room(row.fields, names), row.fields.values(), strict=True)))
    else:
        own = safe_json(row.json) if row.json else to_json(row.fields)
    return f"{own[:-1]}{', ' if row.fields else ''}{added[1:]}\n".encode()
