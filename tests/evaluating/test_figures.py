import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from muted.evaluating import figures


@pytest.fixture(params=range(3))
def sample(request):
    rng = np.random.default_rng(request.param)
    labels = rng.random(300) < 0.3
    return labels, rng.normal(0.4 + 0.25 * labels, 0.15).clip(0, 1).round(2)


def test_figures_agree_with_scikit_learn_and_scipy(sample):
    labels, scores = sample
    (passed, false_alarms), (missed, caught) = metrics.confusion_matrix(labels, scores >= 0.5)
    found = figures.figures_at(labels, scores, 0.5)
    for estimate, count, rest in (
        (found.precision, caught, false_alarms),
        (found.recall, caught, missed),
        (found.false_alarms, false_alarms, passed),
    ):
        interval = binomtest(count, count + rest).proportion_ci(method="wilson")
        assert (estimate.value, estimate.low, estimate.high) == pytest.approx((count / (count + rest), *interval))
    assert figures.auc(labels, scores).value == pytest.approx(metrics.roc_auc_score(labels, scores))


def test_the_interval_of_the_auc_is_as_wide_as_a_bootstraps(sample):
    labels, scores = sample
    draws = np.random.default_rng(0).integers(300, size=(400, 300))
    low, high = np.percentile([figures.auc(labels[draw], scores[draw]).value for draw in draws], [2.5, 97.5])
    found = figures.auc(labels, scores)
    assert found.high - found.low == pytest.approx(high - low, rel=0.2)


def test_no_threshold_has_a_better_macro_f1_than_the_balanced_one(sample):
    labels, scores = sample
    tried = [figures.balanced_threshold(labels, scores), *np.unique(scores)]
    found = [metrics.f1_score(labels, scores >= threshold, average="macro") for threshold in tried]
    assert found[0] == max(found)


@pytest.mark.parametrize(("clean", "rate"), [(59, 0.05), (400, 0.05), (1000, 0.01)])
def test_a_threshold_keeps_its_promise_on_new_posts(clean, rate):
    rng = np.random.default_rng(0)
    # For uniform scores, the true rate of false alarms is one minus the threshold.
    true = np.array(
        [1 - figures.threshold_for_false_alarms([False] * clean, rng.random(clean), rate) for _ in range(600)]
    )
    assert 0.01 < (true > rate).mean() < 0.07


@pytest.mark.parametrize(("rate", "needed"), [(0.05, 59), (0.01, 299), (0.001, 2995)])
def test_too_few_clean_posts_give_no_threshold(rate, needed):
    assert figures.fewest_clean_posts(rate) == needed
    assert figures.threshold_for_false_alarms([False] * needed, [0.25] * needed, rate) == 0.251
    assert figures.threshold_for_false_alarms([False] * (needed - 1), [0.25] * (needed - 1), rate) is None


def test_edges():
    assert figures.threshold_for_false_alarms([False] * 99 + [True], [0.99991] * 99 + [0.99994], 0.05) == 0.99992
    assert figures.threshold_for_false_alarms([False] * 99, [1.0] * 99, 0.05) is None
    assert figures.figures_at([False], [0.1], 0.5).precision is None
    assert figures.balanced_threshold([True, True], [0.1, 0.9]) is None
    assert figures.balanced_threshold([False, True], [0.1, 0.9]) == 0.5
    with pytest.raises(ValueError, match="one score for each label"):
        figures.auc([True, False], [None, 0.5])


def test_it_imports_nothing_heavy():
    code = "import sys, muted.evaluating.figures; print({'torch', 'muted.training', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
