"""Choosing the reader for a file. Each imports its library only when it is chosen."""

from muted.errors import MutedError, require
from muted.spans.options import check_choice
from muted.tables.decoding import Text
from muted.tables.readers.delimited import looks_delimited, read_delimited
from muted.tables.readers.json_lines import parse_object, read_json_lines, starts_a_document
from muted.tables.readers.plain import read_plain
from muted.tables.source import Source
from muted.tables.table import Layout, Table

FORMATS = ("csv", "tsv", "jsonl", "text", "xlsx", "parquet")
FORMAT_BY_SUFFIX = {
    ".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl",
    ".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet", ".pq": "parquet",
}  # fmt: skip
SUFFIXES = (*FORMAT_BY_SUFFIX, ".txt", ".gz")

_FORMAT_BY_START = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or CSV.",
    b"%PDF-": "a PDF. Give its posts as CSV, JSON Lines or plain text.",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard. Pipe it in: zstd -dc FILE | muted scan -",
    b"\xfd7zXZ": "packed with xz. Pipe it in: xz -dc FILE | muted scan -",
    b"BZh91AY": "packed with bzip2. Pipe it in: bzip2 -dc FILE | muted scan -",
}


def read_table(source: Source, layout: Layout) -> Table:
    check_choice("format", layout.format, FORMATS)
    start = source.unpacked().read(8)
    for signature, kind in _OTHER_KINDS.items():
        if start.startswith(signature):
            raise MutedError(f"{source.name} is {kind}")
    # Content before name: a workbook renamed to .csv is still a workbook.
    evident = next((name for signature, name in _FORMAT_BY_START.items() if start.startswith(signature)), None)
    chosen = layout.format or evident or FORMAT_BY_SUFFIX.get(source.suffix)
    if chosen == "xlsx":
        from muted.tables.readers.excel import read_excel

        return read_excel(source, layout)
    if chosen == "parquet":
        require("parquet", "pyarrow")
        from muted.tables.readers.parquet import read_parquet

        return read_parquet(source, layout)
    text = Text(source, layout.encoding)
    chosen = chosen or _text_format(text, layout, source.suffix)
    if chosen == "jsonl":
        return read_json_lines(text, layout)
    return read_plain(text) if chosen == "text" else read_delimited(text, layout, "\t" if chosen == "tsv" else ",")


def _text_format(text: Text, layout: Layout, suffix: str) -> str:
    """For standard input and .txt, which is also what Excel calls its tab-separated export."""
    lines = [line for line in text.head() if line.strip()]
    if 2 * sum(parse_object(line) is not None for line in lines) > len(lines) or starts_a_document(lines):
        return "jsonl"
    if layout.column is not None or layout.delimiter or looks_delimited(text, layout, single_column=suffix != ".txt"):
        return "csv"
    return "text"
