"""What the model made of a text, word by word, before any threshold is applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from muted.runtime.base import HARM, LINKS, SPAN, Output
from muted.runtime.checkpoint import sigmoid
from muted.spans.results import Word
from muted.text.encoding import Encoding, Window

METHODS = ("tagger", "attention", "attention-absolute", "saliency")
DIGITS = 4


@dataclass(frozen=True, slots=True)
class Passage:
    """The words of one window."""

    words: slice
    score: float
    heat: np.ndarray  # [words]
    links: np.ndarray  # [words, words]: how strongly the row's word points at the column's as its target
    harm: np.ndarray | None = None  # [words]


@dataclass(frozen=True, slots=True)
class Scope:
    """Which parts of a text the model reads."""

    allow: frozenset[str] = frozenset()
    quotations: bool = True

    @classmethod
    def of(cls, allow: Iterable[str], quotations: bool) -> "Scope":
        return cls(frozenset([allow] if isinstance(allow, str) else allow), bool(quotations))


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    method: str
    score: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    words: tuple[Word, ...] = ()
    passages: tuple[Passage, ...] = field(default=(), repr=False, compare=False)
    error: str | None = None
    legible: bool = True
    scope: Scope = Scope()


def read_passage(
    encoding: Encoding, window: Window, output: Output, score: float, method: str, saliency: np.ndarray | None
) -> Passage:
    first = int(np.searchsorted(encoding.word_tokens[:, 1], window.covers.start, side="right"))
    last = max(first, int(np.searchsorted(encoding.word_tokens[:, 0], window.covers.stop, side="left")))
    bounds = encoding.word_tokens[first:last] + (window.inside.start - window.covers.start)
    positions = np.arange(len(window.ids))
    # [words, tokens]: which tokens are pieces of which word. Special tokens belong to none.
    pieces = (positions >= np.maximum(bounds[:, :1], window.inside.start)) & (
        positions < np.minimum(bounds[:, 1:], window.inside.stop)
    )
    average = pieces / np.maximum(pieces.sum(axis=1, keepdims=True, dtype=np.float32), 1)
    if method == "tagger":
        assert output.tags is not None
        # einsum, because a matrix product would wake BLAS threads that compete with the model's.
        tags = np.einsum("wt,tc->wc", average, output.tags)
        width = (tags.shape[1] - LINKS) // 2
        links = sigmoid(np.einsum("ac,bc->ab", tags[:, LINKS : LINKS + width], tags[:, LINKS + width :]))
        heat = sigmoid(tags[:, SPAN]) * pieces.any(axis=1)
        return Passage(slice(first, last), score, heat, links, sigmoid(tags[:, HARM]))
    assert output.attention is not None
    heat = (pieces * (output.attention[0] if saliency is None else saliency)).max(axis=1)
    if method != "attention-absolute" and heat.any():
        heat = heat / heat.max()
    return Passage(slice(first, last), score, heat, average @ output.attention @ average.T)


def word_heat(encoding: Encoding, passages: Sequence[Passage], method: str) -> tuple[Word, ...]:
    """Each word's heat: the highest that any window gave it."""
    heat = np.zeros(len(encoding.words))
    top = max(passage.score for passage in passages)
    for passage in passages:
        # Some word has the most attention in every window, however clean, so each is weighed by its score.
        weight = 1.0 if method == "tagger" or top <= 0 else max(0.0, passage.score / top)
        heat[passage.words] = np.maximum(heat[passage.words], weight * passage.heat)
    values = heat.round(DIGITS).tolist()
    return tuple(Word(start, end, value) for (start, end), value in zip(encoding.words, values, strict=True))
