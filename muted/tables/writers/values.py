"""Values of any input format as JSON and as text."""

import base64
import datetime
import json
import math
import re
from typing import Any

# What UTF-8 cannot hold, what some readers take for a line end, and what a terminal would obey.
_ESCAPED_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_HALF_EMOJI = re.compile("[\ud800-\udfff]")


def to_json(value: Any) -> str:
    try:
        return safe_json(json.dumps(value, ensure_ascii=False, allow_nan=False, default=to_text))
    except ValueError:
        return to_json(_finite(value))


def safe_json(written: str) -> str:
    """The same JSON value, as one line that can be encoded and printed."""
    return _ESCAPED_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", written)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become strings."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def to_text(value: Any) -> str:
    """For a format whose cells are UTF-8 text. Half an emoji becomes U+FFFD, which keeps every offset."""
    if isinstance(value, str):
        return _HALF_EMOJI.sub("\ufffd", value)
    if isinstance(value, bool | dict | list | tuple):
        return to_json(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return "" if value is None else str(value)
