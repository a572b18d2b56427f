"""Posts, prose and word lists that a language model wrote and labelled, and its labels for real Japanese posts.

No person has checked them. docs/data.md describes the files.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from muted.corpora.layouts import open2ch
from muted.corpora.packed import unpacked
from muted.corpora.reading import decode_markup
from muted.corpora.record import LABELS, SPLITS, Offsets, Pair, Record
from muted.errors import MutedError

FOLDER = Path(__file__).parent
_LETTERS = dict(zip("ohitpsv", LABELS, strict=True))
_LINE = re.compile(r"(-|[ohitpsv]+\?{0,2})\t([^\t]*\S[^\t]*)")
_MARK = re.compile(r"\[(?P<span>[\d,]+):([^\]]+)\]|\{(?P<target>[\d,]+):([^}]+)\}")
_BORDERLINE = 0.4


def written() -> Iterator[Record]:
    for split in SPLITS:
        with unpacked(FOLDER / split) as folder:
            for path in sorted(folder.glob("*.tsv")):
                yield from read_posts(path, split)


def written_prose() -> list[tuple[str, str]]:
    """Harmless sentences and lines, as they stand in articles, books and manuals, each with its language."""
    with unpacked(FOLDER / "train") as folder:
        return [(line, path.name.partition(".")[0]) for path in sorted(folder.glob("*.txt")) for line in _lines(path)]


def read_posts(path: Path, split: str) -> Iterator[Record]:
    """The posts of a file named LANGUAGE.BATCH.tsv."""
    language, _, batch = path.stem.partition(".")
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        if not (parts := _LINE.fullmatch(line)):
            raise MutedError(f"Line {number} of {path} should hold `-` or letters of `ohitpsv`, a tab, and a post.")
        labels = _labels(parts[1])
        text, pairs = _unmark(parts[2].strip())
        pairs = pairs if labels["offensive"] else ()
        meta = {"batch": batch, "targets": tuple(sorted({pair.target for pair in pairs if pair.target}))}
        # German spans are to be learnt without labels, so that German TBO measures transfer.
        if language == "de" or (labels["offensive"] and not pairs):
            yield Record(text, "written", split, language, meta=meta | {"targets": ()}, **labels)
        else:
            spans = tuple(dict.fromkeys(pair.argument for pair in pairs))
            yield Record(text, "written", split, language, spans=spans, pairs=pairs, meta=meta, **labels)


def open2ch_labelled() -> Iterator[Record]:
    posts = [row["text"] for row in open2ch("open2ch/ranking.zip")]
    for number, line in enumerate(_lines(FOLDER / "open2ch.labels")):
        place, letters = line.split("\t")
        labels: dict[str, Any] = {"offensive": _BORDERLINE} if letters == "?" else _labels(letters)
        split = "dev" if number % 5 == 1 else "train"
        yield Record(decode_markup(posts[int(place)]), "open2ch-labelled", split, "ja", **labels)


@cache
def written_words(language: str, kind: str) -> list[str]:
    """The words of one kind: "group", "insult", "rude", "name" or "innocent". Empty where none were written."""
    path = FOLDER / "words" / f"{language}.tsv"
    rows = (line.split("\t") for line in _lines(path)) if path.is_file() else ()
    return [word for its_kind, word in rows if its_kind == kind]


def reserved_sentences() -> list[str]:
    """Sentences that the tests try on the shipped models, and that therefore stay out of training."""
    return _lines(FOLDER / "reserved.txt")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def _labels(letters: str) -> dict[str, Any]:
    """After `?`, a kind that is not given is unknown, except hate. After `??`, hate is too."""
    known = (LABELS, ("offensive", "hate"), ("offensive",))[letters.count("?")]
    labels = dict.fromkeys(known, 0.0) | {name: 1.0 for letter, name in _LETTERS.items() if letter in letters}
    return labels | {"offensive": max(value for name, value in labels.items() if name != "sexual")}


def _unmark(marked: str) -> tuple[str, tuple[Pair, ...]]:
    spans: list[tuple[str, Offsets]] = []
    targets: dict[str, Offsets] = {}
    removed = 0
    for mark in _MARK.finditer(marked):
        words = mark[2] or mark[4]
        place = (mark.start() - removed, mark.start() - removed + len(words))
        removed += len(mark[0]) - len(words)
        if mark["span"]:
            spans += [(number, place) for number in mark["span"].split(",")]
        else:
            targets |= dict.fromkeys(mark["target"].split(","), place)
    text = _MARK.sub(lambda mark: mark[2] or mark[4], marked)
    return text, tuple(Pair(place, targets.get(number), None) for number, place in spans)
