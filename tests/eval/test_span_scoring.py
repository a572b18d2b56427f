import pytest

from eval.spans.scoring import Marks, harm_figures, named_target_f1, pair_figures, settings_f1
from eval.spans.thresholds import Sweep
from muted import Span, Target
from muted.corpora import Pair, Record


def post(*pairs):
    targets = tuple(pair.target for pair in pairs if pair.target)
    spans = tuple(pair.argument for pair in pairs)
    return Record("x" * 40, "tbo", "test", "en", spans=spans, pairs=pairs, meta={"targets": targets})


def span(start, end, target=None, harmful=None):
    return Span(start, end, "", 1.0, harmful, target and Target(*target, ""))


AIMED, UNAIMED = post(Pair((10, 14), (0, 4), True)), post(Pair((10, 14), None, False))


def test_the_papers_row_scores_the_same_words_three_times():
    figures = settings_f1([Marks.same_words([(0, 4), (10, 14)])], [AIMED])
    assert figures == pytest.approx({"both": 1, "argument": 2 / 3, "target": 2 / 3})


def test_target_only_leaves_out_the_posts_without_a_target():
    marks = [Marks([(10, 14)], [(0, 4)])] * 2
    assert settings_f1(marks, [AIMED, UNAIMED]) == pytest.approx({"both": 5 / 6, "argument": 1, "target": 1})
    assert settings_f1(marks[:1], [UNAIMED])["target"] is None


def test_pairs_count_null_targets_and_missed_arguments():
    predicted = [[span(10, 14, (0, 5))], [span(10, 14)], [span(10, 14)], [span(14, 20, (0, 4))]]
    assert pair_figures(predicted, [AIMED, AIMED, UNAIMED, AIMED]) == pytest.approx(
        {"pairs": 4, "found": 3, "null": 1, "right": 2 / 3, "right_named": 0.5, "right_null": 1, "right_of_all": 0.5}
    )


def test_swapped_targets_are_wrong_although_the_characters_are_right():
    gold = post(Pair((5, 9), (0, 4), True), Pair((25, 29), (20, 24), True))
    swapped = [span(5, 9, (20, 24)), span(25, 29, (0, 4))]
    assert settings_f1([Marks.of(swapped)], [gold])["target"] == 1
    assert pair_figures([swapped], [gold])["right"] == 0


def test_the_harm_head_stands_beside_the_majority_class():
    gold = [AIMED, AIMED, AIMED, UNAIMED]
    figures = harm_figures([[span(10, 14, harmful=score)] for score in (0.9, 0.4, 0.3, 0.1)], gold)
    assert figures["head"] == pytest.approx({"accuracy": 0.5, "macro_f1": 0.5, "auc": 1})
    assert figures["majority"] == pytest.approx({"accuracy": 0.75, "macro_f1": 3 / 7})
    assert harm_figures([[span(10, 14)]] * 4, gold) is None


def test_each_row_gets_the_threshold_that_suits_it():
    tbo = {0.2: {"both": 0.6, "argument": 0.4, "target": 0.5}, 0.8: {"both": 0.4, "argument": 0.5, "target": 0.1}}
    sweep = Sweep({"tsd": {0.2: {"argument": 0.6}, 0.8: {"argument": 0.3}}, "tbo": tbo})
    assert (sweep.for_all_settings("tbo"), sweep.for_arguments("tbo")) == (0.2, 0.8)
    assert sweep.best_default() == {"threshold": 0.2, "tsd": 0.6, "tbo": 0.4}


def test_an_insult_that_is_its_own_target_is_left_out_of_the_named_figure():
    own, named = Pair((5, 9), (5, 9), None), Pair((10, 14), (0, 4), None)
    records = [post(own), post(own, named)]
    found = [Span(5, 9, "", 1.0, None, Target(5, 9, "")), Span(10, 14, "", 1.0, None, Target(0, 2, ""))]
    assert named_target_f1([found, found], records) == {"f1": pytest.approx(2 / 3), "posts": 1}
