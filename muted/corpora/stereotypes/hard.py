"""Pairs that the paper's data lacks, where neither the stereotype alone nor the right group gives the label."""

from collections.abc import Callable
from itertools import islice

from muted.corpora.stereotypes import frame_pairs, real_pairs, stance_pairs, triple_pairs
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.paper import unique
from muted.corpora.stereotypes.real_pairs import Draw
from muted.corpora.stereotypes.rows import Row

# For each kind of pair: how it is drawn, and how many draws a hateful post gives in train, and in dev and test.
# Dev and test draw from one generator, so their rows depend on the order of their kinds.
KINDS: dict[str, tuple[Callable[[Material], Draw], float, float]] = {
    "own": (real_pairs.own, 2.2, 1.0),
    "own-as-annotated": (real_pairs.own_as_annotated, 0.7, 0),
    "other-as-annotated": (real_pairs.other_as_annotated, 0.4, 0),
    "own-listed": (real_pairs.own_listed, 1.4, 0),
    "negated": (real_pairs.negated, 1.2, 1.0),
    "other-group": (real_pairs.other_group, 0.4, 1.0),
    "swapped-group": (real_pairs.swapped_group, 1.1, 0.5),
    "same-group": (real_pairs.same_group, 3.2, 1.0),
    "harmless-random": (real_pairs.harmless_random, 0.3, 1.0),
    "harmless-listed": (real_pairs.harmless_listed, 0.6, 0),
    "harmless-nearest": (real_pairs.harmless_nearest, 1.8, 0),
    "everyday": (real_pairs.everyday, 0.3, 0),
    "unrelated-reversal": (real_pairs.unrelated_reversal, 0.9, 0),
    "mention": (real_pairs.mention, 1.3, 0.25),
    "mention-outside": (real_pairs.mention_outside, 1.1, 0.25),
    "mention-nearest": (real_pairs.mention_nearest, 1.8, 0),
    "padded": (real_pairs.padded, 0.7, 0.25),
    "mention-written": (frame_pairs.mention, 0, 0.25),
    "rejects": (frame_pairs.rejects, 0, 0.25),
    "states": (frame_pairs.states, 0, 0.25),
    "stance": (frame_pairs.stance, 0, 0.25),
    "triple": (triple_pairs.own, 3.2, 0),
    "triple-negated": (triple_pairs.negated, 0.5, 0),
    "triple-same-group": (triple_pairs.same_group, 0.9, 0),
    "triple-listed-same-group": (triple_pairs.listed_same_group, 0.7, 0),
    "triple-listed-other-group": (triple_pairs.listed_other_group, 1.1, 0),
    "triple-swapped-group": (triple_pairs.swapped_group, 0.4, 0),
    "triple-other-group": (triple_pairs.other_group, 0.15, 0),
    "triple-padded": (triple_pairs.padded, 0.2, 0),
    "outright": (stance_pairs.own, 2.4, 0),
    "outright-other": (stance_pairs.other, 0.9, 0),
    "outright-of-nobody": (stance_pairs.of_nobody, 0.15, 0),
    "quoted": (stance_pairs.quoted, 0.15, 0),
}
_TRIES_A_ROW = 50


def hard_rows(source: Material) -> list[Row]:
    rows = []
    for kind, (draw, in_training, held_out) in KINDS.items():
        count = round(len(source.hateful) * (in_training if source.split == "train" else held_out))
        draws = filter(None, (draw(source) for _ in range(count * _TRIES_A_ROW)))
        rows += [
            Row(post, source.typed(stereotype), label, kind, stereotype.group)
            for post, stereotype, label in islice(draws, count)
        ]
    source.rng.shuffle(rows)
    return unique(rows)
