"""From examples to tensors. A step's batch follows from the seed and the step's number alone, so a run can resume."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from muted.text.encoding import Encoder, Encoding
from muted.training.augment import Augmenter
from muted.training.examples import Example, Mark
from muted.training.hints import fold_of

Arrays = dict[str, np.ndarray]
UNKNOWN = -1.0

_PAD_ID = 1
_SORTED_BATCHES = 64
_PADDED_SHARE = 0.07
_FULL_WINDOW_BYTES = 950
# One more forward pass costs about as much as this share of a full one.
_PART_OVERHEAD = 0.025


class Step(NamedTuple):
    examples: np.ndarray  # [batch]: indices
    padding: np.ndarray  # [batch]: bytes of harmless text to add to each


def plan_steps(examples: Sequence[Example], epochs: float, batch_size: int, seed: int, *, pad: bool) -> list[Step]:
    """Shuffled batches of texts of like length."""
    rng = np.random.default_rng(seed)
    sizes = np.array([len(e.text.encode(errors="replace")) + len(e.second or "") for e in examples])
    steps = []
    for epoch in range(int(np.ceil(epochs))):
        order = rng.permutation(len(examples))[: round(len(examples) * min(1, epochs - epoch))]
        wanted = np.exp(rng.uniform(np.log(15), np.log(1.3 * _FULL_WINDOW_BYTES), len(order)))
        room = np.maximum(0, _FULL_WINDOW_BYTES - sizes[order])
        padding = (np.minimum(wanted, room) * (rng.random(len(order)) < _PADDED_SHARE * pad)).astype(int)
        pools = np.arange(len(order)) // (_SORTED_BATCHES * batch_size)
        by_length = np.lexsort((sizes[order] + padding, pools))
        # Every process needs a share of every step, so a last short batch is filled up from the start.
        batches = np.resize(by_length, (-(-len(order) // batch_size), batch_size))
        steps += [Step(order[batch], padding[batch]) for batch in rng.permutation(batches)]
    return steps


@dataclass(frozen=True)
class Batches:
    """Item `n` is one process's share of step `n`, in parts of at most `tokens` padded tokens."""

    examples: Sequence[Example]
    steps: Sequence[Step]
    encoder: Encoder
    tokens: int
    tagged: bool
    augmenter: Augmenter | None = None
    seed: int = 0
    process: int = 0
    processes: int = 1

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, number: int) -> list[Arrays]:
        indices, paddings = (column[self.process :: self.processes].tolist() for column in self.steps[number])
        rows = [self._row(index, padding, number) for index, padding in zip(indices, paddings, strict=True)]
        rows = sorted((row for row in rows if row.encoding.windows), key=lambda row: -len(row.ids))
        return [_collate(part, self.tagged) for part in self._parts(rows)]

    def _row(self, index: int, padding: int, number: int) -> "_Row":
        example = self.examples[index]
        if self.augmenter:
            edited = self.augmenter(example, Random((self.seed << 64) + (number << 32) + index), padding)
            encoding = self.encoder.encode(edited.text, edited.second)
            # Only the first window is trained on, and padding must not push the post out of it.
            if len(encoding.windows) == 1:
                return _Row(index, fold_of(example.text), edited, encoding)
        return _Row(index, fold_of(example.text), example, self.encoder.encode(example.text, example.second))

    def _parts(self, rows: list["_Row"]) -> Iterator[list["_Row"]]:
        """The rows, which come longest first, are cut wherever that saves much padding."""
        while rows:
            size = min(len(rows), max(1, self.tokens // len(rows[0].ids)))
            while True:
                saved = [(len(rows[0].ids) - len(row.ids)) * (size - cut) for cut, row in enumerate(rows[:size])]
                if max(saved) <= _PART_OVERHEAD * self.tokens:
                    break
                size = saved.index(max(saved))
            yield rows[:size]
            rows = rows[size:]


class _Row(NamedTuple):
    position: int
    fold: int
    example: Example
    encoding: Encoding

    @property
    def ids(self) -> list[int]:
        return self.encoding.windows[0].ids


def _collate(rows: Sequence[_Row], tagged: bool) -> Arrays:
    ids = np.full((len(rows), len(rows[0].ids)), _PAD_ID)
    types = np.zeros_like(ids)
    for place, row in enumerate(rows):
        ids[place, : len(row.ids)], types[place, : len(row.ids)] = row.ids, row.encoding.windows[0].type_ids
    labels = [[UNKNOWN if label is None else label for label in row.example.labels] for row in rows]
    arrays = {"positions": np.array([row.position for row in rows]), "folds": np.array([row.fold for row in rows])}
    arrays |= {"ids": ids, "types": types, "mask": ids != _PAD_ID, "labels": np.array(labels, np.float32)}
    return arrays | (_word_arrays(rows) if tagged else {})


def _word_arrays(rows: Sequence[_Row]) -> Arrays:
    """`pieces` and `offsets` [batch, words, 2], `spans` [batch, words], and one row of `targets` a word in a span."""
    counts = [int(np.searchsorted(row.encoding.word_tokens[:, 0], row.encoding.windows[0].covers.stop)) for row in rows]
    width = max(1, *counts)
    pieces, offsets = np.zeros((2, len(rows), width, 2), np.int32)
    spans = np.full((len(rows), width), UNKNOWN, np.float32)
    linked: dict[tuple[int, int], tuple[float, list[float]]] = {}
    for place, ((*_, example, encoding), count) in enumerate(zip(rows, counts, strict=True)):
        if not count:
            continue
        inside = encoding.windows[0].inside
        pieces[place, :count] = np.minimum(encoding.word_tokens[:count] + inside.start, inside.stop)
        offsets[place, :count] = encoding.words[:count]
        middles = [(start + end - 1) / 2 for start, end in encoding.words[:count]]
        if example.marks is not None:
            spans[place, :count] = _values(middles, example.marks)
        for start, end, harm, target in example.links:
            values = _values(middles, target) + [UNKNOWN] * (width - count)
            for word in _inside(middles, start, end):
                linked[place, word] = (UNKNOWN if harm is None else harm, values)
    return {
        "pieces": pieces,
        "offsets": offsets,
        "spans": spans,
        "linked": np.array(list(linked), np.int64).reshape(-1, 2),
        "harm": np.array([harm for harm, _ in linked.values()], np.float32),
        "targets": np.array([values for _, values in linked.values()], np.float32).reshape(-1, width),
    }


def _inside(middles: list[float], start: int, end: int) -> range:
    return range(bisect_left(middles, start), bisect_right(middles, end - 0.5))


def _values(middles: list[float], marks: Sequence[Mark]) -> list[float]:
    values = [0.0] * len(middles)
    for start, end, value in marks:
        for word in _inside(middles, start, end):
            values[word] = min(1.0, values[word] + value)
    return values
