"""What callers pass as a text, and as many."""

from collections.abc import Iterable, Mapping


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        return str(cell)
    if isinstance(cell, bytes | bytearray):
        raise TypeError("Expected text, but got bytes. Decode them first.")
    if isinstance(cell, Mapping):
        raise TypeError(f"Expected one text, but got {_kind(cell)}. Pass the field with the text, as in row['text'].")
    if isinstance(cell, Iterable):
        raise TypeError(f"Expected one text, but got {_kind(cell)}. Pass a string, or a flat list to a `_many` method.")
    # Columns of tables hold nulls, NaN and numbers among their texts.
    return "" if cell is None or str(cell) in ("nan", "<NA>", "NaT") else str(cell)


def check_many(texts: object) -> None:
    """Refuse what can be iterated but gives no texts: a string gives its letters, and a table its column names."""
    if isinstance(texts, str | bytes):
        raise TypeError("Expected many texts, but got one string. Put it in a list, or call `analyze`.")
    if isinstance(texts, Mapping) or hasattr(texts, "columns") or hasattr(texts, "column_names"):
        raise TypeError(f"Expected many texts, but got {_kind(texts)}. Pass the column with them, as in data['text'].")


def _kind(value: object) -> str:
    return f"a value of type {type(value).__name__}"
