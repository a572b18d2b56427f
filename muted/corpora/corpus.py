"""What is known about a corpus before it is read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from muted.corpora.record import Record

Kind = Literal["labelled", "unlabelled", "everyday"]


@dataclass(frozen=True)
class Corpus:
    """An "unlabelled" corpus holds real posts, some abusive. An "everyday" one holds text that is rarely so."""

    read: Callable[[], Iterator[Record]]
    splits: tuple[str, ...]
    languages: str
    credit: str
    licence: str
    kind: Kind = "labelled"
    model_labelled: bool = False
