"""Posts that imply a stereotype, share its words harmlessly, or reject it.

A language model wrote and labelled them, and no person has checked them. docs/stereotypes.md describes the files.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from muted.corpora.packed import unpacked
from muted.errors import MutedError
from muted.stereotypes.results import CONTRADICTION, ENTAILMENT, NEUTRAL

FOLDER = Path(__file__).parent
_LABELS = {"+": ENTAILMENT, "=": NEUTRAL, "-": CONTRADICTION}
_HEADING = re.compile(r"## ([^|\t]*\S) \| ([^|\t]*\S)")
_POST = re.compile(r"([+=-])\t([^\t]*\S)")


class WrittenPost(NamedTuple):
    text: str
    group: str
    """The group's name in words, which groups.toml may lack."""
    stereotype: str
    label: str


def written_posts(split: str) -> list[WrittenPost]:
    with unpacked(FOLDER / split) as folder:
        return [post for path in sorted(folder.glob("*.tsv")) for post in read_triples(path)]


def held_out_stereotypes() -> set[str]:
    """Those that only dev and test have posts for. No training pair asks about them."""
    train, dev, test = ({post.stereotype for post in written_posts(split)} for split in ("train", "dev", "test"))
    return (dev | test) - train


def read_triples(path: Path) -> Iterator[WrittenPost]:
    heading = None
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if match := _HEADING.fullmatch(line):
            heading = match
        elif heading and (match := _POST.fullmatch(line)):
            yield WrittenPost(match[2], heading[1], heading[2], _LABELS[match[1]])
        elif line:
            raise MutedError(
                f"Line {number} of {path} should be `## GROUP | STEREOTYPE` or, "
                "below one, `+`, `=` or `-`, a tab, and a post."
            )
