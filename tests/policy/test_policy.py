import json
import pickle
import tomllib

import pytest

from muted import MutedError, Policy, Result
from muted.cli import main
from tests.stub_detector import KEYWORDS, TWO, stub_detector

ALLOW_SWEARING = """
[labels]
profanity = "ignore"
threat = "block"
hate = "block"
"""
NEWS = "The council met on Monday to discuss the roads. " * 6
THAI = "วันนี้อากาศดีมากและฉันอยากไปเดินเล่นที่สวน"
FINNISH = "Huomenna tulen sinun kotiisi ja sitten saat katua kaikkea"


def policy(toml):
    return Policy.from_dict(tomllib.loads(toml))


def action(toml, text, **stub):
    return stub_detector(**stub).analyze(text, policy=policy(toml)).decision.action


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thanks, that fixed it.", "allow"),
        ("That was damn good.", "allow"),
        ("You damn idiot.", "review"),
        ("Shut up.", "review"),
        ("I will damn well kill you.", "block"),
        ("You will damn well regret it.", "review"),
        ("They are vermin.", "block"),
        ("The statue is naked.", "allow"),
        (THAI, "review"),
    ],
)
def test_allow_swearing_and_block_threats_and_hate(text, expected):
    assert action(ALLOW_SWEARING, text) == expected


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("", "You idiot.", "review"),
        ("insult = { review = 0.3, block = 0.8 }", "You are silly.", "review"),
        ("insult = { review = 0.3, block = 0.8 }", "You idiot.", "block"),
        ("insult = { review = 0.88 }", "You idiot.", "allow"),
        ("threat = { block = 0.9 }", "I will kill you.", "review"),
        ("offensive = { review = 0.93 }", "You idiot.", "allow"),
        ('offensive = "block"\nprofanity = "ignore"', "That was damn good.", "allow"),
        ('offensive = "block"\nprofanity = "ignore"', "You damn idiot.", "block"),
        ('offensive = "block"\nthreat = { review = 0.2 }', "I will kill you.", "block"),
        ('offensive = "ignore"\nthreat = "block"', "You idiot.", "allow"),
        ('sexual = "block"', "The statue is naked.", "block"),
    ],
)
def test_rules(rules, text, expected):
    assert action(f"[labels]\n{rules}", text) == expected


@pytest.mark.parametrize(
    ("rules", "scores", "expected"),
    [
        # Sure of abuse, and unsure of its kind.
        ('profanity = "ignore"', {"offensive": 0.98, "profanity": 0.7, "insult": 0.3, "threat": 0.3}, "review"),
        # Unsure whether a mild word is swearing at all.
        ('profanity = "ignore"', {"offensive": 0.6, "profanity": 0.28}, "allow"),
        # Swearing does not lift a doubtful insult to the score that blocks.
        (
            'profanity = "ignore"\noffensive = { review = 0.5, block = 0.95 }',
            {"offensive": 0.99, "profanity": 0.97, "insult": 0.55},
            "review",
        ),
        ('sexual = "ignore"', {"offensive": 0.9, "sexual": 0.85}, "review"),
        ("sexual = { review = 0.95 }", {"offensive": 0.9, "sexual": 0.85}, "review"),
        ('profanity = "ignore"', {"offensive": 0.95, "profanity": 0.9, "sexual": 0.8}, "review"),
        ('profanity = "ignore"\nsexual = "ignore"', {"offensive": 0.95, "profanity": 0.9, "sexual": 0.8}, "allow"),
        # A rule that is stricter than the detector lets nothing more through.
        ("threat = { review = 0.4 }", {"offensive": 0.7, "threat": 0.38}, "review"),
    ],
)
def test_a_kind_that_is_let_through_neither_hides_an_offence_nor_adds_to_one(monkeypatch, rules, scores, expected):
    monkeypatch.setitem(KEYWORDS, "word", scores)
    assert action(f"[labels]\n{rules}", "That is the word.") == expected


def test_labels_that_are_no_offence_hold_no_post(monkeypatch):
    monkeypatch.setitem(KEYWORDS, "word", {"offensive": 0.95, "obscene": 0.9, "female": 0.9})
    labels = ("offensive", "obscene", "female")
    assert action('[labels]\nobscene = "ignore"', "That is the word.", labels=labels) == "allow"


@pytest.mark.parametrize(
    ("toml", "expected"),
    [(ALLOW_SWEARING, "review"), ("[labels]\noffensive = { review = 0.99 }", "review"), ('unread = "block"', "block")],
)
@pytest.mark.parametrize("text", [FINNISH, f"{FINNISH}, damn", f"{NEWS}{FINNISH}, damn."])
def test_a_swear_word_does_not_get_unread_text_past_a_policy(toml, expected, text):
    decision = stub_detector().analyze(text, policy=policy(toml)).decision
    assert (decision.action, decision.unread) == (expected, True)


@pytest.mark.parametrize(
    "text", ["Thanks.", "You damn idiot.", f"{NEWS}I will kill you.", f"{FINNISH}, damn", NEWS + THAI, "griftcoin", ""]
)
def test_leaving_out_the_spans_changes_no_decision_and_unmasks_nothing(text):
    rules = policy(f'{ALLOW_SWEARING}[words]\nbanned = ["griftcoin"]')
    whole, quick = (stub_detector().analyze(text, policy=rules, spans=spans) for spans in (True, False))
    for name in ("decision", "offensive", "scores", "passages", "offensive_share", "error"):
        assert getattr(quick, name) == getattr(whole, name)
    assert [span.text for span in quick.spans] == ["griftcoin"] * (text == "griftcoin")
    assert all(hidden == "*" for shown, hidden in zip(whole.masked, quick.masked, strict=True) if shown == "*")


def test_allowed_swearing_hides_no_insult_elsewhere_in_a_long_post():
    text = f"That was damn good. {NEWS}Will you just shut up now."
    [reason] = stub_detector().analyze(text, policy=policy(ALLOW_SWEARING)).decision.reasons
    assert (reason.action, text[reason.start : reason.end]) == ("review", "Will you just shut up now.")


def test_an_unread_passage_is_held_and_hides_none_that_was_read():
    assert action("", NEWS + THAI) == "review"
    assert action('unread = "allow"\n[labels]\nsexual = "block"', f"The statue is naked. {NEWS}{THAI}") == "block"


def test_reasons_come_strictest_first_and_survive_json():
    rules = policy("[labels]\ninsult = { review = 0.5 }\nthreat = { block = 0.6 }")
    result = stub_detector().analyze("I will kill you, idiot.", policy=rules)
    found = [(reason.action, reason.label, reason.threshold) for reason in result.decision.reasons]
    assert found == [("block", "threat", 0.6), ("review", "insult", 0.5)]
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize("unread", ["allow", "review", "block"])
@pytest.mark.parametrize("text", [THAI, "", "a " * 150_000], ids=["foreign", "empty", "long"])
def test_unread_text_gets_the_policys_action_and_a_reason(unread, text):
    decision = stub_detector().analyze(text, policy=Policy(unread=unread)).decision
    assert (decision.action, decision.reasons[0].rule) == (unread, "unread")


def test_a_label_that_the_model_lacks_is_an_error_before_any_text_is_read():
    with pytest.raises(MutedError, match=r"labels\.profanity.*offensive, hate"):
        stub_detector(TWO).analyze_many([], policy=policy(ALLOW_SWEARING))
    assert action('[labels]\nhate = "block"', "They are vermin.", labels=TWO) == "block"
    assert action('[labels]\nhate = "block"', "You idiot.", labels=TWO) == "review"


WORDS = Policy(banned=("griftcoin", "buy now", "c++", "h4x", "転売", "ham", "🍍"), allowed=("west ham",))


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "griftcoin",
            "GRIFTCOIN",
            "gr1ftc0in",
            "g r i f t c o i n",
            "grift\u200bcoin",
            "griftcоin",
            "ｇｒｉｆｔｃｏｉｎ",
        ),
        *("griiiiftcoin", "Buy \n now", "C++", "h4x", "転売", "ham", "🍍"),
    ],
)
def test_a_banned_word_is_blocked_marked_and_masked_as_typed(typed):
    text = f"🙂 Have you heard about {typed}, my friend?"
    result = stub_detector().analyze(text, policy=WORDS)
    assert (result.decision.action, result.offensive) == ("block", True)
    assert [text[span.start : span.end] for span in result.spans] == [typed]
    assert result.masked == text.replace(typed, "*" * len(typed))


@pytest.mark.parametrize("text", ["A hamster in Birmingham.", "We buy nowhere else.", "Plan C.", "West Ham won."])
def test_only_whole_words_outside_allowed_phrases_are_banned(text):
    assert stub_detector().analyze(text, policy=WORDS).decision.action == "allow"


def test_a_banned_word_joins_the_span_that_it_overlaps_and_counts_in_unread_text():
    result = stub_detector().analyze("What an idiot plan.", policy=Policy(banned=("idiot plan",)))
    assert [span.text for span in result.spans] == ["idiot plan"]
    assert stub_detector().analyze(f"{THAI} ham", policy=WORDS).decision.action == "block"


def test_a_text_over_the_limit_is_not_searched():
    reasons = stub_detector().analyze("ham " * 60_000, policy=WORDS).decision.reasons
    assert [reason.rule for reason in reasons] == ["unread"]


def test_banned_words_are_read_as_the_page_shows_them():
    text = '<a href="griftcoin">grift<b>coin</b></a>'
    assert stub_detector().analyze(text, policy=WORDS).masked == '<a href="griftcoin">*****<b>****</b></a>'
    quoted = stub_detector().analyze("> griftcoin\n\nPlease stop.", policy=WORDS, quotations=False)
    assert quoted.decision.action == "allow"


def test_an_allowed_word_is_not_marked():
    result = stub_detector().analyze("Damn, what an idiot.", policy=Policy(allowed=("damn",)))
    assert [span.text for span in result.spans] == ["idiot"]
    assert action('[words]\nallowed = ["damn"]', "That was damn good.") == "allow"


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ('unraed = "block"', "unraed"),
        ('unread = "hold"', "unread cannot be 'hold'"),
        ("labels = 3", "labels must be a table"),
        ("[labels]\nhate = 0.8", "labels.hate cannot be 0.8"),
        ("[labels]\nhate = {}", "labels.hate cannot be empty"),
        ("[labels]\nhate = { blok = 0.8 }", "labels.hate.blok"),
        ("[labels]\nhate = { block = 80 }", "labels.hate.block cannot be 80"),
        ("[labels]\nhate = { block = nan }", "labels.hate.block"),
        ("[labels]\nhate = { block = true }", "labels.hate.block"),
        ("[labels]\nhate = { review = 0.9, block = 0.5 }", "labels.hate.review"),
        ('[labels]\nunread = "block"', "Put unread at the top"),
        ('banned = ["a"]', "[words]"),
        ('[words]\nbanned = "spam"', "words.banned must be a list"),
        ('[words]\nbanned = [" "]', "words.banned cannot hold"),
        ('[words]\nbanned = ["Spam"]\nallowed = ["spam"]', "'Spam' is in both"),
        ("[labels]\nhate = block", "line 2"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, toml, named):
    (path := tmp_path / "forum.toml").write_text(toml)
    with pytest.raises(MutedError) as caught:
        Policy.load(path)
    assert named in str(caught.value)
    assert "forum.toml" in str(caught.value)


def test_a_policy_survives_notepad_toml_and_pickling(tmp_path):
    rules = policy('unread = "block"\n[labels]\nhate = { review = 0.2 }\nsexual = "ignore"\n[words]\nbanned = ["é\\""]')
    (path := tmp_path / "forum.toml").write_text(rules.to_toml(), encoding="utf-8-sig", newline="\r\n")
    assert Policy.load(path) == rules == pickle.loads(pickle.dumps(rules))


def test_check_prints_the_decision(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("muted.commands.check.load_detector", lambda _: stub_detector())
    (path := tmp_path / "forum.toml").write_text('[words]\nbanned = ["griftcoin"]')
    assert main(["check", "--policy", str(path), "Have some griftcoin."]) == 0
    assert 'Decision: block\n  "griftcoin" is banned.' in capsys.readouterr().out
    assert main(["check", "--policy", str(tmp_path / "none.toml"), "Hello"]) == 2
