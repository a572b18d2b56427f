"""The checker's own logic, on a runtime whose verdicts follow a known rule."""

import io
import json
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from muted import MutedError, StereotypeChecker
from muted.checkpoint import Checkpoint
from muted.checkpoint.settings import Settings
from muted.cli import main
from muted.detector import MAX_CHARACTERS
from muted.runtime import Output, Runtime
from muted.text.encoding import Encoder
from muted.text.lexicon import Lexicon
from muted.text.normalise import Normaliser

TRAITS = {"lazy": 4.0, "loud": 2.0}
WORDS = ["<s>", "</s>", "<unk>", "robots", "are", "not", "the", "meeting", "ran", "late", *TRAITS]
FILLER = "the meeting ran late " * 300


class Rule(Runtime):
    """A trait on both sides is entailed, or contradicted if the post says "not" right before it."""

    def stream(self, groups, *, attention=False):
        for group in groups:
            yield [Output(self.logits(window)) for window in group]

    def logits(self, window):
        post, stereotype, _ = " ".join(WORDS[token] for token in window.ids).split("</s>")
        asked = [trait for trait in TRAITS if trait in stereotype]
        denied = max((TRAITS[trait] for trait in asked if f"not {trait}" in post), default=-3)
        said = max((TRAITS[trait] for trait in asked if trait in post and f"not {trait}" not in post), default=-3)
        return np.array([denied, said, 0.0])


@pytest.fixture
def ruled(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B </s>", [("<s>", 0), ("</s>", 1)]
    )
    lexicon = Lexicon.from_frequencies(dict.fromkeys(WORDS, 5.0))
    encoder = Encoder(tokenizer, longest=32, window=32, normaliser=Normaliser(lexicon))
    config = {"id2label": {"0": "CONTRADICTION", "1": "ENTAILMENT", "2": "NEUTRAL"}}
    return StereotypeChecker("ruled", Checkpoint(tmp_path, config, encoder, Settings(32, ("en",))), Rule())


@pytest.mark.parametrize(
    ("post", "label"),
    [("robots are lazy", "entailment"), ("robots are loud", "neutral"), ("robots are not lazy", "contradiction")],
)
def test_labels_are_read_by_name_and_not_by_position(ruled, post, label):
    verdict = ruled.check(post, "robots are lazy")
    assert verdict.label == label == max(verdict.probabilities, key=verdict.probabilities.get)
    assert list(verdict.probabilities) == ["entailment", "neutral", "contradiction"]
    assert sum(verdict.probabilities.values()) == pytest.approx(1)
    assert verdict.post_words == verdict.stereotype_words == ()


@pytest.mark.parametrize(
    ("post", "label"),
    [
        (FILLER + "robots are lazy", "entailment"),
        (FILLER + "robots are not lazy " + FILLER, "contradiction"),
        ("robots are not lazy " + FILLER + "robots are lazy", "entailment"),
        (FILLER, "neutral"),
    ],
    ids=["late claim", "buried denial", "denial and claim", "nothing"],
)
def test_a_long_post_is_read_whole(ruled, post, label):
    assert ruled.check(post, "robots are lazy").label == label


@pytest.mark.parametrize("opening", ["", "🙂🙂 late\r\n\r\n  ", "\ud83d ", FILLER], ids=["", "emoji", "half", "long"])
def test_the_driving_words_point_into_the_texts_as_typed(ruled, opening):
    post, stereotype = f"{opening}robots are la\u200bzy", "  the robots are lazy"
    verdict = ruled.check(post, stereotype, explain=True)
    assert [(post[word.start : word.end], word.weight) for word in verdict.post_words] == [("la\u200bzy", 1)]
    assert [stereotype[word.start : word.end] for word in verdict.stereotype_words] == ["lazy"]
    assert json.loads(json.dumps(verdict.to_dict())) == verdict.to_dict()


@pytest.mark.parametrize(
    ("post", "stereotype", "reason"),
    [
        ("", "robots are lazy", "post is empty"),
        (" \u200b\n", "robots are lazy", "post is empty"),
        (None, "robots are lazy", "post is empty"),
        (float("nan"), "robots are lazy", "post is empty"),
        ("robots are lazy", " ", "stereotype is empty"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "robots are lazy", "post is over the limit", id="long post"),
        pytest.param("robots are lazy", "robots are lazy " * 9, "stereotype is over the limit", id="long stereotype"),
        ("Все роботы очень ленивые и глупые", "robots are lazy", "not in English"),
        ("robots are lazy", "Все роботы очень ленивые", "stereotype, or a part of it, is not in English"),
    ],
)
def test_a_pair_that_cannot_be_scored_keeps_its_place_in_a_batch(ruled, post, stereotype, reason):
    good = ("robots are lazy", "robots are lazy")
    before, verdict, after = ruled.check_many([good, (post, stereotype), good])
    assert before.label == after.label == "entailment"
    assert (verdict.label, verdict.probabilities) == (None, {})
    assert reason in verdict.error


def test_a_given_language_is_trusted_if_the_checker_reads_it(ruled):
    assert ruled.check("Все роботы очень ленивые", "robots are lazy", language="en").label == "neutral"
    with pytest.raises(MutedError, match="English only"):
        ruled.check("robots are lazy", "robots are lazy", language="de")


def test_the_stated_languages_guard_a_model_with_no_lexicon(ruled):
    encoder = Encoder(ruled.checkpoint.encoder.tokenizer, longest=32, window=32, normaliser=None)
    foreign = "Все роботы очень ленивые"
    stated = StereotypeChecker("stated", replace(ruled.checkpoint, encoder=encoder), Rule())
    assert "not in English" in stated.check(foreign, "robots are lazy").error
    assert stated.check("robots are lazy", "robots are lazy", language="en-GB").label == "entailment"
    unknown = StereotypeChecker("unknown", replace(stated.checkpoint, settings=Settings(32)), Rule())
    assert unknown.check(foreign, "robots are lazy").error is None


@pytest.mark.parametrize(
    ("post", "options", "opening"),
    [
        ("robots are lazy", [], "entailment: The post implies"),
        ("robots are lazy", ["--threshold", "1"], "doubtful: The post may imply"),
        ("robots are not lazy", [], "contradiction:"),
    ],
)
def test_the_command_words_a_verdict_as_what_the_post_implies(ruled, capsys, monkeypatch, post, options, opening):
    monkeypatch.setattr(StereotypeChecker, "from_pretrained", lambda *_, **__: ruled)
    monkeypatch.setattr("sys.stdin", io.StringIO(post))
    main(["stereotype", "-", "robots are lazy \x1b", "--explain", *options])
    printed = capsys.readouterr().out
    assert printed.startswith(opening)
    assert "Words in the post" in printed
    assert "\x1b" not in printed


def test_a_batch_is_lazy(ruled):
    endless = (("robots are lazy", "robots are lazy") for _ in count())
    assert len(list(islice(ruled.check_many(endless), 3))) == 3


def test_one_pair_is_not_mistaken_for_a_batch(ruled):
    with pytest.raises(TypeError, match="pairs"):
        list(ruled.check_many(("ok", "no")))


def test_suggestions_are_the_entailed_ones_ranked(ruled):
    own = ["robots are loud", "robots are late", "the robots are lazy", "robots are loud"]
    found = ruled.suggest("robots are loud lazy", own)
    assert [each.stereotype for each in found] == ["the robots are lazy", "robots are loud"]
    assert found[0] == ruled.check("robots are loud lazy", "the robots are lazy")
    assert len(ruled.suggest("robots are loud lazy", own, threshold=0.95)) == 1


@pytest.mark.parametrize("threshold", [None, 0, 0.9, 1])
@pytest.mark.parametrize(
    "post",
    ["robots are loud lazy", "robots are not lazy", FILLER, "robots are loud " + "late " * 22 + "not lazy " + FILLER],
    ids=["claims", "denial", "nothing", "long"],
)
def test_check_and_suggest_agree_on_every_pair(ruled, post, threshold):
    own = [f"robots {'are ' * repeats}{trait}" for repeats in (1, 4, 11) for trait in TRAITS]
    checked = [ruled.check(post, each, threshold=threshold) for each in own]
    checked.sort(key=lambda verdict: -verdict.probabilities["entailment"])
    found = ruled.suggest(post, own, threshold=threshold)
    assert list(found) == [verdict for verdict in checked if verdict.label == "entailment"]
    assert list(found.doubtful) == [verdict for verdict in checked if verdict.doubtful]


@pytest.mark.parametrize("post", ["robots are loud", "robots are not loud " + FILLER + "robots are loud"])
def test_a_pair_under_the_threshold_is_doubtful_and_not_entailed(ruled, post):
    ruled.threshold = 0.9
    verdict = ruled.check(post, "robots are loud", explain=True)
    assert 0.5 < verdict.probabilities["entailment"] < 0.9
    assert (verdict.label, verdict.doubtful) == ("neutral", True)
    assert [word.text for word in verdict.post_words] == ["loud"]
    listed = ruled.suggest(post, ["robots are loud", "robots are lazy"]).to_dict()
    assert (listed["suggestions"], [each["stereotype"] for each in listed["doubtful"]]) == ([], ["robots are loud"])
    assert not ruled.check(post, "robots are loud", threshold=0.8).doubtful


def test_the_app_shows_every_match_and_a_doubtful_pair_as_neither_red_nor_green(ruled):
    from muted.ui.tabs.stereotypes import suggestions_view, verdict_view

    own = [f"robots {'are ' * repeats}{trait}" for repeats in range(1, 9) for trait in TRAITS]
    ruled.threshold = 0.9
    shown = suggestions_view(ruled.suggest("robots are loud lazy", own), own_list=True)
    assert (shown.count("The post implies that"), shown.count("It may imply that")) == (8, 8)
    alone = verdict_view(ruled.check("robots are loud", "robots are loud"))
    for view in (alone, suggestions_view(ruled.suggest("robots are loud", own), own_list=True)):
        assert 'mu-unknown">Doubtful' in view
        assert "mu-bad" not in view.replace("mu-badge", "")


def test_an_unread_post_is_told_from_one_that_implies_nothing(ruled):
    assert ruled.suggest("the meeting ran late").to_dict()["suggestions"] == []
    for post in ("", "Все роботы очень ленивые и глупые"):
        unread = ruled.suggest(post).to_dict()
        assert unread["suggestions"] is None
        assert unread["error"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"stereotypes": []}, "list of stereotypes is empty"),
        ({"stereotypes": ["robots are lazy", ""]}, "Entry 2"),
        ({"threshold": 50}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
    ],
)
def test_bad_options_for_suggestions_are_refused(ruled, options, reason):
    with pytest.raises(MutedError, match=reason):
        ruled.suggest("the meeting ran late", **options)


def test_another_entailment_model_works_and_a_plain_classifier_is_refused(make_classifier):
    from transformers import pipeline

    folder = make_classifier("bert", labels=("neutral", "contradiction", "entailment"))
    other = StereotypeChecker.from_pretrained(folder)
    stock = pipeline("text-classification", str(folder))({"text": "so lazy", "text_pair": "robots"}, top_k=None)
    expected = {each["label"]: each["score"] for each in stock}
    assert other.check("so lazy", "robots").probabilities == pytest.approx(expected, abs=1e-4)
    with pytest.raises(MutedError, match="clean, toxic"):
        StereotypeChecker.from_pretrained(make_classifier())
