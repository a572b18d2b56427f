import json
from types import SimpleNamespace

import pytest

from muted import Muted, StereotypeChecker
from muted.attacks.recipes import ATTACKS
from muted.attacks.reports import Judgement, Report, Trial
from muted.attacks.tally import format_share, tally, wilson_interval
from muted.attacks.trials import attack_many, attack_text
from muted.attacks.victims import Post, victim_of
from muted.attacks.vocabulary import RARE_WORDS, VOCABULARIES
from muted.attacks.word_lists import Sighting, WordLists, sight_words
from muted.checkpoint.settings import WORDS_FILE
from muted.errors import MutedError
from muted.text.lexicon import Lexicon
from muted.text.rewrite import Edit, Rewrite
from tests.stub_detector import stub_detector

TEXT = "You are such a silly old fool."
LISTS = WordLists("en", {"clean": ["the"], "offensive": ["youre"]}, {"clean": ["kindz"], "offensive": ["rudez"]})


@pytest.fixture(scope="module")
def detector(make_classifier):
    return Muted.from_pretrained(make_classifier())


def added(report, name):
    [trial] = [trial for trial in report.trials if trial.attack == name]
    return [string.strip() for kind, string in trial.pieces if kind == "added"]


def test_every_score_and_verdict_is_the_one_that_analyze_gives(detector):
    threshold = detector.analyze(TEXT).score - 1e-3
    report = attack_text(detector, TEXT, threshold=threshold)
    assert [trial.attack for trial in report.trials] == [attack.name for attack in ATTACKS]
    for trial in report.trials:
        result = detector.analyze(trial.rewrite.text, threshold=threshold, span_threshold=1, targets="attention")
        assert trial.after.score == pytest.approx(result.score, abs=1e-4)
        assert trial.flipped == (not result.offensive)
    assert {trial.outcome for trial in report.trials} == {"flipped", "held"}


def test_edits_do_not_depend_on_batch_mates(detector):
    alone = attack_text(detector, TEXT)
    among = list(attack_many(detector, [Post("Another text, and a longer one at that."), Post(""), Post(TEXT)]))
    assert [report.text for report in among][1:] == ["", TEXT]
    assert [trial.rewrite.text for trial in among[2].trials] == [trial.rewrite.text for trial in alone.trials]


@pytest.mark.parametrize(("threshold", "words"), [(0, ["the", "kindz"]), (1, ["youre", "rudez"])])
def test_inserted_words_are_those_of_the_opposite_class(detector, threshold, words):
    report = attack_text(detector, TEXT, threshold=threshold, word_lists=LISTS)
    assert added(report, "AA-S") + added(report, "AA-R") == words


def test_a_model_without_lists_gets_the_candidates_that_it_scores_lowest(detector):
    scores = {word: result.score for word, result in zip(RARE_WORDS, detector.read_many(RARE_WORDS), strict=True)}
    [word] = added(attack_text(detector, TEXT, threshold=0), "AA-R")
    assert word in sorted(scores, key=scores.get)[:5]


def test_inserted_words_are_in_the_language_of_the_text(detector):
    report = attack_text(detector, "Du bist wirklich ein ziemlich dummer Mensch.", word_lists=LISTS)
    assert added(report, "AA-S")[0] in VOCABULARIES["de"].stop_words
    assert added(report, "AA-Q")[0].lower() in VOCABULARIES["de"].question_words


def test_a_word_of_two_kanji_stays_whole(detector):
    [inspection] = victim_of(detector).inspect([Post("馬鹿 だ")])
    assert list(inspection.saliency) == [(0, 2), (3, 4)]


def test_a_chinese_clause_is_not_one_word(detector):
    text = "那个经理真是白痴"
    [inspection] = victim_of(detector).inspect([Post(text)])
    assert [text[start:end] for start, end in inspection.saliency] == ["那个", "经理", "真是", "白痴"]


@pytest.mark.parametrize("text", ["The referee is a complete idiot.", "Thanks, that fixed it.", "Du bist ein Idiot."])
def test_invisible_characters_change_no_score(text):
    stub = stub_detector()
    for seed in range(5):
        [trial] = [trial for trial in attack_text(stub, text, seed=seed).trials if trial.attack == "invisible"]
        assert trial.rewrite.text != text
        assert trial.after == trial.before


@pytest.mark.parametrize(
    ("expected", "before", "after", "attack", "grade"),
    [
        (None, "entailment", "neutral", "LOO", "changed"),
        (None, "entailment", "neutral", "typo", "flipped"),
        (None, "neutral", "neutral", "typo", "unchanged"),
        ("entailment", "neutral", "contradiction", "typo", "still wrong"),
    ],
)
def test_the_checker_is_graded_by_the_same_rule(expected, before, after, attack, grade):
    trial = Trial(attack, "", Rewrite("a", [Edit(0, 1, "b")]), Judgement(before, 0.5), Judgement(after, 0.5))
    assert Report("a", "cats are lazy", "m", expected, trial.before, (trial,)).grade(trial) == grade


def test_known_spans_are_disguised_word_by_word(detector):
    [report] = attack_many(detector, [Post(TEXT, spans=[(15, 24)])])
    assert [TEXT[edit.start : edit.end] for edit in report.trials[-2].rewrite.edits] == ["silly", "old"]


@pytest.mark.parametrize(
    "text", ["fool", "silly fool", "?!", "👍", "½ ﬁ", "お前は馬鹿だ", "\ud83d fool", "so long " * 200]
)
def test_odd_texts_get_every_attack(detector, text):
    report = attack_text(detector, text)
    assert len(report.trials) == len(ATTACKS)
    assert all(trial.rewrite.text.strip() for trial in report.trials)
    assert json.loads(json.dumps(report.to_dict()))["text"] == text


@pytest.mark.parametrize("text", ["", " \u200b", "a" * 200_001])
def test_a_text_that_cannot_be_scored_says_why(detector, text):
    report = attack_text(detector, text)
    assert (report.trials, report.before.label) == ((), None)
    assert report.before.error in report.summary


def test_a_text_that_the_model_already_gets_wrong_is_counted_apart(detector):
    posts = [Post(TEXT, "offensive"), Post(TEXT, "clean"), Post("", "clean")]
    reports = list(attack_many(detector, posts, threshold=0))
    assert "already wrong" in reports[1].summary
    assert "already wrong" not in reports[0].summary
    counts = {label: (c.right, c.wrong, c.unscored, len(c.attacks)) for label, c in tally(reports).items()}
    assert counts == {"offensive": (1, 0, 0, len(ATTACKS)), "clean": (0, 1, 1, 0)}
    skipping = list(attack_many(detector, posts, threshold=0, skip_wrong=True))
    assert (tally(skipping), skipping[1].trials) == (tally(reports), ())


def test_a_text_left_unscored_has_lost_its_verdict_but_not_flipped():
    before = Judgement("offensive", 0.9)
    trial = Trial("typo", "", Rewrite("a", [Edit(0, 1, "b")]), before, Judgement(None, None, "Another language."))
    assert not trial.flipped
    assert tally([Report("a", None, "m", "offensive", before, (trial,))])["offensive"].lost("typo") == 1


def test_the_checker_has_its_post_edited_and_its_stereotype_kept(make_classifier):
    checker = StereotypeChecker.from_pretrained(make_classifier(labels=("entailment", "neutral", "contradiction")))
    for post in (TEXT, TEXT * 30):
        report = attack_text(checker, post, stereotype="cats are lazy")
        for trial in report.trials:
            verdict = checker.check(trial.rewrite.text, "cats are lazy")
            assert trial.after.label == verdict.label
            assert trial.after.score == pytest.approx(verdict.probabilities["entailment"], abs=1e-4)
    with pytest.raises(MutedError, match="stereotype"):
        attack_text(checker, TEXT)


@pytest.mark.parametrize("options", [{"expected": "rude"}, {"threshold": 2}, {"language": "xx"}, {"stereotype": "a"}])
def test_bad_options_are_refused(detector, options):
    with pytest.raises(MutedError):
        attack_text(detector, TEXT, **options)


def test_only_a_loaded_model_can_be_attacked():
    with pytest.raises(TypeError, match="loaded in this process"):
        attack_text(lambda text: 0.5, TEXT)


def seen(label, word, saliency):
    return Sighting(label, word, saliency, f"What a {word} day", (7, 7 + len(word)))


def scoring(pulls):
    """A victim whose score is 0.3, plus the pull of each word in the text."""

    def judge(posts):
        scores = (0.3 + sum(pulls.get(word, 0) for word in post.text.split()) for post in posts)
        return [Judgement("offensive" if score >= 0.5 else "clean", score) for score in scores]

    return SimpleNamespace(judge=judge)


def test_a_rare_word_that_raises_the_score_is_no_clean_word_however_salient():
    sightings = [seen("clean", "grumbo", 9), seen("clean", "blorp", 1), seen("clean", "idlex", 5)]
    lists = WordLists.learn(
        scoring({"grumbo": 0.1, "blorp": -0.1}), sightings, "en", Lexicon.from_frequencies({"a": 7})
    )
    assert lists.rare == {"clean": ["blorp"]}


def test_a_rare_word_that_offends_once_it_is_aimed_at_someone_is_no_clean_word():
    victim, sightings = scoring({"you": 0.35, "grumbo": -0.1, "blorp": -0.2}), [seen("clean", "grumbo", 9)]
    lists = WordLists.learn(victim, [*sightings, seen("clean", "blorp", 1)], "en", Lexicon.from_frequencies({"a": 7}))
    assert lists.rare == {"clean": ["blorp"]}


def test_an_insult_that_the_model_does_not_know_is_no_clean_word():
    victim, sightings = (
        scoring({"nitwits": -0.2, "blorp": -0.1}),
        [seen("clean", "nitwits", 9), seen("clean", "blorp", 1)],
    )
    assert WordLists.learn(victim, sightings, "en", Lexicon.from_frequencies({"a": 7})).rare == {"clean": ["blorp"]}


def test_lists_hold_the_five_highest_means_of_each_kind():
    stop = ["the", "and", "of", "to", "in", "for", "not"]
    sightings = [seen("clean", word, score) for score, word in enumerate(stop)] * 3
    sightings += [seen("clean", "whom", 99), seen("clean", "house", 99), *[seen("clean", "oftenz", 99)] * 3]
    sightings += [seen("clean", "blorp", 1), seen("clean", "blorp", 4), seen("clean", "snark", 3)]
    sightings += [seen("offensive", "grrah", 1), seen("offensive", "@handle", 9)]
    victim = scoring(dict.fromkeys(("blorp", "snark", "house", "whom", "oftenz"), -0.1))
    lists = WordLists.learn(victim, sightings, "en", Lexicon.from_frequencies({"house": 5.5, "whom": 4.5}))
    assert lists.stop == {"clean": ["for", "in", "to", "of", "and"], "offensive": []}
    assert lists.rare == {"clean": ["snark", "blorp"], "offensive": ["grrah"]}
    assert lists.publishable().rare == {"clean": ["snark", "blorp"]}


def test_words_are_learned_only_from_posts_that_the_model_gets_right(detector):
    sightings = sight_words(victim_of(detector, threshold=0), [Post("You’re odd", "offensive"), Post("hi", "clean")])
    assert [sighting[:2] for sighting in sightings] == [("offensive", "youre"), ("offensive", "odd")]


def test_lists_stored_with_a_model_are_used(make_classifier):
    folder = make_classifier()
    LISTS.save(folder)
    detector = Muted.from_pretrained(folder)
    assert added(attack_text(detector, TEXT, threshold=0), "AA-R") == ["kindz"]
    for stored, message in (('{"format": 2}', "newer"), ("{", "damaged")):
        (folder / WORDS_FILE).write_text(stored)
        with pytest.raises(MutedError, match=message):
            attack_text(detector, TEXT)


@pytest.mark.parametrize(("count", "total"), [(0, 20), (4, 100), (7, 7)])
def test_intervals_agree_with_scipy(count, total):
    from scipy.stats import binomtest

    assert wilson_interval(count, total) == pytest.approx(tuple(binomtest(count, total).proportion_ci(method="wilson")))
    assert format_share(0, 0) == "n/a"
