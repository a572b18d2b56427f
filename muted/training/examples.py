"""One training example, and files of them."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

Mark = tuple[int, int, float]
"""Offsets, and the probability that the words there have some property. Overlapping marks add up."""

Link = tuple[int, int, float | None, Sequence[Mark]]
"""The offsets of an offensive span, the probability that it is harmful, and the words of its target."""


class Example(NamedTuple):
    """None stands for what is unknown, in `labels` as well as for `marks`."""

    text: str
    source: str
    language: str
    labels: Sequence[float | None] = (None, None)
    marks: Sequence[Mark] | None = None
    links: Sequence[Link] = ()
    second: str | None = None
    """The other text of a pair."""
    twin: str | None = None
    """A text that means the same, such as a translation."""


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    """A run that is cut short leaves no file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(encode(example) + "\n" for example in examples)
    draft.replace(path)


def read_examples(*paths: Path) -> list[Example]:
    examples: list[Example] = []
    for path in paths:
        with path.open(encoding="utf-8", newline="\n") as file:
            examples += (Example(*json.loads(line)) for line in file)
    return examples
