"""A corpus that is declared, not programmed: which files, which column is the text, and how labels are read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import cycle
from typing import Any

from muted.corpora.corpus import Corpus, Kind
from muted.corpora.download import sources
from muted.corpora.reading import csv_rows, decode_markup, hate_if_clean, readable_text
from muted.corpora.record import SPLITS, Record

Row = dict[str, Any]
Labels = Mapping[str, Any]

# The rows of a file are dealt to these splits in turn.
TRAIN, DEV, TEST = ("train",), ("dev",), ("test",)
TRAIN_OR_DEV = ("train", "dev", *TRAIN * 6)
ANY_SPLIT = ("test", "dev", *TRAIN * 6)


def comma_separated(file: str) -> list[Row]:
    return csv_rows(readable_text(file))


def tab_separated(file: str) -> list[Row]:
    return csv_rows(readable_text(file), delimiter="\t")


@dataclass(frozen=True)
class Table:
    """Empty posts and exact repeats are dropped. The first copy counts, so held-out files are listed first."""

    name: str
    languages: str
    credit: str
    licence: str
    files: Mapping[str, tuple[str, ...]]
    """The splits of each file in the corpus's folder, by name or wildcard."""
    text: str = "text"
    labels: Callable[[Row], Labels | None] = lambda row: {}
    """Numbers, truth values or digits by label name, or None for a row to leave out."""
    rows: Callable[[str], Iterable[Row]] = comma_separated
    language_of: Callable[[Row], str] | None = None
    split_of: Callable[[Row], str] | None = None
    kind: Kind = "labelled"

    def corpus(self) -> Corpus:
        splits = tuple(split for split in SPLITS if any(split in dealt for dealt in self.files.values()))
        return Corpus(self.read, splits, self.languages, self.credit, self.licence, self.kind)

    def read(self) -> Iterator[Record]:
        seen = set()
        for row, split in self._dealt_rows():
            text = decode_markup(row[self.text] or "")
            if not text or text in seen or (given := self.labels(row)) is None:
                continue
            seen.add(text)
            labels: dict[str, Any] = {name: float(value) for name, value in given.items() if value is not None}
            labels.setdefault("hate", hate_if_clean(labels.get("offensive")))
            language = self.language_of(row) if self.language_of else self.languages
            yield Record(text, self.name, self.split_of(row) if self.split_of else split, language, **labels)

    def _dealt_rows(self) -> Iterator[tuple[Row, str]]:
        for pattern, splits in self.files.items():
            for file in sorted(file for file in sources() if fnmatchcase(file, f"{self.name}/{pattern}")):
                yield from zip(self.rows(file), cycle(splits))
