"""Each model's curves, as SVG that needs no script."""

from collections.abc import Callable, Sequence

import numpy as np

from muted.evaluating.evaluation import Evaluation
from muted.evaluating.figures import Curve
from muted.render.html import escape

# Colours that readers with colour blindness tell apart, and a dash pattern each for those who print the page.
_STROKES = (("#0072b2", "none"), ("#d55e00", "6 3"), ("#009e73", "2 3"), ("#cc79a7", "9 3 2 3"), ("#e69f00", "12 4"))
_SIZE, _MOST_POINTS = 200, 400
_AXES: dict[str, Callable[[Curve], np.ndarray]] = {
    "Recall": lambda curve: curve.caught / max(1, curve.caught[-1]),
    "False alarms": lambda curve: curve.false_alarms / max(1, curve.false_alarms[-1]),
    "Precision": lambda curve: curve.caught / (curve.caught + curve.false_alarms),
    "Threshold": lambda curve: curve.thresholds.clip(0, 1),
}
_CHARTS = (("False alarms", "Recall"), ("Recall", "Precision"), ("Threshold", "Recall"), ("Threshold", "False alarms"))


def charts(evaluations: Sequence[Evaluation]) -> str:
    key = "".join(
        f'<span><svg width="36" height="10" aria-hidden="true"><path d="M0 5h36" {_stroke(number)}/></svg> '
        f"<bdi>{escape(evaluation.model)}</bdi></span>"
        for number, evaluation in enumerate(evaluations)
    )
    drawn = "".join(_chart(evaluations, across, up) for across, up in _CHARTS)
    key += "<span>A dot marks the threshold in use.</span>"
    return f'<div class="mu-legend">{key}</div><div class="charts">{drawn}</div>'


def _chart(evaluations: Sequence[Evaluation], across: str, up: str) -> str:
    parts = [
        f'<text x="{_SIZE / 2}" y="{_SIZE + 34}" text-anchor="middle">{across}</text>',
        f'<text transform="translate(-34 {_SIZE / 2}) rotate(-90)" text-anchor="middle">{up}</text>',
    ]
    for tick in np.linspace(0, 1, 6).tolist():
        x, y = round(_SIZE * tick), round(_SIZE * (1 - tick))
        parts += [
            f'<path class="grid" d="M{x} 0v{_SIZE}M0 {y}h{_SIZE}"/>',
            f'<text x="{x}" y="{_SIZE + 16}" text-anchor="middle">{tick:.1f}</text>',
            f'<text x="-6" y="{y + 4}" text-anchor="end">{tick:.1f}</text>',
        ]
    for number, evaluation in enumerate(evaluations):
        curve = evaluation.curve
        points = _SIZE * np.stack([_AXES[across](curve), 1 - _AXES[up](curve)], axis=1)
        drawn = points[np.unique(np.linspace(0, len(points) - 1, _MOST_POINTS).round().astype(int))]
        parts.append(f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in drawn)}" {_stroke(number)}/>')
        threshold = evaluation.settings[0].threshold or 0.0
        for x, y in points[curve.thresholds >= threshold][-1:]:
            x = _SIZE * threshold if across == "Threshold" else x
            parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{_STROKES[number % len(_STROKES)][0]}"/>')
    box = f"-48 -10 {_SIZE + 62} {_SIZE + 52}"
    return f'<svg viewBox="{box}" role="img" aria-label="{up} against {across.lower()}">{"".join(parts)}</svg>'


def _stroke(number: int) -> str:
    colour, dashes = _STROKES[number % len(_STROKES)]
    return f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
