"""One post of a corpus, with whatever its publishers labelled."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

Offsets = tuple[int, int]

LABELS = ("offensive", "hate", "insult", "threat", "profanity", "sexual", "severe")
SPLITS = ("train", "dev", "test")


class Pair(NamedTuple):
    """An offensive argument and whom it is aimed at, as half-open offsets into the post."""

    argument: Offsets
    target: Offsets | None
    harmful: bool | None


@dataclass(frozen=True, slots=True)
class Record:
    """Labels lie in 0..1 and are positive from 0.5. None means that the corpus says nothing."""

    text: str
    corpus: str
    split: str
    language: str
    offensive: float | None = None
    hate: float | None = None
    spans: tuple[Offsets, ...] | None = None
    pairs: tuple[Pair, ...] | None = None
    translation: str | None = None
    meta: dict[str, Any] = field(default_factory=dict, hash=False)
    _: KW_ONLY
    insult: float | None = None
    threat: float | None = None
    profanity: float | None = None
    sexual: float | None = None
    severe: float | None = None

    @property
    def labels(self) -> tuple[float | None, ...]:
        """In the order of `LABELS`."""
        return self.offensive, self.hate, self.insult, self.threat, self.profanity, self.sexual, self.severe
