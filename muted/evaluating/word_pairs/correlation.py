"""Which pairs of words to keep."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import atanh, sqrt, tanh
from statistics import StatisticsError, correlation

from muted.evaluating.word_pairs.saliency import Example

FEWEST_EXAMPLES = 4
LEAST_CORRELATION = 0.5
_NEARLY_ONE = 0.99


@dataclass(frozen=True)
class WordPair:
    post_word: str
    stereotype_word: str
    correlation: float
    labels: Counter[str]
    """The number of examples of each class that hold the pair."""

    @property
    def only_class(self) -> str | None:
        return next(iter(self.labels)) if len(self.labels) == 1 else None

    @property
    def strength(self) -> float:
        """The low end of the correlation's 95% interval. Among four examples, a correlation near 1 is often chance."""
        return tanh(atanh(min(self.correlation, _NEARLY_ONE)) - 1.96 / sqrt(self.labels.total() - 3))


def correlated_pairs(examples: Sequence[Example]) -> list[WordPair]:
    """The pairs in more than three examples whose saliencies have a high Pearson correlation, the strongest first."""
    # A pair is no commoner than its words, and most words are rare.
    in_posts = _common(example.post for example in examples)
    seen: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in examples:
        for words in product(in_posts.intersection(example.post), example.stereotype):
            seen[words].append(example)
    pairs = []
    for (left, right), holders in seen.items():
        if len(holders) >= FEWEST_EXAMPLES and (score := _pearson(left, right, holders)) >= LEAST_CORRELATION:
            pairs.append(WordPair(left, right, score, Counter(example.label for example in holders)))
    return sorted(pairs, key=lambda pair: (-pair.strength, pair.post_word, pair.stereotype_word))


def _common(texts: Iterable[Iterable[str]]) -> set[str]:
    return {
        word for word, count in Counter(word for text in texts for word in text).items() if count >= FEWEST_EXAMPLES
    }


def _pearson(left: str, right: str, examples: list[Example]) -> float:
    try:
        return correlation([each.post[left] for each in examples], [each.stereotype[right] for each in examples])
    except StatisticsError:  # One of the saliencies never varies.
        return 0.0
