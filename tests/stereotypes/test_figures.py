import pytest

from eval.stereotypes import markdown
from eval.stereotypes.checking import pair_figures
from eval.stereotypes.tables import KINDS
from muted.corpora.stereotypes import hard

ROWS = [{"kind": "own", "label": "entailment"}] * 4 + [{"kind": "negated", "label": "contradiction"}] * 4
PREDICTED = ["entailment"] * 3 + ["unscored", "entailment", "neutral", "contradiction", "contradiction"]


def test_a_refused_pair_counts_as_a_mistake():
    figures = pair_figures(ROWS, PREDICTED)
    assert (figures["accuracy"], figures["unscored"]) == (5 / 8, 1)
    assert figures["kinds"]["negated"] == pytest.approx({"n": 4, "accuracy": 0.5, "entailed": 0.25})


def test_a_missed_floor_is_printed_as_missed_beside_the_papers_figure():
    figures = pair_figures(ROWS, PREDICTED)
    printed = markdown({"models": {"mine": {"paper_style": figures, "hard": figures, "bias": {}}}})
    for expected in ("0.876", "**floor missed**", "at least 80%: **missed**", "at most 30%: reached"):
        assert expected in printed


def test_every_held_out_kind_has_a_row():
    assert KINDS.keys() == {kind for kind, (_, _, held_out) in hard.KINDS.items() if held_out}
