"""Plain text: one post a line."""

from collections.abc import Iterator

from muted.tables.decoding import BAD_BYTES, UNDECODABLE, Text
from muted.tables.table import Row, Table


def read_plain(text: Text) -> Table:
    def rows() -> Iterator[Row]:
        # Empty lines between posts stay, so that row numbers are line numbers. Those at the end are no posts.
        blanks = 0
        for number, line in enumerate(text.lines(), 1):
            post = line.rstrip("\r\n").replace(BAD_BYTES, "\ufffd")
            if not post:
                blanks += 1
                continue
            yield from (Row(blank, {"text": ""}) for blank in range(number - blanks, number))
            blanks = 0
            yield Row(number, {"text": post}, {"text": post}, UNDECODABLE if BAD_BYTES in line else None)

    return Table(("text",), rows, {"text": "text"}, text.notes)
