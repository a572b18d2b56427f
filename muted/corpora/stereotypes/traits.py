"""What stereotypes claim, apart from whom they claim it of."""

from collections.abc import Sequence
from dataclasses import dataclass

from muted.corpora.stereotypes.groups import read_table


@dataclass(frozen=True)
class Trait:
    """An entry of traits.toml, which explains the fields."""

    theme: str
    says: Sequence[str]


TRAITS = [Trait(**fields) for fields in read_table("traits")["trait"]]
CONTEMPT = "contempt"
