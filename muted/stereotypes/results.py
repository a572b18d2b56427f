"""What the checker returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

ENTAILMENT, NEUTRAL, CONTRADICTION = LABELS = ("entailment", "neutral", "contradiction")


@dataclass(frozen=True, slots=True)
class WeightedWord:
    """A word that drove a verdict. Offsets are half-open; `weight` is 1 for the strongest word of its side."""

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether `post` implies `stereotype`. A pair that was not scored has no label, and `error` says why."""

    post: str
    stereotype: str
    label: str | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    post_words: tuple[WeightedWord, ...] = ()
    stereotype_words: tuple[WeightedWord, ...] = ()
    error: str | None = None
    doubtful: bool = False
    """The post may imply the stereotype, but that is not likely enough to say so."""

    def to_dict(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


@dataclass(frozen=True, slots=True)
class Suggestions(Sequence[Verdict]):
    """The verdicts on the stereotypes that `post` implies, the likeliest first. With an `error`, it was not read."""

    post: str
    verdicts: tuple[Verdict, ...] = ()
    error: str | None = None
    doubtful: tuple[Verdict, ...] = ()
    """The verdicts on those that it may imply."""

    def __len__(self) -> int:
        return len(self.verdicts)

    def __getitem__(self, index: Any) -> Any:
        return self.verdicts[index]

    def to_dict(self) -> dict[str, Any]:
        """`suggestions` is null for a post that was not read, and empty for one that implies none."""
        found = None if self.error else _listed(self.verdicts)
        return {"post": self.post, "suggestions": found, "doubtful": _listed(self.doubtful), "error": self.error}


def _listed(verdicts: Sequence[Verdict]) -> list[dict[str, Any]]:
    return [{"stereotype": each.stereotype, "probability": each.probabilities[ENTAILMENT]} for each in verdicts]
