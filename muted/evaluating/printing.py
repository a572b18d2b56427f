"""Evaluations in words and rows, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence

from muted.evaluating.evaluation import Evaluation, Setting
from muted.evaluating.figures import Estimate
from muted.render.terminal import plain

HEADER = ("Setting", "Threshold", "Precision", "Recall", "False alarms")
KEY = (
    "Brackets hold 95% intervals. False alarms are the share of clean posts that are flagged. "
    "Figures at a threshold chosen on these same posts are a little optimistic."
)


def summary(evaluation: Evaluation) -> str:
    sentences = [f"Scored {evaluation.offensive:,} offensive and {evaluation.clean:,} clean posts."]
    if evaluation.unread_offensive or evaluation.unread_clean:
        unread = f"{evaluation.unread_offensive:,} offensive and {evaluation.unread_clean:,} clean"
        sentences.append(f"Not read, and so at no threshold: {unread}.")
    if area := evaluation.auc:
        sentences.append(f"AUC {area.value:.3f} ({area.low:.3f}-{area.high:.3f}).")
    return " ".join(sentences)


def cells(setting: Setting) -> list[str]:
    """All but the name: the threshold and the figures, or the one note that says why there are none."""
    if (found := setting.figures) is None:
        return [setting.note or ""]
    threshold = "-" if setting.threshold is None else str(setting.threshold)
    return [threshold, *map(_share, (found.precision, found.recall, found.false_alarms))]


def lines(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    for evaluation in evaluations:
        rows = [list(HEADER), *([setting.name, *cells(setting)] for setting in evaluation.settings)]
        widths = [max(len(row[column]) for row in rows if row[column + 1 :]) for column in range(len(HEADER) - 1)]
        yield from (plain(evaluation.model), f"  {summary(evaluation)}")
        yield from (f"  {'  '.join([*map(str.ljust, row[:-1], widths), row[-1]])}" for row in rows)
        yield ""
    yield KEY


def _share(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f}-{100 * estimate.high:.1f})" if estimate else "-"
