"""What a scan found, in a size that does not grow with the file."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from muted.spans.results import Result
from muted.tables.table import counted

WORST_POSTS = 50
_KEPT_TARGETS = 5_000
_LONGEST_TARGET = 80


@dataclass(frozen=True, slots=True)
class Post:
    row: int
    """Counted from 1, below the header."""
    result: Result
    file: str


@dataclass
class Summary:
    flagged: int = 0
    clean: int = 0
    unscored: Counter[str] = field(default_factory=Counter)
    """Rows by the reason why they were not scored."""
    first_unscored: dict[str, str] = field(default_factory=dict)
    """For each reason, where it first occurs."""
    targets: Counter[str] = field(default_factory=Counter)
    """Flagged posts by target, in lower case. The rarest are dropped when there are many thousands."""
    worst: list[Post] = field(default_factory=list)
    """The flagged posts with the highest scores, worst first, each text once."""
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.flagged + self.clean + self.unscored.total()

    def add(self, result: dict[str, Any], file: str) -> None:
        """Count the next row, given as `Result.to_dict()`."""
        if result["offensive"] is None:
            self.unscored[result["error"]] += 1
            self.first_unscored.setdefault(result["error"], f"row {self.rows:,} of {file}")
        elif not result["offensive"]:
            self.clean += 1
        else:
            self.flagged += 1
            named = (span["target"]["text"] for span in result["spans"] if span["target"])
            self._count_targets(Counter({" ".join(text.lower().split())[:_LONGEST_TARGET]: 1 for text in named}))
            if len(self.worst) < WORST_POSTS or result["score"] > (self.worst[-1].result.score or 0):
                self._rank(Post(self.rows, Result.from_dict(result), file))

    def merge(self, other: "Summary") -> None:
        self.flagged += other.flagged
        self.clean += other.clean
        self.unscored += other.unscored
        self.first_unscored = other.first_unscored | self.first_unscored
        self._count_targets(other.targets)
        for post in other.worst:
            self._rank(post)
        self.notes = list(dict.fromkeys(self.notes + other.notes))

    def lines(self) -> list[str]:
        counts = f"{self.flagged:,} flagged, {self.clean:,} clean, {self.unscored.total():,} not scored"
        reasons = (
            f"Not scored, {counted(count, 'row')} (first: {self.first_unscored[reason]}): {reason}"
            for reason, count in self.unscored.most_common()
        )
        return [f"{counted(self.rows, 'row')}: {counts}.", *reasons, *self.notes]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"worst": [[post.row, post.result.to_dict(), post.file] for post in self.worst]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Summary":
        worst = [Post(row, Result.from_dict(result), file) for row, result, file in stored["worst"]]
        unscored, targets = Counter(stored["unscored"]), Counter(stored["targets"])
        return replace(cls(**stored), unscored=unscored, targets=targets, worst=worst)

    def _count_targets(self, targets: Counter[str]) -> None:
        self.targets.update(targets)
        if len(self.targets) > 2 * _KEPT_TARGETS:
            self.targets = Counter(dict(self.targets.most_common(_KEPT_TARGETS)))

    def _rank(self, post: Post) -> None:
        if all(post.result.text != kept.result.text for kept in self.worst):
            insort(self.worst, post, key=lambda kept: -(kept.result.score or 0))
            del self.worst[WORST_POSTS:]
