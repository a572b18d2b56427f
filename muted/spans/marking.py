"""From word heat to spans, and the text with them hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from muted.spans.reading import Passage, Reading

_JOINS_WORDS = regex.compile(r"[\p{Zs}\p{Cf}'’*-]{0,3}")


@dataclass(frozen=True, slots=True)
class Run:
    """Neighbouring words that passed the span threshold, with the passage that scored the hottest of them."""

    words: slice
    start: int
    end: int
    score: float
    passage: Passage

    @property
    def rows(self) -> slice:
        """The run's words among those of its passage."""
        offset = self.passage.words.start
        return slice(max(0, self.words.start - offset), self.words.stop - offset)


def mark(reading: Reading, passages: Sequence[Passage], span_threshold: float) -> list[Run]:
    """The runs of words at or over the threshold in any of `passages`."""
    text, words = reading.text, reading.words
    hottest: dict[int, tuple[float, Passage]] = {}
    for passage in passages:
        for row in np.flatnonzero(passage.heat >= span_threshold).tolist():
            index, heat = passage.words.start + row, float(passage.heat[row])
            if index not in hottest or heat > hottest[index][0]:
                hottest[index] = (heat, passage)
    groups: list[list[int]] = []
    for index in sorted(hottest):
        follows = groups and groups[-1][-1] == index - 1
        if follows and _JOINS_WORDS.fullmatch(text[words[index - 1].end : words[index].start]):
            groups[-1].append(index)
        else:
            groups.append([index])
    runs = []
    for group in groups:
        start, end = words[group[0]].start, words[group[-1]].end
        score, passage = max((hottest[index] for index in group), key=lambda found: found[0])
        runs.append(Run(slice(group[0], group[-1] + 1), start, end, score, passage))
    return runs


def hide(text: str) -> str:
    return "*" * len(text)


def mask(reading: Reading, passages: Sequence[Passage], runs: Sequence[Run]) -> str:
    """Star out the runs, and the whole of each offensive passage that has none: masking never passes abuse through."""
    if not runs:
        return hide(reading.text)
    characters = list(reading.text)
    marked = np.zeros(len(reading.words), bool)
    for run in runs:
        characters[run.start : run.end] = "*" * (run.end - run.start)
        marked[run.words] = True
    for passage in passages:
        if (words := reading.words[passage.words]) and not marked[passage.words].any():
            start, end = words[0].start, words[-1].end
            characters[start:end] = hide(reading.text[start:end])
    return "".join(characters)
