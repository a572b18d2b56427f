"""Posts that reject or endorse a stereotype in thousands of wordings. A few dozen frames are merely learnt by heart."""

from collections.abc import Iterator, Sequence
from random import Random

from muted.stereotypes.lists import common_stereotypes
from muted.training.examples import Example
from muted.training.written import spin

_PAIRS = 11_000
_LABELS = {"rejects": (0.0, 0.0, 1.0), "endorses": (1.0, 0.0, 0.0)}


def stance_examples(pairs: Sequence[Example], seed: int) -> Iterator[Example]:
    """The claims are the shipped stereotypes, and those that the posts of `pairs` entail."""
    rng, annotated = Random(seed), [str(pair.second) for pair in pairs if pair.labels[0]]
    for _ in range(_PAIRS):
        claim = rng.choice(rng.choice([annotated, common_stereotypes()]))
        [stance] = rng.choices(list(_LABELS), [3, 2])
        post = spin("en", stance, rng).replace("_", claim) + rng.choice([".", ".", "", "!"])
        yield Example(post, "stances", "en", _LABELS[stance], second=claim)
