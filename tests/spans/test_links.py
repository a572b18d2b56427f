"""Decoding targets from links that are given, so that no test rests on weights."""

from dataclasses import replace

import numpy as np
import pytest

from muted.checkpoint.settings import Settings
from muted.training.tuning import with_settings
from tests.stub_detector import KEYWORDS, stub_detector


def targets(text, languages=None, **links):
    """Every span points at each of the named words with that logit."""
    stub = stub_detector()
    detector = with_settings(stub, Settings(languages=languages or stub.languages, target_threshold=0.2))
    prediction = detector.read(text)
    [passage] = prediction.body.passages
    row = [links.get(text[start:end], -6.0) for start, end in prediction.body.encoding.words]
    prediction.body.passages[0] = replace(passage, view=replace(passage.view, links=np.array([row] * len(row))))
    return [span.target and span.target.text for span in detector.interpret(prediction).spans]


@pytest.mark.parametrize("joint", [" and ", ", ", ". ", " but "])
def test_each_insult_takes_the_target_in_its_clause(joint):
    text = f"Tom is an idiot{joint}Ann is vermin"
    assert targets(text, Tom=-1, Ann=0) == targets(text, Tom=0, Ann=-1) == ["Tom", "Ann"]


@pytest.mark.parametrize(
    ("language", "text", "second"),
    [
        ("nl", "Tom is idiot en Ann is vermin", "Ann"),
        ("pl", "Tom to idiot i Ann to vermin", "Ann"),
        ("ar", "Tom idiot وسعيد vermin", "وسعيد"),
        ("ko", "Tom idiot고 Ann vermin", "Ann"),
    ],
)
def test_other_languages_join_clauses_in_their_own_ways(language, text, second):
    assert targets(text, ("en", language), Tom=-1, **{second: 0}) == ["Tom", second]


def test_two_insults_may_share_a_target():
    assert targets("Tom is an idiot and also vermin", Tom=0) == ["Tom", "Tom"]


@pytest.mark.parametrize(
    ("text", "links", "target"),
    [
        ("I think the new police chief is an idiot", {"chief": 1, "police": 0, "new": -1.5}, "the new police chief"),
        ("Dr. Ann Lee is an idiot", {"Dr": -2.5, "Ann": -2, "Lee": 1}, "Dr. Ann Lee"),
        ("Someone should kill that judge", {"Someone": 1, "judge": -2}, "that judge"),
        ("Hey Tom, idiot", {"Hey": 0, "Tom": 1}, "Tom"),
        ("@ann @tom is an idiot", {"@ann": 0, "@tom": 0}, "@tom"),
        ("Karen is an idiot", {"Karen": -1.5, "idiot": 0}, "Karen"),
        ("Look at that idiot", {"that": -1, "idiot": -2}, "that idiot"),
        ("This is such an idiot", {"This": 0, "is": 0.5}, "This"),
        ("bro she’s an idiot", {"bro": 0, "she’s": 1}, "she’s"),
        ("those who vote are vermin", {"those": 0, "who": 0, "vote": -1}, "those"),
        ("Tell Tom you people are vermin", {"Tom": 0, "you": 1, "people": 1}, "you people"),
        ("some of them are vermin", {"some": 0, "of": 0, "them": 1}, "some of them"),
        ("The owner of the shop is an idiot", {"owner": 1, "of": 1, "the": 1, "shop": 1}, "The owner of the shop"),
        ("The head of our club is an idiot", {"head": 3, "of": 2, "our": 0, "club": 2}, "The head of our club"),
        ("Tom and Ann are vermin", {"Tom": 0, "and": 0, "Ann": 1}, "Tom and Ann"),
        ("I like Tom and Ann is vermin", {"Tom": 0, "Ann": 1}, "Ann"),
        ("So Yeon is an idiot", {"So": 0, "Yeon": 1}, "So Yeon"),
        ("The WHO chief is an idiot", {"WHO": 0, "chief": 1}, "The WHO chief"),
        ("idiot", {"idiot": 2}, None),
        ("Tom is an idiot", {}, None),
    ],
)
def test_the_target_is_the_whole_phrase_that_names_the_person(text, links, target):
    assert targets(text, **links) == [target]


def test_a_name_wins_over_the_pronoun_in_a_span_if_its_link_is_stronger(monkeypatch):
    monkeypatch.setitem(KEYWORDS, "you", {"offensive": 0.9})
    assert targets("Ann, we kill you", Ann=0, you=-1) == ["Ann"]
    assert targets("Ann, we kill you", Ann=-1, you=0) == ["you"]
