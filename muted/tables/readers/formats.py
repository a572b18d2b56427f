"""Telling a file's format. Its content counts before its name: a workbook renamed to .csv is still a workbook."""

import re

from muted.tables.cells import flat
from muted.tables.decoding import Text
from muted.tables.names import names_text
from muted.tables.readers.delimited import looks_delimited
from muted.tables.readers.json_lines import parse_object
from muted.tables.readers.refusals import refuse_binary, refuse_text
from muted.tables.readers.whatsapp import chat_style
from muted.tables.source import Source
from muted.tables.table import EmptyFileError, Layout

FORMATS = ("csv", "tsv", "jsonl", "json", "xml", "whatsapp", "text", "xlsx", "xls", "xlsb", "ods", "parquet", "zip")
FORMAT_BY_SUFFIX = {
    ".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl",
    ".xml": "xml", ".wxr": "xml", ".xlsx": "xlsx", ".xlsm": "xlsx", ".xls": "xls", ".xlsb": "xlsb", ".ods": "ods",
    ".parquet": "parquet", ".pq": "parquet", ".zip": "zip",
}  # fmt: skip

_SIGNATURE_BYTES = 512
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_FORMAT_BY_START = {b"PK\x03\x04": "zip", b"PAR1\x15": "parquet", b"\xd0\xcf\x11\xe0": "xls"}
_XML = re.compile(r"<\?xml\s|<!DOCTYPE\s|<(?:disqus|rss)[\s>]|<[\w:.-]++[^<>]*+>[ \r]*+\n\s*+<(?!/?(?:p|br|b|i|a)\b)\w")
_JSON_ARRAY = re.compile(r'\[\s*(?:\[\s*)*(?:\{\s*["}]|"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*\Z)|\]\s*\Z)')
_JSON_OBJECT = re.compile(r'\{\s*"(?:[^"\\\n]|\\.)*+"\s*:')
_API_PAGE = re.compile(r'\{\s*"kind"\s*:\s*"(?:youtube#comment\w*|Listing|t[13])"')
_ARRAY_OF_OBJECTS = re.compile(r'":\s*\[\s*[{"\]]')


def binary_format(source: Source) -> str | None:
    start = source.unpacked().read(_SIGNATURE_BYTES)
    if not start:
        raise EmptyFileError(source.name)
    refuse_binary(source.name, start)
    return next((name for signature, name in _FORMAT_BY_START.items() if start.startswith(signature)), None)


def text_format(text: Text, layout: Layout) -> str:
    start, suffix = text.start(), text.source.suffix
    named = FORMAT_BY_SUFFIX.get(suffix)
    refuse_text(text.name, suffix, start)
    if named == "xml" or _XML.match(start):
        return "xml"
    if _JSON_ARRAY.match(start):
        return "json"
    if _JSON_OBJECT.match(start):
        return "json" if _is_document(text, start, layout) else "jsonl"
    if named in ("csv", "tsv", "jsonl"):
        return "json" if suffix == ".json" and start.startswith("[") else named
    if chat_style(start):
        return "whatsapp"
    lines = [line for line in text.head() if line.strip()]
    if 2 * sum(parse_object(line) is not None for line in lines) > len(lines):
        return "jsonl"
    # Excel calls its tab-separated export .txt.
    if layout.columns or layout.delimiter or looks_delimited(text, layout, single_column=suffix != ".txt"):
        return "csv"
    return "text"


def _is_document(text: Text, start: str, layout: Layout) -> bool:
    """Whether a file that starts with an object is anything else than JSON Lines."""
    if _API_PAGE.match(start) and not layout.columns:
        return True
    first, *others = re.split(r"[\r\n]+", start.rstrip())
    if others:
        whole = sum(parse_object(line) is not None for line in others)
        return parse_object(first) is None and (2 * whole < len(others) or not others[-1].startswith("{"))
    if fields := parse_object(first):
        named = layout.columns[:1]
        own = any(isinstance(value, str) and names_text(name, *named) for name, value in flat(fields).items())
        return bool(_ARRAY_OF_OBJECTS.search(first)) and not (own and text.source.suffix in _LINES_SUFFIXES)
    # The first line is longer than what was looked at: a whole document, or one long post among many.
    return text.source.suffix not in _LINES_SUFFIXES and not _has_second_line(text)


def _has_second_line(text: Text) -> bool:
    text.source.store()
    line_ended = started = False
    for chunk in text.chunks():
        chunk = chunk if started else chunk.lstrip()
        started = started or bool(chunk)
        rest = chunk if line_ended else chunk.partition("\n")[2]
        line_ended = line_ended or "\n" in chunk
        if rest.strip():
            return rest.lstrip().startswith("{")
    return False
