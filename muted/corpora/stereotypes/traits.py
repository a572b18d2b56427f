"""What stereotypes claim, apart from whom they claim it of."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from muted.corpora.stereotypes.groups import read_table
from muted.corpora.stereotypes.statements import Statement


@dataclass(frozen=True)
class Trait:
    """An entry of traits.toml, which explains the fields."""

    theme: str
    says: Sequence[str]


TRAITS = [Trait(**fields) for fields in read_table("traits")["trait"]]
CONTEMPT = "contempt"
_WORDINGS = {wording.lower(): trait.says for trait in TRAITS for wording in trait.says}


def reworded(stereotype: Statement, rng: Random) -> Statement:
    return stereotype.saying(rng.choice(_WORDINGS.get(stereotype.predicate, [stereotype.predicate])))
