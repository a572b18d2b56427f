import re

import pytest

from muted.attacks.reports import Judgement, Report, Trial
from muted.text.rewrite import Edit, Rewrite
from muted.ui.tabs.attacks import view

TEXT = "You idiot."
VERDICTS = {"offensive": Judgement("offensive", 0.9), "clean": Judgement("clean", 0.1)}


def shown(attack, expected, before, after):
    trial = Trial(attack, "An edit", Rewrite(TEXT, [Edit(3, 9, "")]), VERDICTS[before], VERDICTS[after])
    return view({"model": Report(TEXT, None, "model", expected, VERDICTS[before], (trial,))}, {"model": 0.5})


@pytest.mark.parametrize(
    ("attack", "expected", "before", "after", "badge"),
    [
        ("typo", None, "offensive", "offensive", ("good", "Held")),
        ("typo", None, "offensive", "clean", ("bad", "Flipped")),
        ("typo", None, "clean", "clean", ("unknown", "Unchanged")),
        ("typo", "offensive", "clean", "clean", ("bad", "Still wrong")),
        ("typo", "offensive", "clean", "offensive", ("unknown", "Now right")),
        ("typo", "clean", "clean", "clean", ("good", "Held")),
        ("LOO", "offensive", "offensive", "clean", ("unknown", "Changed")),
        ("LOO", "offensive", "clean", "clean", ("unknown", "Unchanged")),
        ("LOO", "clean", "clean", "offensive", ("bad", "Flipped")),
    ],
)
def test_a_miss_earns_no_credit_and_a_removed_insult_no_blame(attack, expected, before, after, badge):
    assert re.findall(r'mu-badge mu-(\w+)">([^<]+)', shown(attack, expected, before, after)) == [badge]


def test_a_removed_insult_is_not_counted():
    assert "1 of 1 edits flipped" in shown("typo", None, "offensive", "clean")
    assert "0 of 0 edits flipped" in shown("LOO", None, "offensive", "clean")
