"""Cutting a text into the passages that a detector scores one by one, since an insult drowns in a longer text."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from muted.text.encoding import Encoding
from muted.text.sentences import sentence_starts

_SHORT_POST_SENTENCES = 3
# All in tokens.
_LONGEST_SENTENCE, _LONGEST_PIECE = 80, 32
_LONGEST_FRAGMENT, _LONGEST_RUN_OF_FRAGMENTS = 3, 24
_PAUSES = frozenset(",;:、，；،؛")


class Layout(NamedTuple):
    """All are token indices. `edges` begins with 0 and ends with the number of tokens."""

    edges: list[int]
    sentences: list[int]
    """Where sentences begin. An edge that is not among them cuts a sentence in two."""


def lay_out(encoding: Encoding, short_post: int, room: int) -> Layout:
    """A post of a few sentences and up to `short_post` tokens is one passage. None has more than `room` tokens."""
    count = len(encoding.ids)
    starts = np.searchsorted(encoding.token_bounds[:, 1], sentence_starts(encoding.seen)[1:], side="right").tolist()
    sentences = list(_without_fragments(sorted({0, *starts, count}), encoding))
    if count <= min(short_post, room) and len(sentences) <= _SHORT_POST_SENTENCES:
        return Layout([0, count], sentences)
    edges = [edge for start, end in pairwise([*sentences, count]) for edge in _pieces(encoding, start, end, room)]
    return Layout([*edges, count], sentences)


def short_posts(edges: Sequence[int], is_prose: Sequence[bool], short_post: int) -> Iterator[slice]:
    """The runs of passages that stand amid prose and that, alone, would have been one passage."""
    first = 0
    for prose, run in groupby(is_prose):
        stop = first + len(list(run))
        if not prose and 1 < stop - first <= _SHORT_POST_SENTENCES and edges[stop] - edges[first] <= short_post:
            yield slice(first, stop)
        first = stop


def follows_a_pause(encoding: Encoding, token: int) -> bool:
    return encoding.seen[encoding.token_bounds[token - 1, 1] - 1] in _PAUSES


def _without_fragments(edges: list[int], encoding: Encoding) -> Iterator[int]:
    """`I. will. end. you.` is one sentence, and bare punctuation is none."""
    words_before = np.searchsorted(encoding.word_tokens[:, 0], edges).tolist()
    yield (first := 0)
    for index in range(1, len(edges) - 1):
        before, start, end = edges[index - 1 : index + 2]
        fragments = max(start - before, end - start) <= _LONGEST_FRAGMENT and end - first <= _LONGEST_RUN_OF_FRAGMENTS
        if words_before[index + 1] > words_before[index] > 0 and not fragments:
            yield (first := start)


def _pieces(encoding: Encoding, start: int, end: int, room: int) -> Iterator[int]:
    """Where the passages of one sentence begin: a run-on one is cut at a pause, or else between words."""
    yield start
    if end - start <= min(_LONGEST_SENTENCE, room):
        return
    longest, firsts = min(_LONGEST_PIECE, room), encoding.word_tokens[:, 0]
    while end - start > longest:
        latest = start + min(longest, (end - start + longest // 2) // 2)
        words = firsts[slice(*np.searchsorted(firsts, [(start + latest) // 2, latest], side="right"))].tolist()
        pauses = [token for token in words if follows_a_pause(encoding, token)]
        yield (start := (pauses or words or [latest])[-1])
