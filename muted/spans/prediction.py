"""What the model made of a text, before any threshold is applied."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from muted.checkpoint.loading import sigmoid
from muted.runtime.base import HARM, LINKS, SPAN, Output
from muted.text.encoding import Encoding, Window
from muted.text.rewrite import Interval

METHODS = ("tagger", "attention", "attention-absolute", "saliency")
DIGITS = 4


@dataclass(frozen=True, slots=True)
class Scope:
    """Which parts of a text the model reads."""

    allow: frozenset[str] = frozenset()
    quotations: bool = True

    @classmethod
    def of(cls, allow: Iterable[str], quotations: bool) -> "Scope":
        return cls(frozenset([allow] if isinstance(allow, str) else allow), bool(quotations))


@dataclass(frozen=True, slots=True)
class View:
    """One forward pass, word by word."""

    window: Window
    words: slice
    heat: np.ndarray  # [words]
    links: np.ndarray  # [words, words]: how strongly the row's word points at the column's as its target
    harm: np.ndarray | None = None  # [words]

    def rows(self, words: slice) -> slice:
        """Where the text's `words` lie among the view's."""
        return slice(max(0, words.start - self.words.start), min(words.stop, self.words.stop) - self.words.start)


@dataclass(frozen=True, slots=True)
class PassagePrediction:
    """`view` gives its words their heat. `context` is a pass that also held the end of the passage before."""

    tokens: slice
    scores: np.ndarray  # [labels], whatever the length of the text
    view: View
    context: View | None = None
    straddles: bool = False  # whether its offence lies across the cut in a sentence with which it begins

    def widest_view(self, words: slice) -> View:
        context = self.context
        holds = context and context.words.start <= words.start and words.stop <= context.words.stop
        return context if context and holds else self.view


@dataclass(frozen=True, slots=True)
class Body:
    """The part of a text that the model read, and what was left out of it."""

    encoding: Encoding
    sentences: list[int]  # the token at which each begins
    passages: list[PassagePrediction]
    skipped: list[Interval]  # markup, quotations and allowed words
    allowed: list[Interval]
    outshone: list[tuple[slice, float]] = field(default_factory=list)
    """Of an offensive short post, the tokens of each sentence in which no word stands out, and its score alone."""


@dataclass(frozen=True, slots=True)
class Prediction:
    """It has no `body` if the text could not be scored, or held allowed words only."""

    text: str
    method: str
    scope: Scope
    score: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    error: str | None = None
    body: Body | None = field(default=None, repr=False, compare=False)


def read_view(encoding: Encoding, window: Window, output: Output, method: str, saliency: np.ndarray | None) -> View:
    words = encoding.words_in(window.covers)
    bounds = encoding.word_tokens[words] + (window.inside.start - window.covers.start)
    positions = np.arange(len(window.ids))
    # [words, tokens]: which tokens are pieces of which word. Special tokens belong to none.
    pieces = (positions >= np.maximum(bounds[:, :1], window.inside.start)) & (
        positions < np.minimum(bounds[:, 1:], window.inside.stop)
    )
    lengths = pieces.sum(axis=1, keepdims=True, dtype=np.float32)
    average = pieces / np.maximum(lengths, 1)
    if method == "tagger":
        assert output.tags is not None
        # einsum, because a matrix product would wake BLAS threads that compete with the model's.
        tags = np.einsum("wt,tc->wc", average, output.tags)
        width = (tags.shape[1] - LINKS) // 2
        links = np.einsum("ac,bc->ab", tags[:, LINKS : LINKS + width], tags[:, LINKS + width :])
        heads = sigmoid(tags[:, :LINKS])
        return View(window, words, heads[:, SPAN] * (lengths[:, 0] > 0), links, heads[:, HARM])
    assert output.attention is not None
    heat = (pieces * (output.attention[0] if saliency is None else saliency)).max(axis=1)
    if method != "attention-absolute" and heat.any():
        heat = heat / heat.max()
    return View(window, words, heat, average @ output.attention @ average.T)
