"""A detector's figures against the floors that it has to reach and the aims beyond them."""

from dataclasses import dataclass
from typing import NamedTuple

from eval.models import is_fast
from eval.results_io import table

NOT_MEASURED = "not measured"


class Limits(NamedTuple):
    floor: float | None = None
    aim: float | None = None
    fast_floor: float | None = None

    def of(self, model: str) -> tuple[float | None, float | None]:
        """The floor and the aim. The fast detector has floors of its own, and no aims."""
        return (self.fast_floor, None) if is_fast(model) else (self.floor, self.aim)


@dataclass(frozen=True)
class Goal:
    name: str
    posts: int | None
    measured: float | None
    floor: float | None
    aim: float | None
    # A share of mistakes, which has to stay under its limits.
    error_rate: bool = False
    percentage: bool = False
    model_labelled: bool = False
    why_absent: str = NOT_MEASURED

    def reaches(self, limit: float) -> bool:
        if self.measured is None:
            return False
        return self.measured < limit if self.error_rate else self.measured >= limit

    @property
    def missed(self) -> bool:
        return self.measured is not None and self.floor is not None and not self.reaches(self.floor)

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return self.why_absent
        if self.missed:
            return "**floor missed**"
        if self.aim is None:
            return "–" if self.floor is None else "floor reached"
        if self.reaches(self.aim):
            return "aim reached"
        return "aim missed" if self.floor is None else "floor reached, aim missed"

    @property
    def shown(self) -> str:
        if self.measured is None or self.error_rate or self.percentage:
            return percent(self.measured)
        return f"{self.measured:.3f}"

    def limit(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.error_rate or self.percentage:
            return f"{'under ' * self.error_rate}{100 * value:g}%"
        return f"{value:.3f}".removesuffix("0")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def goal_tables(goals: list[Goal]) -> str:
    """The figures on public data, and apart from them those on model-labelled posts."""
    public, written = ([goal for goal in goals if goal.model_labelled == kind] for kind in (False, True))
    parts = [_table(public)] if public else []
    if written:
        parts += ["On model-labelled posts, which no person has checked:", _table(written)]
    return "\n\n".join(parts)


def misses(goals: list[Goal]) -> str:
    """Every missed floor by name. One without a figure never counts as reached."""
    missed = [f"{goal.name} ({goal.shown}; floor: {goal.limit(goal.floor)})" for goal in goals if goal.missed]
    absent = sum(goal.measured is None and goal.floor is not None for goal in goals)
    if missed:
        outcome = f"**Floors missed:** {'; '.join(missed)}."
    else:
        outcome = "No measured figure misses its floor." if absent else "Every floor is reached."
    return f"{outcome} Floors without a figure: {absent}." if absent else outcome


def _table(goals: list[Goal]) -> str:
    rows = ([g.name, g.posts, g.shown, g.limit(g.floor), g.limit(g.aim), g.verdict] for g in goals)
    return table(["Figure", "Posts", "Measured", "Floor", "Aim", "Outcome"], rows)
