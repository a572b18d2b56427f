"""What the corpus readers share: file formats, text clean-up and the split rule."""

import csv
import html
import io
import re
import zipfile
import zlib
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from muted.corpora.download import fetch
from muted.errors import require

# html.unescape alone would also read "&not" in "this&nothing" as an entity.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_LINE_BREAK_MARK = re.compile(r" ?\|LBR\| ?")
_NOT_PROSE = re.compile(r"<[^>]*>|https?\S+|[@#]\w+")
_JIGSAW_KINDS = {
    "hate": "identity_hate",
    "insult": "insult",
    "threat": "threat",
    "profanity": "obscene",
    "severe": "severe_toxic",
}


def file_text(name: str, member: str | None = None) -> str:
    """A corpus file, or a member of a zipped one, with its line ends as they are."""
    if member is None:
        return fetch(name).read_bytes().decode()
    with zipfile.ZipFile(fetch(name)) as archive:
        return archive.read(member).decode()


def readable_text(name: str) -> str:
    """A corpus file without its byte-order mark and the broken characters of posts that were cut off."""
    return fetch(name).read_bytes().decode("utf-8-sig", errors="ignore")


def file_lines(name: str, member: str | None = None) -> list[str]:
    # Not splitlines(), which also breaks at Unicode separators inside a post.
    return [line.removesuffix("\r") for line in file_text(name, member).removesuffix("\n").split("\n")]


def csv_rows(content: str, *, delimiter: str = ",", columns: list[str] | None = None) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(content, newline=""), columns, delimiter=delimiter))


def file_rows(name: str) -> list[dict[str, str]]:
    return csv_rows(file_text(name))


@cache
def sheet_rows(path: Path) -> list[tuple[object, ...]]:
    require("train", "openpyxl")
    import openpyxl

    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        return list(workbook.worksheets[0].values)


def decode_markup(text: str) -> str:
    """The post as its author typed it. This moves offsets, so span corpora do without."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    return (_LINE_BREAK_MARK.sub("\n", text) if "|LBR|" in text else text).strip()


def hindi_by_script(text: str) -> str:
    """Corpora mix Hindi in Devanagari with Hindi in Latin letters, which counts as a language of its own."""
    latin = re.findall("[A-Za-z]", _NOT_PROSE.sub("", text))
    return "hi" if len(re.findall("[\u0900-\u097f]", text)) >= len(latin) else "hi-Latn"


def jigsaw_labels(row: dict[str, str]) -> dict[str, Any]:
    """Jigsaw's six columns as labels. A comment is offensive on any of them."""
    kinds = {label: float(row[column]) for label, column in _JIGSAW_KINDS.items()}
    return kinds | {"offensive": max(float(row["toxic"]), *kinds.values())}


def train_or_dev(row_number: int) -> str:
    """The split of a training row, for corpora that publish no usable dev split."""
    return "dev" if row_number % 8 == 1 else "train"


def train_dev_or_test(row_number: int) -> str:
    """The split of a row, for corpora that publish one file. Interleaved, because the files are sorted."""
    return "test" if row_number % 8 == 0 else train_or_dev(row_number)


def jigsaw_split(comment: str) -> str:
    """By the letters of the English text: the samples overlap, so row numbers would put copies in different splits."""
    return train_dev_or_test(zlib.crc32(re.sub("[^a-z]+", "", comment.lower()).encode()))


def hate_if_clean(offensive: float | None) -> float | None:
    """What "offensive" alone says about hate: a clean post holds none, an offensive one may."""
    return 0.0 if offensive == 0 else None
