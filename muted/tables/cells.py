"""What a value is, judged by its look."""

import re
from typing import Any

# With the marks that spreadsheets put between thousands and before decimals, in any locale.
_NUMBER = re.compile(r"\s*[-+]?[.,]?[0-9]++(?:[.,' \xa0\u202f][0-9]++)*+\.?(?:[eE][-+]?[0-9]++)?\s?%?\s*")
_DATE = re.compile(r"\s*\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[\d\s:.,+TZ-]*+(?:[AP]M|UTC)?\s*", re.IGNORECASE)
_LINK_OR_ID = re.compile(r"\s*(?:https?://\S++|(?=\S*\d\S*\d)[0-9A-Za-z_-]{1,80})\s*")
_WORD = re.compile(r"(?<!\S)\W{0,3}[^\W\d_]")
# Scripts that are written without spaces: kana, Han and Thai.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")
_JUDGED_CHARACTERS = 300


def is_number(cell: str | bytes) -> bool:
    return isinstance(cell, str) and _NUMBER.fullmatch(cell) is not None


def is_figure(value: Any) -> bool:
    """A number or a date, typed or written out."""
    return not isinstance(value, str) or is_number(value) or _DATE.fullmatch(value) is not None


def has_words(value: Any) -> bool:
    """False for numbers, dates, links and ids."""
    return isinstance(value, bytes) or not (is_figure(value) or _LINK_OR_ID.fullmatch(value[:_JUDGED_CHARACTERS]))


def is_prose(value: Any) -> bool:
    """A phrase or more, and so neither a category nor a first and last name."""
    if not isinstance(value, str) or value.startswith(('{"', "{'", '["', "['", "[{")):
        return False
    start = value[:_JUDGED_CHARACTERS]
    # "Mon Mar 04 10:00:00 UTC 2024" has three words as well.
    if 3 * sum(map(str.isdigit, start)) > len(start):
        return False
    return len(_WORD.findall(start)) >= 3 or len(_UNSPACED.findall(start)) >= 6


def flat(fields: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted names, such as "data.text"."""
    leaves: dict[str, Any] = {}
    for key, value in fields.items():
        leaves |= flat(value, f"{prefix}{key}.") if value and isinstance(value, dict) else {prefix + key: value}
    return leaves
