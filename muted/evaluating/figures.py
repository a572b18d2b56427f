"""From labels and scores to figures and thresholds. A post is flagged when its score is at or over the threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Labels = Sequence[bool] | np.ndarray
Scores = Sequence[float] | np.ndarray


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Figures:
    """`false_alarms` is the share of clean posts that are flagged. A figure with no posts behind it is None."""

    precision: Estimate | None
    recall: Estimate | None
    false_alarms: Estimate | None


@dataclass(frozen=True, slots=True)
class Curve:
    """How many offensive and clean posts are flagged at each distinct score, from the highest down."""

    thresholds: np.ndarray
    caught: np.ndarray
    false_alarms: np.ndarray


def figures_at(labels: Labels, scores: Scores, threshold: float) -> Figures:
    offensive, clean = _by_class(labels, scores)
    caught, false_alarms = int((offensive >= threshold).sum()), int((clean >= threshold).sum())
    return Figures(
        _wilson(caught, caught + false_alarms), _wilson(caught, len(offensive)), _wilson(false_alarms, len(clean))
    )


def threshold_for_false_alarms(labels: Labels, scores: Scores, rate: float) -> float | None:
    """The lowest threshold that, with 95% confidence, flags at most `rate` of new clean posts like these.

    None if there are fewer than `fewest_clean_posts(rate)`, or if too many of them have the highest possible score.
    The threshold that merely reaches the rate on these posts would exceed it on new ones about half the time.
    """
    offensive, clean = _by_class(labels, scores)
    count, chance, tolerated = len(clean), 0.0, -1
    for flagged in range(count):
        ways = math.lgamma(count + 1) - math.lgamma(flagged + 1) - math.lgamma(count - flagged + 1)
        chance += math.exp(ways + flagged * math.log(rate) + (count - flagged) * math.log1p(-rate))
        if chance > 1 - CONFIDENCE:
            break
        tolerated = flagged
    if tolerated < 0 or (highest_passed := float(clean[-1 - tolerated])) >= 1:
        return None
    every = np.concatenate([offensive, clean])
    return _short_number(highest_passed, float(every[every > highest_passed].min(initial=1.0)), highest_passed, 3)


def fewest_clean_posts(rate: float) -> int:
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))


def balanced_threshold(labels: Labels, scores: Scores) -> float | None:
    """The threshold with the highest macro-F1, midway between two scores. None unless both classes and scores vary."""
    steps = curve(labels, scores)
    if len(steps.thresholds) < 2 or not (steps.caught[-1] and steps.false_alarms[-1]):
        return None
    caught, false_alarms = steps.caught[:-1], steps.false_alarms[:-1]
    passed = steps.false_alarms[-1] - false_alarms
    mistakes = false_alarms + steps.caught[-1] - caught
    best = int((caught / (2 * caught + mistakes) + passed / (2 * passed + mistakes)).argmax())
    above, below = steps.thresholds[best : best + 2].tolist()
    return _short_number(below, above, (below + above) / 2, 2)


def auc(labels: Labels, scores: Scores) -> Estimate | None:
    """The area under the ROC curve, with DeLong's interval."""
    offensive, clean = _by_class(labels, scores)
    if min(len(offensive), len(clean)) < 2:
        return None
    beats, beaten = _share_below(clean, offensive), _share_below(offensive, clean)
    area = float(beats.mean())
    margin = _Z * math.sqrt(beats.var(ddof=1) / len(beats) + beaten.var(ddof=1) / len(beaten))
    return Estimate(area, max(0.0, area - margin), min(1.0, area + margin))


def curve(labels: Labels, scores: Scores) -> Curve:
    offensive, clean = _by_class(labels, scores)
    thresholds = np.unique(np.concatenate([offensive, clean]))[::-1]
    caught, false_alarms = (len(side) - np.searchsorted(side, thresholds) for side in (offensive, clean))
    return Curve(thresholds, caught, false_alarms)


def _by_class(labels: Labels, scores: Scores) -> tuple[np.ndarray, np.ndarray]:
    """The sorted scores of the offensive posts, and those of the clean ones."""
    truth, values = np.asarray(labels, bool), np.asarray(scores, np.float64)
    if truth.shape != values.shape or np.isnan(values).any():
        raise ValueError("Give one score for each label, and leave out the posts that have none.")
    return np.sort(values[truth]), np.sort(values[~truth])


def _share_below(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")) / (2 * len(ordered))


def _wilson(count: int, total: int) -> Estimate | None:
    if not total:
        return None
    centre = count + _Z**2 / 2
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = ((centre + side * margin) / (total + _Z**2) for side in (-1, 1))
    return Estimate(count / total, max(0.0, low), min(1.0, high))


def _short_number(above: float, at_most: float, near: float, fewest_digits: int) -> float:
    """A number in that range, close to `near`, with few digits: thresholds are read and typed by people."""
    for digits in range(fewest_digits, 13):
        for candidate in (round(near, digits), round(near + 10**-digits, digits)):
            if above < candidate <= at_most:
                return candidate
    return at_most
