"""Who wrote a post, when, and under which id, as far as its row says."""

import datetime
from typing import Any

from muted.tables.cells import flat, is_figure
from muted.tables.names import ROLES, role_of
from muted.tables.writers.values import to_text

_LONGEST = 100
# From 2001 to 2286, so that no year or count passes for a time.
_EPOCH_SECONDS = (1e9, 1e10)


def origin_of(fields: dict[str, Any]) -> dict[str, str]:
    """Those of "author", "time" and "id" that the fields give."""
    found: dict[str, tuple[int, Any]] = {}
    for name, value in flat(fields).items():
        if (role := role_of(name)) and not isinstance(value, dict | list | None) and str(value).strip():
            kind, rank = role
            if kind == "author" and is_figure(value):  # An account's number says less than any name.
                rank += len(ROLES[kind])
            if kind not in found or rank < found[kind][0]:
                found[kind] = rank, readable_time(value) if kind == "time" else value
    return {kind: to_text(value).strip()[:_LONGEST] for kind, (_, value) in found.items()}


def readable_time(value: Any) -> Any:
    """Seconds or milliseconds since 1970 in ISO 8601, and anything else as it is."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return value
    for seconds in (number, number / 1000):
        if _EPOCH_SECONDS[0] <= seconds < _EPOCH_SECONDS[1]:
            return datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).isoformat()
    return value
