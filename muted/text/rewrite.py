"""An edited text that remembers where each of its characters came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Interval = tuple[int, int]


class Edit(NamedTuple):
    """Replace `original[start:end]`. An insertion has `start == end`, a deletion an empty replacement."""

    start: int
    end: int
    replacement: str


class Rewrite:
    """`original` with `edits` applied, and the map between the two texts' half-open offsets."""

    def __init__(self, original: str, edits: Iterable[Edit] = ()) -> None:
        self.original = original
        self.edits = tuple(sorted(edits, key=lambda edit: (edit.start, edit.end)))
        self._before = [(edit.start, edit.end) for edit in self.edits]
        self._after: list[Interval] = []
        parts: list[str] = []
        read = written = 0
        for start, end, replacement in self.edits:
            if not read <= start <= end <= len(original):
                raise ValueError(f"The edit at {start}:{end} overlaps another or lies outside the text.")
            parts += [original[read:start], replacement]
            written += start - read
            self._after.append((written, written + len(replacement)))
            read, written = end, written + len(replacement)
        self.text = "".join([*parts, original[read:]])

    def to_original(self, start: int, end: int) -> Interval:
        """Where `text[start:end]` came from. Any part of a replacement stands for all that it replaced."""
        return _project(start, end, self._after, self._before)

    def from_original(self, start: int, end: int) -> Interval:
        """What became of `original[start:end]`. Text inserted at its edges is left outside."""
        return _project(start, end, self._before, self._after)


def to_original(intervals: list[Interval], steps: Sequence[Rewrite]) -> list[Interval]:
    """Where `intervals` of the last step's text lie in the first step's original."""
    for step in reversed(steps):
        intervals = [step.to_original(*interval) for interval in intervals]
    return intervals


def merged(intervals: Iterable[Interval]) -> list[Interval]:
    """In order, with those that touch or overlap made one."""
    joined: list[Interval] = []
    for start, end in sorted(intervals):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def outside(interval: Interval, holes: Sequence[Interval]) -> list[Interval]:
    """The parts of `interval` that lie in none of `holes`, which are in order and apart."""
    start, end = interval
    parts = []
    for index in range(bisect_right(holes, start, key=lambda hole: hole[1]), len(holes)):
        if holes[index][0] >= end:
            break
        parts.append((start, holes[index][0]))
        start = holes[index][1]
    return [(first, last) for first, last in [*parts, (start, end)] if first < last]


def _project(start: int, end: int, source: Sequence[Interval], image: Sequence[Interval]) -> Interval:
    index = bisect_right(source, start, key=lambda interval: interval[0]) - 1
    if index >= 0:
        beyond = start - source[index][1]
        start = image[index][0] if beyond < 0 else image[index][1] + beyond
    index = bisect_left(source, end, key=lambda interval: interval[0]) - 1
    if index >= 0:
        end = image[index][1] + max(0, end - source[index][1])
    return start, max(start, end)
