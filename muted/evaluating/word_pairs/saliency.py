"""Input-times-gradient saliency for the words of a pair."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from tqdm import tqdm

from muted.runtime.torch_runtime import TorchRuntime
from muted.stereotypes.checker import Pair, StereotypeChecker
from muted.stereotypes.windows import PlacedWord, post_words, stereotype_words

_CHUNK = 512


class Example(NamedTuple):
    """Each side maps a word to its saliency."""

    post: dict[str, float]
    stereotype: dict[str, float]
    label: str


def salient_examples(checker: StereotypeChecker, rows: Sequence[Mapping[str, Any]]) -> Iterator[Example]:
    """For the gold labels, with a checker on the torch backend. Posts of several windows are left out."""
    runtime = cast(TorchRuntime, checker.runtime)
    for start in tqdm(range(0, len(rows), _CHUNK), desc="Saliency", unit_scale=_CHUNK, disable=None):
        prepared = (
            (checker.prepare(row["post"], row["stereotype"], language="en"), row["label"])
            for row in rows[start : start + _CHUNK]
        )
        pairs = [(pair, label) for pair, label in prepared if isinstance(pair, Pair) and len(pair.post.windows) == 1]
        windows = [pair.post.windows[0] for pair, _ in pairs]
        scores = runtime.saliency(windows, [checker.columns[label] for _, label in pairs])
        for (pair, label), window, tokens in zip(pairs, windows, scores, strict=True):
            yield Example(
                _by_word(pair.post.text, post_words(pair.post, window), tokens),
                _by_word(pair.stereotype.text, stereotype_words(pair.stereotype, window), tokens),
                label,
            )


def _by_word(text: str, words: list[PlacedWord], tokens: np.ndarray) -> dict[str, float]:
    """Relative to the side's mean: an example's overall gradient size would otherwise correlate every pair."""
    scores: dict[str, float] = defaultdict(float)
    for word in words:
        key = text[word.start : word.end].lower()
        scores[key] = max(scores[key], float(tokens[word.tokens].max()))
    total = sum(scores.values()) or 1.0
    return {word: score * len(scores) / total for word, score in scores.items()}
