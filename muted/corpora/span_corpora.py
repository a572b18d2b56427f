"""Readers for the corpora that mark spans: Toxic Spans, and TBO in English and German."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, product
from statistics import fmean
from typing import Any

from muted.corpora.download import fetch
from muted.corpora.reading import file_lines, file_rows, sheet_rows, train_dev_or_test
from muted.corpora.record import Offsets, Pair, Record

_APOSTROPHES = "['‘’`´]"
_SPAN_TYPES = {"insult": "Insu", "threat": "Threat", "profanity": "Prof", "hate": "Identity"}
_HANDLE = re.compile(r"(?<!\w)@\w+")


def tsd() -> Iterator[Record]:
    for split, file in (("train", "train"), ("dev", "trial"), ("test", "test")):
        for row in file_rows(f"tsd/tsd_{file}.csv"):
            yield Record(row["text"], "tsd", split, "en", offensive=1.0, spans=runs(json.loads(row["spans"])))


def tsd_typed() -> Iterator[Record]:
    """The raw annotations of Toxic Spans, whose dev and test posts keep their split.

    `offensive` is the share of raters who found the post toxic. A kind is the share, of those who marked a span, who
    marked one of that type; it is unknown where they were a minority. Spans are left to `tsd`: a majority of these
    raw ones often cuts a word short.
    """
    splits = {tuple(post.text.split()): post.split for post in tsd() if post.split != "train"}
    raters, types = defaultdict(list), defaultdict(list)
    for row in file_rows("tsd-typed/annotations.csv"):
        raters[row["comment_id"]].append(row)
    for row in file_rows("tsd-typed/spans.csv"):
        if row["start"] and row["end"]:
            types[row["annotation"]].append(row["type"])
    for row in file_rows("tsd-typed/comments.csv"):
        if own := raters[row["comment_id"]]:
            text, marked = row["comment_text"], [types[rater["annotation"]] for rater in own]
            offensive = fmean(rater["not toxic"] != "True" for rater in own)
            split = splits.get(tuple(text.split()), "train")
            kinds = _span_types(marked) if offensive >= 0.5 else {}
            yield Record(text, "tsd-typed", split, "en", offensive, **kinds)


def tbo() -> Iterator[Record]:
    header, *rows = sheet_rows(fetch("tbo/TBO_4k_train.xlsx"))
    for number, cells in enumerate(row for row in rows if any(row)):
        row = {str(column): "" if cell is None else str(cell) for column, cell in zip(header, cells, strict=True)}
        yield paired_record(row["text"], row, "tbo", train_dev_or_test(number), "en")


def german_tbo() -> Iterator[Record]:
    tweets = file_lines("germeval2018/germeval2018.training.txt")
    for line, row in german_tbo_rows().items():
        yield paired_record(_number_handles(tweets[line].split("\t")[0]), row, "german-tbo", "test", "de")


def german_tbo_rows() -> dict[int, dict[str, str]]:
    """Labels by line of GermEval's training file. Of a tweet that was labelled twice, the first row counts."""
    rows: dict[int, dict[str, str]] = {}
    for row in file_rows("german-tbo/german_tbo_anonymized.csv"):
        rows.setdefault(int(row["orig_pos"]), row)
    return rows


def runs(characters: Iterable[int]) -> tuple[Offsets, ...]:
    """Character positions as half-open spans."""
    groups = groupby(enumerate(sorted(set(characters))), key=lambda item: item[1] - item[0])
    positions = ([position for _, position in group] for _, group in groups)
    return tuple((run[0], run[-1] + 1) for run in positions)


def paired_record(text: str, row: dict[str, str], corpus: str, split: str, language: str) -> Record:
    """Turn TBO's strings into offsets.

    `spans` holds every argument found and `meta["targets"]` every target found. A pair is kept only if all its strings
    were found, so a null target always means that the tweet names none. `meta` counts the strings and the misses.
    """
    arguments: set[Offsets] = set()
    targets: set[Offsets] = set()
    pairs = []
    strings = unmatched = 0
    for argument_string, target_string, harmful in _labelled_pairs(row):
        argument, target = _closest(occurrences(text, argument_string), occurrences(text, target_string), arguments)
        named = bool(argument_string) + bool(target_string)
        missing = named - bool(argument) - bool(target)
        strings += named
        unmatched += missing
        if target:
            targets.add(target)
        if argument:
            arguments.add(argument)
            if not missing:
                pairs.append(Pair(argument, target, harmful))
    meta = {"targets": tuple(sorted(targets)), "strings": strings, "unmatched": unmatched}
    return Record(text, corpus, split, language, 1.0, spans=tuple(sorted(arguments)), pairs=tuple(pairs), meta=meta)


def occurrences(text: str, string: str) -> list[Offsets]:
    """The best matches of `string`: whole words as typed, else in any case and apostrophe style, else within a word."""
    if not string:
        return []
    exact = re.escape(string)
    loose = f"(?i:{re.sub(_APOSTROPHES, _APOSTROPHES, exact)})"
    for pattern in (rf"(?<!\w){exact}(?!\w)", rf"(?<!\w){loose}(?!\w)", loose):
        if found := [match.span() for match in re.finditer(pattern, text)]:
            return found
    return []


def _span_types(marked: list[list[str]]) -> dict[str, Any]:
    raters = [types for types in marked if types]
    return {
        label: fmean(any(kind.startswith(prefix) for kind in types) for types in raters) if raters else None
        for label, prefix in _SPAN_TYPES.items()
    }


def _labelled_pairs(row: dict[str, str]) -> Iterator[tuple[str, str, bool | None]]:
    for number in range(1, 7):
        argument, target, harmful = (
            row.get(f"T{number} {part}", "").strip() for part in ("Argument", "Target", "Harmful")
        )
        argument, target = ("" if string == "NULL" else string for string in (argument, target))
        if argument or target:
            yield argument, target, harmful.upper() == "YES" if harmful else None


def _closest(
    arguments: list[Offsets], targets: list[Offsets], taken: set[Offsets]
) -> tuple[Offsets | None, Offsets | None]:
    """TBO does not say which occurrence is meant: take an argument that no earlier pair took, nearest its target."""

    def cost(choice: tuple[Offsets | None, Offsets | None]) -> tuple[bool, int]:
        argument, target = choice
        return argument in taken, abs(argument[0] - target[0]) if argument and target else 0

    absent: Sequence[Offsets | None] = [None]
    return min(product(arguments or absent, targets or absent), key=cost)


def _number_handles(tweet: str) -> str:
    numbers = count()
    return _HANDLE.sub(lambda _: f"@USER{next(numbers)}", tweet)
