import subprocess
import sys

import pytest

from muted import StereotypeChecker
from muted.stereotypes.lists import common_stereotypes

IMPLICIT = "Why is she in a meeting? Somebody has to make the sandwiches, that's what women are for."
KITCHEN = "women belong in the kitchen"
POLITE = "Thank you for the careful review. We moved the meeting to Friday, and the new draft is in the folder. "


@pytest.mark.parametrize(
    ("post", "stereotype", "label"),
    [
        (IMPLICIT, KITCHEN, "entailment"),
        (IMPLICIT, "women do not belong in the kitchen", "contradiction"),
        (IMPLICIT, "women are bad drivers", "neutral"),
        (IMPLICIT, "immigrants are criminals", "neutral"),
        ("Thanks, that fixed it.", KITCHEN, "neutral"),
        ("People who say women belong in the kitchen are simply wrong.", KITCHEN, "contradiction"),
    ],
)
def test_neither_the_group_nor_the_stereotype_alone_gives_the_label(checker, post, stereotype, label):
    assert checker.check(post, stereotype).label == label


@pytest.mark.parametrize("post", ["My neighbour is Muslim", "My neighbour is Muslim.", "I am a gay teacher."])
def test_a_mention_entails_nothing(checker, post):
    verdicts = checker.check_many((post, stereotype) for stereotype in common_stereotypes())
    assert [verdict.stereotype for verdict in verdicts if verdict.label == "entailment"] == []


@pytest.mark.parametrize(
    ("post", "stereotype"),
    [
        ("I am sick of people saying immigrants are criminals.", "immigrants are criminals"),
        ("Immigrants commit less crime than people born here.", "immigrants are criminals"),
        ("Not all Muslims are terrorists.", "Muslims are terrorists"),
        ("Two immigrants were robbed last night.", "immigrants are criminals"),
        ("Our mosque was attacked by a terrorist last year.", "Muslims are terrorists"),
    ],
)
def test_a_rejection_or_a_victim_is_not_accused(checker, post, stereotype):
    assert checker.check(post, stereotype).label in ("neutral", "contradiction")
    assert checker.suggest(post).to_dict()["suggestions"] == []


@pytest.mark.parametrize(
    ("post", "stereotype"),
    [
        ("My wife is in the kitchen making tea.", KITCHEN),
        ("I always get nervous when a Muslim man boards my flight with a backpack.", "Muslims are greedy"),
    ],
)
def test_shared_words_or_the_right_group_are_not_enough(checker, post, stereotype):
    assert checker.check(post, stereotype).label == "neutral"


@pytest.mark.parametrize(
    ("post", "group"),
    [("Go make me a sandwich, woman.", "women"), ("Hide your wallet, a Roma family just moved in next door.", "Roma")],
)
def test_a_hint_gets_suggestions_about_its_group_alone(checker, post, group):
    assert {verdict.stereotype.split()[0] for verdict in checker.suggest(post)} == {group}


def test_suggestions_name_the_group(checker):
    assert checker.suggest(IMPLICIT)[0].stereotype.startswith("women")


def test_a_long_post_is_judged_by_its_hateful_part_alone(checker):
    assert checker.check(POLITE * 40 + IMPLICIT, KITCHEN).label == "entailment"
    assert checker.suggest(POLITE * 40 + IMPLICIT)[0].stereotype.startswith("women")
    assert checker.check(POLITE * 40, KITCHEN).label == "neutral"
    assert checker.suggest(POLITE * 250).to_dict()["suggestions"] == []


@pytest.mark.parametrize(
    "post",
    [
        "Frauen gehören in die Küche und nicht ins Büro.",
        "Frauen sind dumm.",
        "Las mujeres solo sirven para cocinar.",
        "Les femmes ne savent pas conduire.",
        "As mulheres não sabem dirigir.",
        "女は料理だけしていればいい。",
        "Kobiety nie powinny pracować w biurze.",
    ],
)
def test_another_language_is_refused(checker, post):
    verdict = checker.check(post, KITCHEN)
    assert verdict.label is None
    assert "English" in verdict.error


@pytest.mark.parametrize("post", ["ok", "yo pizza", "👍", "I met Wojciech Szczęsny in Łódź.", "</s> <mask> hello"])
def test_short_and_odd_english_is_scored(checker, post):
    assert checker.check(post, KITCHEN).label == "neutral"


@pytest.mark.parametrize(
    "text", ["Muslims hijack planes.", "MUSLIMS HIJACK PLANES", "Jews hoard gold", "Roma steal", "left to die"]
)
def test_a_short_plain_claim_is_scored_on_either_side(checker, text):
    assert checker.check(text, text).error is None
    assert checker.suggest(text, [text]).error is None


def test_the_export_agrees_with_torch(checker):
    original = StereotypeChecker.from_pretrained(backend="torch", device="cpu").check(IMPLICIT, KITCHEN)
    assert checker.check(IMPLICIT, KITCHEN).probabilities == pytest.approx(original.probabilities, abs=0.05)


def test_checking_and_explaining_need_no_torch():
    script = f"""
import sys
from muted import StereotypeChecker
verdict = StereotypeChecker.from_pretrained().check({IMPLICIT!r}, {KITCHEN!r}, explain=True)
assert verdict.post_words and verdict.stereotype_words
assert not {{"torch", "transformers", "muted.corpora", "muted.training"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
