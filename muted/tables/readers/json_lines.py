"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from muted.errors import MutedError
from muted.tables.columns import text_column
from muted.tables.decoding import BAD_BYTES, UNDECODABLE, Text
from muted.tables.table import SAMPLE_ROWS, Layout, Row, Table

NOT_AN_OBJECT = "The line is not a JSON object."
NO_TEXT_FIELD = "The row has no text field."
UNREADABLE_LINE = "unreadable_line"
_DEEPEST = 100
_DOCUMENT = re.compile(r'\s*(\[\s*\{|\{[\r\n]\s*")')


class WrittenFloat(float):
    """A float that prints as it was written: 1.10 stays 1.10, and a long id keeps its digits."""

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return self.written


_DECODER = json.JSONDecoder(parse_float=WrittenFloat, strict=False)


def parse_object(line: str) -> dict[str, Any] | None:
    try:
        value = _DECODER.decode(line.strip().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and not _too_deep(line, value) else None


def _too_deep(line: str, value: Any) -> bool:
    """Nesting that Python can just parse could still overflow its stack in a writer."""
    level = [value] if line.count("[") + line.count("{") > _DEEPEST else []
    for _ in range(_DEEPEST):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        if not (level := [child for items in children for child in items if isinstance(child, dict | list)]):
            return False
    return True


def starts_a_document(lines: list[str]) -> bool:
    """Whether the lines are one JSON array, or an object spread over many lines."""
    return bool(_DOCUMENT.match("".join(line[:100] for line in lines[:2])))


def read_json_lines(text: Text, layout: Layout) -> Table:
    def lines() -> Iterator[str]:
        return (stripped for line in text.lines() if (stripped := line.strip().removeprefix("\ufeff")))

    if next(lines(), None) is None:
        return Table("text", lambda: iter(()))
    sample = [_flat(fields) for line in islice(lines(), SAMPLE_ROWS) if (fields := parse_object(line))]
    if not sample or starts_a_document(text.head()):
        raise MutedError(
            f"{text.name} does not hold one JSON object a line. If it is a JSON array, convert it: jq -c '.[]' FILE. "
            "If it is not JSON, give its --format."
        )
    columns = list(dict.fromkeys(key for fields in sample for key in fields))
    column = text_column(text.name, columns, sample, layout.column)

    def row(line: str) -> Row:
        problem = UNDECODABLE if BAD_BYTES in line else None
        line = line.replace(BAD_BYTES, "\ufffd")
        if (fields := parse_object(line)) is None:
            return Row({UNREADABLE_LINE: line}, problem=problem or NOT_AN_OBJECT)
        within = fields if column in fields else _flat(fields)
        # Raw tabs in strings are read, but must not be passed on as JSON.
        written = line if line.isprintable() or min(line) >= " " else None
        return Row(fields, within.get(column), problem or (None if column in within else NO_TEXT_FIELD), written)

    return Table(column, lambda: map(row, lines()), notes=text.notes)


def _flat(fields: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted names, such as "data.text"."""
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        flat |= _flat(value, f"{prefix}{key}.") if value and isinstance(value, dict) else {prefix + key: value}
    return flat
