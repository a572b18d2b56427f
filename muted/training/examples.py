"""One training example, and files of them."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from muted.text.rewrite import Interval


class Example(NamedTuple):
    """None stands for what is unknown, in `labels` as well as for `spans`."""

    text: str
    source: str
    language: str
    labels: Sequence[float | None]
    spans: Sequence[Interval] | None = None
    pairs: Sequence[tuple[Interval, Interval | None, bool | None]] = ()
    """A span, its target, and whether the two are harmful."""
    second: str | None = None
    """The other text of a pair."""
    rate: float = 1.0
    """How often an epoch reads the example."""


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(encode(example) + "\n" for example in examples)


def read_examples(*paths: Path) -> list[Example]:
    examples: list[Example] = []
    for path in paths:
        with path.open(encoding="utf-8", newline="\n") as file:
            examples += (Example(*_with_tuples(json.loads(line))) for line in file)
    return examples


def _with_tuples(value: Any) -> Any:
    """JSON has only lists, which could not serve as intervals."""
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
