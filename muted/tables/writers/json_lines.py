"""JSON Lines: the row's own fields, then the result."""

from muted.tables.table import Row
from muted.tables.writers.values import RESULT_KEY, make_room, safe_json, to_json


def json_line(row: Row, result: str) -> bytes:
    """`result` is JSON already."""
    if RESULT_KEY in row.fields:
        own = to_json(dict(zip(make_room(row.fields, [RESULT_KEY]), row.fields.values(), strict=True)))
    else:
        own = safe_json(row.json) if row.json else to_json(row.fields)
    return f'{own[:-1]}{", " if row.fields else ""}"{RESULT_KEY}": {result}}}\n'.encode()
