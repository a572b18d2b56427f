"""Passages, masks and unread text, on a runtime that scores by keyword."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from muted import Muted, Result
from muted.policy import Policy
from muted.runtime import Runtime
from muted.runtime.base import SPAN
from muted.text.prose import ProseModel
from muted.training.tuning import MarkedPost, tune_long_text, tune_spans, with_settings
from tests.stub_detector import KEYWORDS, SEVEN, TWO, KeywordRuntime, stub_detector

NEWS = "The council met on Tuesday to discuss the budget. "
THAI = "แกมันโง่และน่ารังเกียจมาก"


class Recording(Runtime):
    def __init__(self, runtime):
        self.runtime, self.windows = runtime, []

    def stream(self, groups, *, attention=False):
        for group in groups:
            self.windows += group
            yield self.runtime.forward(group)


@pytest.fixture
def detector():
    stub = stub_detector()
    settings = replace(stub.checkpoint.settings, span_thresholds={"tagger": 0.5}, short_post=40, long_text=1024)
    return Muted("stub", replace(stub.checkpoint, settings=settings), Recording(stub.runtime))


def with_prose(detector, prose):
    return Muted("stub", replace(detector.checkpoint, prose=prose), detector.runtime)


def texts(result, **having):
    chosen = (each for each in result.passages if all(getattr(each, name) == value for name, value in having.items()))
    return [result.text[passage.start : passage.end] for passage in chosen]


def test_a_clean_short_post_takes_one_forward_pass(detector):
    assert len(detector.analyze("Nice try. Well done. Bye now, all.").passages) == len(detector.runtime.windows) == 1


def test_a_threat_that_an_insult_outshines_is_masked_too(detector, monkeypatch):
    output, shut = KeywordRuntime._output, detector.checkpoint.encoder.tokenizer.encode("shut").ids[1:-1]

    def without_heat(self, ids):
        found = output(self, ids)
        found.tags[np.isin(ids, shut), SPAN] = -6.0
        return found

    monkeypatch.setattr(KeywordRuntime, "_output", without_heat)
    assert (
        detector.analyze("You idiot. I will shut you in. See you.").masked == "You *****. ******************* See you."
    )


def test_a_short_post_is_one_passage(detector):
    result = detector.analyze(" Nice try. You idiot. Bye now, all.\n")
    assert (texts(result), result.offensive_share) == ([result.text.strip()], 1.0)


@pytest.mark.parametrize(("sentence", "offending"), [("You idiot.", ["You idiot."]), ("Shut the door.", [])])
def test_a_short_post_dilutes_a_doubtful_sentence_but_no_plain_one(detector, monkeypatch, sentence, offending):
    output = KeywordRuntime._output

    def diluted(self, ids):
        alone = output(self, ids)
        return replace(alone, logits=alone.logits - (len(ids) > 10) * (alone.logits[0] + 1))

    monkeypatch.setattr(KeywordRuntime, "_output", diluted)
    result = detector.analyze(f"{NEWS}{sentence} {NEWS}")
    assert (texts(result, offensive=True), len(result.passages)) == (offending, 3 if offending else 1)


@pytest.mark.parametrize("sentences", [2, 5, 50])
def test_only_the_offending_sentence_counts(detector, sentences):
    around, threat = NEWS * sentences, "I will kill you."
    result = detector.analyze(f"{around}{threat} {around}")
    assert texts(result, offensive=True) == [threat]
    assert texts(result, offensive=False) == [NEWS.strip()] * 2 * sentences
    assert result.masked == f"{around}I will **** you. {around}"
    assert result.offensive_share == pytest.approx(len(threat) / sum(map(len, texts(result))))
    assert result.scores["threat"] == max(passage.scores["threat"] for passage in result.passages)


@pytest.mark.parametrize(
    "parts",
    [
        ["今日は会議があります。", "お前は本当に馬鹿だな。", "明日は晴れるでしょう。", "また来週会いましょう。"],
        ["Work starts in May.", "I will see Dr. Lee then.", "so we wait for it.", 'She said "Stop it. Now." to me.'],
        ["Stay away from me.", "Schools open in may.", "we got no. 5 then.", "Ask Gen. Lee about it."],
        ["Он жил на ул. Ленина.", "Там жил А. С. Пушкин.", "Ты этого не знаешь.", "Мы придём завтра."],
        ["आज मौसम अच्छा है।", "तुम कल आना |", "हम घर पर हैं|", "फिर मिलते हैं।"],
    ],
)
def test_passages_follow_sentences(detector, parts):
    assert texts(detector.analyze((" " if " " in parts[0] else "").join(parts))) == parts


def test_lines_end_sentences_unless_they_were_wrapped(detector):
    wrapped = "This sentence is long enough to have been wrapped by an\neditor at some column."
    parts = ["A heading of some words", wrapped, "the first of the items", "the second of the items"]
    assert texts(detector.analyze("\n".join(parts))) == parts


def test_a_quotation_of_few_but_long_sentences_hides_none(detector):
    long = NEWS.replace(". ", " and the many other things that had been left over from the year before. ")
    assert texts(detector.analyze(f'"{long}You are an idiot. {long}"'), offensive=True) == ["You are an idiot."]


def test_a_long_quotation_hides_no_sentence(detector):
    assert texts(detector.analyze(f'"{NEWS * 3}You are an idiot. {NEWS * 3}"'), offensive=True) == ["You are an idiot."]


def test_run_on_text_is_read_in_short_pieces_and_across_their_edges(detector):
    result = detector.analyze("the meeting ran late " * 100)
    covered = [window.covers for window in detector.runtime.windows]
    edges = [window.stop for window in covered[: len(result.passages) - 1]]
    assert max(window.stop - window.start for window in covered) <= 32
    assert all(any(window.start < edge < window.stop for window in covered) for edge in edges)


def test_a_sentence_answers_for_what_it_adds_to_the_one_before(detector, monkeypatch):
    monkeypatch.setitem(KEYWORDS, "budget.▁so▁silly", {"offensive": 0.92, "hate": 0.52})
    result = detector.analyze(f"{NEWS * 4}So silly of them. {NEWS}")
    assert texts(result, offensive=True) == ["So silly of them."]
    assert result.masked == f"{NEWS * 4}So ***** of them. {NEWS}"
    # The geometric mean of the odds alone and in context.
    assert [result.score, result.scores["hate"]] == pytest.approx([6**0.5 / (1 + 6**0.5), 1 / 8])
    after_an_insult = detector.analyze(f"{NEWS * 4}You are an idiot. It was silly of me. {NEWS}")
    assert texts(after_an_insult, offensive=True) == ["You are an idiot."]


def test_an_offence_across_a_cut_is_found_and_hidden(detector, monkeypatch):
    monkeypatch.setitem(KEYWORDS, "drop▁dead", {"offensive": 0.9})
    for before in range(20, 40):
        result = detector.analyze(f"{'so ' * before}drop dead {'so ' * 80}")
        assert (result.offensive, "drop" in result.masked, "dead" in result.masked) == (True, False, False)


def test_length_counts_against_a_doubtful_passage_but_hides_no_plain_one(detector):
    detector = with_prose(detector, None)
    assert detector.analyze(f"{NEWS * 20}Now shut the door.").offensive
    assert detector.analyze(f"{NEWS * 400}Now shut the door.").offensive is False
    assert detector.analyze(f"{NEWS * 1500}They are vermin.").offensive
    among_abuse = detector.analyze(f"{NEWS * 400}{'They are all vermin. ' * 5}Now shut the door.")
    assert among_abuse.passages[-1].offensive


@pytest.mark.parametrize(
    ("log_odds", "tokens", "divisor"),
    [(9, 80, 1), (9, 512, 4), (0, 2048, 2), (-9, 2048, 1), (-9, 8192, 4), (9, 8192, 15)],
)
def test_length_counts_for_more_against_prose_than_against_a_post(detector, log_odds, tokens, divisor):
    size = len(detector.checkpoint.prose.weights)
    text = "We shut." + " We met them." * (tokens // 4 - 1)
    prediction = with_prose(detector, ProseModel(np.zeros(size), log_odds)).read(text)
    assert len(prediction.body.encoding.ids) == tokens
    assert prediction.score == pytest.approx(0.7 / (0.7 + 0.3 * divisor))


@pytest.mark.parametrize("around", [(2, 2), (0, 4), (4, 0)])
def test_a_short_post_amid_prose_is_read_as_it_would_be_alone(detector, monkeypatch, around):
    monkeypatch.setitem(KEYWORDS, "house.▁pity", {"offensive": 0.9, "threat": 0.8})
    post = "I like your nice house. Pity if you lost it."
    text = f"{NEWS * around[0]}{post} {NEWS * around[1]}"
    result = detector.analyze(text * 2)
    assert texts(result, offensive=True) == [post, post]
    assert (result.score, "house" in result.masked) == (pytest.approx(detector.analyze(post).score), False)
    assert len(detector.analyze(text.replace("house", "car")).passages) == sum(around) + 2


@pytest.mark.parametrize("before", [NEWS, NEWS * 5])
def test_where_no_word_carries_the_offence_its_sentence_alone_is_hidden(detector, before):
    tagger = replace(detector.checkpoint.settings, relative_heat=0.0)
    result = with_settings(detector, tagger).analyze(f"{before}You <b>idiot</b> there. Bye for now.", span_threshold=1)
    assert (result.spans, result.masked) == ((), f"{before}****<b>*****</b>******* Bye for now.")


def test_words_of_a_clean_passage_stay_cool_and_unmarked(detector):
    result = detector.analyze(f"What a silly little hat. {NEWS * 3}You idiot.", span_threshold=0.01)
    assert [span.text for span in result.spans] == ["idiot"]
    assert max(word.heat for word in result.words[:5]) < 0.125


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("You <b>idiot</b>", "You <b>*****</b>"),
        ("id<i>io</i>t", "**<i>**</i>*"),
        ("a &quot;idi&#111;t&quot;", "a &quot;**********&quot;"),
        ("damn <b>idiot</b> & __vermin__", "**** <b>*****</b> & __******__"),
        ("<you idiot>", "<you *****>"),
    ],
)
def test_markup_is_never_marked_or_masked(detector, text, masked):
    result = detector.analyze(text)
    assert result.masked == masked
    assert [at for span in result.spans for at in range(span.start, span.end)] == [
        at for at, character in enumerate(masked) if character == "*"
    ]


def test_quotations_can_be_left_out(detector):
    text = "> you are an idiot\n\nPlease keep it civil."
    prediction = detector.read(text)
    assert detector.interpret(prediction).offensive
    assert detector.interpret(prediction, quotations=False) == detector.analyze(text, quotations=False)
    assert detector.analyze(text, quotations=False).masked == text
    assert detector.analyze("> you are an idiot", quotations=False).offensive is None


@pytest.mark.parametrize("text", ["damn, well done!", "DAMN", "d4mn good", "<b>damn</b> good", "the Village  Idiot"])
def test_an_allowed_word_does_not_count(detector, text):
    result = detector.analyze(text, allow=["damn", "village idiot"])
    assert (result.offensive, result.masked) == (False, text)


def test_the_verdict_is_that_of_the_rest(detector):
    result = detector.analyze("damn village, idiot", allow=["damn", "village idiot"])
    assert (result.offensive, result.masked) == (True, "damn village, *****")
    assert [word.heat > 0.5 for word in result.words] == [False, False, True]
    assert detector.analyze("damnation", allow=["damn"]).offensive
    assert detector.analyze("damn it", allow=["dam'n", "damn++"]).offensive


def test_a_foreign_passage_is_unread_and_the_rest_keeps_its_passages(detector):
    result = detector.analyze(f"{NEWS * 20}{THAI}\n{NEWS * 20}")
    assert (result.offensive, result.score, result.offensive_share) == (None, None, 0.0)
    assert (texts(result, offensive=None), len(texts(result, offensive=False))) == ([THAI], 40)
    assert result.masked == result.text.replace(THAI, "*" * len(THAI))
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    assert detector.analyze(f"{NEWS * 4}{THAI}\n" * 2).offensive_share is None
    rude = detector.analyze(f"{NEWS * 4}{THAI}\nYou are an idiot.")
    assert (rude.offensive, THAI in rude.masked) == (True, False)


@pytest.mark.parametrize("text", [THAI, f"Hey John, {THAI}", "".join(f"&#{ord(letter)};" for letter in THAI)])
@pytest.mark.parametrize("language", [None, "en", "en-US", "pt_BR"])
def test_a_given_language_makes_no_other_script_read(detector, text, language):
    assert detector.analyze(text, language=language).offensive is None
    assert detector.analyze("Thanks, that fixed it.", language=language).offensive is False


def test_many_short_foreign_sentences_are_not_clean(detector):
    assert detector.analyze("Hyvää huomenta. Mitä kuuluu? Olet tyhmä. Mene pois. Älä palaa.").offensive is None


@pytest.mark.parametrize("locale", ["th-TH", "fi-FI", "nb_NO.UTF-8", "fil-PH"])
def test_any_sites_locale_is_accepted_and_vouches_for_nothing(detector, locale):
    results = detector.analyze_many(["Thanks", "You idiot"], language=locale)
    assert [result.offensive for result in results] == [None, True]


@pytest.mark.parametrize("text", ["hey john ไอ้ควาย", "thanks john 죽어", "Hey John, Μαλάκα", "Hey John (ไอ้ควาย)"])
def test_another_script_beside_a_bare_greeting_is_unread(detector, text):
    assert detector.analyze(text).offensive is None


def test_a_line_break_in_markup_ends_a_sentence(detector):
    line = "this line is so long that a plain break after it might only be a wrap"
    assert texts(detector.analyze(f"{NEWS * 3}{line}<br>you idiot"), offensive=True) == ["you idiot"]


def test_a_language_that_the_model_does_not_read(detector):
    assert "Polish" in detector.analyze("Thanks", language="pl").error
    with pytest.raises(ValueError, match="en, de, es"):
        detector.analyze("Thanks", language="klingon")


@pytest.mark.parametrize(("labels", "expected"), [(SEVEN, 0.8), (TWO, 0.3)])
def test_offensive_covers_the_kinds_of_a_seven_label_checkpoint(monkeypatch, labels, expected):
    monkeypatch.setitem(KEYWORDS, "deport", {"offensive": 0.3, "hate": 0.8, "sexual": 0.95})
    result = stub_detector(labels).analyze("deport them")
    assert result.score == result.scores["offensive"] == pytest.approx(expected)


def test_a_fraction_is_one_word(detector):
    assert [(word.start, word.end) for word in detector.analyze("Add ½ cup").words] == [(0, 3), (4, 5), (6, 9)]


PIECES = [NEWS, "idiot", " ", ". ", "\n", "<p>", "**", "> ", "½", "馬鹿。", THAI, "\ud83d", "damn", "la " * 40, "🙂"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12), st.booleans())
def test_passages_words_and_spans_are_ordered_slices_of_any_text(parts, quotations):
    result = stub_detector().analyze("".join(parts), allow=["damn"], quotations=quotations)
    for places in (result.passages, result.words, result.spans):
        edges = [0, *(edge for place in places for edge in (place.start, place.end)), len(result.text)]
        assert edges == sorted(edges)
    assert len(result.masked) == len(result.text)
    assert bool(result.offensive) == any(passage.offensive for passage in result.passages)


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_without_spans_the_verdict_is_the_same_and_no_less_is_masked(parts):
    whole, bare = (stub_detector().analyze("".join(parts), spans=spans, policy=Policy()) for spans in (True, False))
    assert bare == replace(whole, spans=(), words=(), target_method=None, masked=bare.masked)
    assert all(bare.masked[at] == "*" for at, character in enumerate(whole.masked) if character == "*")


def test_tuning_reads_each_post_once_and_finds_a_better_threshold(detector):
    strict = with_settings(detector, replace(detector.checkpoint.settings, span_thresholds={"tagger": 1.0}))
    strict = with_settings(strict, replace(strict.checkpoint.settings, relative_heat=0.0))
    tuned = tune_spans(strict, [MarkedPost("you idiot", "made up", [(4, 9)], [((4, 9), (0, 3))])])
    assert len(detector.runtime.windows) == 1
    assert [span.text for span in with_settings(detector, tuned).analyze("you idiot").spans] == ["idiot"]


def test_tuning_finds_the_length_that_tells_abuse_from_chance(detector):
    offensive, clean = detector.read_many([f"{NEWS * 100}You are an idiot.", f"{NEWS * 100}Now shut the door."])
    tuned = with_settings(detector, tune_long_text(detector, [offensive], [clean]))
    assert [tuned.interpret(prediction).offensive for prediction in (offensive, clean)] == [True, False]


@pytest.mark.parametrize("text", ["สวัสดีครับ ยินดีที่ได้รู้จัก", "Καλημέρα σε όλους σας", "תודה רבה לכולם"])
def test_a_script_that_the_model_never_learnt_is_not_accused(text):
    detector = stub_detector()
    result = detector.analyze(text, threshold=0.01)
    assert (result.offensive, result.score) == (None, None)
    assert "language" in result.error
    assert detector.analyze(f"{text} idiot").offensive
