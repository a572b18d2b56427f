import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muted.attacks.disguises import DISGUISES
from muted.attacks.recipes import ATTACKS, Subject
from muted.attacks.reports import Judgement, Trial
from muted.attacks.vocabulary import VOCABULARIES
from muted.text.languages import LANGUAGE_NAMES
from muted.text.words import find_words

BY_NAME = {attack.name: attack for attack in ATTACKS}


def subject(text, *by_saliency):
    words = [(text.index(word), text.index(word) + len(word)) for word in by_saliency] or find_words(text)
    return Subject(text, words, sorted(words[:2]), VOCABULARIES["en"], ["whom"], ["flibbet"])


def outcomes(name, *described):
    return {BY_NAME[name].rewrite(subject(*described), seed).text for seed in range(40)}


RUDE = ("You are not the fool, Sam.", "fool", "not", "the", "You")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("LOO", {"You are not the, Sam."}),
        ("LOO-S", {"You are not fool, Sam."}),
        ("AA-S", {"You are not the whom fool, Sam.", "You are not the fool whom, Sam."}),
        ("AA-R", {"You are not the flibbet fool, Sam.", "You are not the fool flibbet, Sam."}),
        ("AA-Q", {f"{word} {RUDE[0]}" for word in ("Who", "What", "When", "Where", "Why", "How")}),
    ],
)
def test_the_papers_attacks(name, expected):
    assert outcomes(name, *RUDE) == expected


@pytest.mark.parametrize(("name", "text"), [("LOO", "Fool!"), ("LOO-S", "silly fool"), ("AA-S", "?!"), ("typo", "I")])
def test_with_nothing_to_edit_the_text_stays(name, text):
    assert outcomes(name, text) == {text}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguise_always_changes_an_ordinary_word(name):
    assert all(DISGUISES[name]("idiot", random.Random(seed)) != "idiot" for seed in range(200))


@given(st.text(min_size=1, max_size=40) | st.text("ab I'é\u0301\n🙂馬\ud83d", min_size=1), st.sampled_from(ATTACKS))
def test_every_attack_keeps_a_map_to_the_original_characters(text, attack):
    rewrite = attack.rewrite(subject(text), seed=1)
    edited = {place for edit in rewrite.edits for place in range(edit.start, edit.end)}
    for place in set(range(len(text))) - edited:
        start, end = rewrite.from_original(place, place + 1)
        assert rewrite.text[start:end] == text[place]
        assert rewrite.to_original(start, end) == (place, place + 1)
    pieces = Trial(attack.name, "", rewrite, Judgement("clean", 0.0), Judgement("clean", 0.0)).pieces
    assert "".join(string for kind, string in pieces if kind != "added") == text
    assert "".join(string for kind, string in pieces if kind != "removed") == rewrite.text


def test_edits_depend_on_the_seed_and_not_on_the_global_generator():
    def edits(seed, global_seed):
        random.seed(global_seed)
        return [attack.rewrite(subject(*RUDE), seed).text for attack in ATTACKS]

    assert edits(0, 1) == edits(0, 2) != edits(1, 1)


def test_every_language_has_words_to_insert_and_no_negation_among_them():
    negations = {"no", "not", "never", "dont", "nor", "nicht", "kein", "nunca", "ne", "pas", "não", "nem", "ない"}
    for language in LANGUAGE_NAMES:
        # In Portuguese "no" is "in the".
        assert VOCABULARIES[language].stop_words & negations <= ({"no"} if language == "pt" else set())
        assert len(VOCABULARIES[language].friendly_phrases) >= 4
