"""The fields that a scan adds to a row."""

from dataclasses import dataclass
from typing import Any

RESULT_KEY = "muted"
"""`Result.to_dict()`: of several text columns, that of the one that decides."""
COLUMN_KEY = "muted_column"
BY_COLUMN_KEY = "muted_by_column"
FLAGGED_KEY = "muted_flagged"

Outcome = dict[str, Any]


@dataclass(frozen=True, slots=True)
class OutcomeColumns:
    """What every outcome of one scan has, for the formats that declare their columns."""

    labels: tuple[str, ...]
    text_columns: tuple[str, ...] = ()
    """Empty unless several are scanned."""
    flagged: bool = False
    """Whether something else than `offensive` says which rows are flagged."""
    decision: bool = False


def verdict_of(outcome: Outcome) -> bool | None:
    """Whether the row is flagged. None if it was not scored."""
    return outcome.get(FLAGGED_KEY, outcome[RESULT_KEY]["offensive"])
