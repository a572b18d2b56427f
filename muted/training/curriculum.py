"""Which examples a network reads when it cannot read them all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from muted.training.examples import Example

# A text costs time by its length, and teaches little more for it.
_CHEAP_CHARACTERS = 120


def draw(
    examples: Iterable[Example], shares: Mapping[str, Sequence[float]], effort: float, seed: int
) -> list[list[Example]]:
    """One list a stage, with `shares[source][stage] * effort` of each source. Short texts are likelier.

    No example comes twice before all of its source have come once.
    """
    by_source = defaultdict(list)
    for example in examples:
        by_source[example.source].append(example)
    stages: list[list[Example]] = [[] for _ in next(iter(shares.values()))]
    for source, own_shares in shares.items():
        rng, pool = Random(f"{seed} {source}"), by_source[source]
        counts = [round(share * effort * len(pool)) for share in own_shares]
        pool.sort(key=lambda example: rng.expovariate(1) * max(1, len(example.text) / _CHEAP_CHARACTERS) ** 2)
        chosen = rng.sample(pool[: sum(counts)], min(len(pool), sum(counts)))
        done = 0
        for stage, count in zip(stages, counts, strict=True):
            stage += (chosen[place % len(chosen)] for place in range(done, done + count))
            done += count
    return stages
