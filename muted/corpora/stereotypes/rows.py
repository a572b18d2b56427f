"""The rows of the data set, and its files."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from muted.cache import cache_folder


class Row(NamedTuple):
    post: str
    stereotype: str
    label: str
    kind: str
    group: str | None
    """The group that the stereotype is about, where that is known."""


def default_folder() -> Path:
    return cache_folder("stereotypes") / "data"


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write JSON Lines. A run that is cut short leaves the old file whole."""
    draft = path.with_suffix(".part")
    with draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    draft.replace(path)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]
