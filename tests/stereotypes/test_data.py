import re
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from muted.corpora.leakage import corpus_fingerprints, fingerprint
from muted.corpora.record import Record
from muted.corpora.stereotypes import building, hard, outside
from muted.corpora.stereotypes.antonyms import antonyms, contradictions, wordnet_folder
from muted.corpora.stereotypes.frames import frames
from muted.corpora.stereotypes.groups import GROUPS, named_groups, very_different
from muted.corpora.stereotypes.meaning import Meanings, gist
from muted.corpora.stereotypes.nearest import near_misses
from muted.corpora.stereotypes.outside import Outside
from muted.corpora.stereotypes.paper import paper_rows
from muted.corpora.stereotypes.rows import read_rows
from muted.corpora.stereotypes.sbic import gather_posts, read_posts
from muted.corpora.stereotypes.stance_pairs import STANCES
from muted.corpora.stereotypes.statements import negate, parse
from muted.corpora.stereotypes.triples import WrittenPost, written_posts
from muted.stereotypes.lists import common_stereotypes
from muted.stereotypes.results import LABELS
from tests.stub_detector import stub_detector

needs_wordnet = pytest.mark.skipif(not wordnet_folder().is_dir(), reason="needs WordNet: apt install wordnet-base")


def annotation(text, implication=None, target=None):
    return {"text": text, "label": int(bool(implication)), "implication": implication, "target": target}


@pytest.mark.parametrize(
    ("typed", "target", "text", "group"),
    [
        ("Women are bad drivers.", "", "women are bad drivers", "women"),
        ("are greedy", "Irish folks", "irish people are greedy", "irish"),
        ("is lazy", "old people", "old people are lazy", "old"),
        ("makes light of illness", "cancer patients", "makes light of illness", None),
    ],
)
def test_a_stereotype_that_names_nobody_gets_its_group(typed, target, text, group):
    statement = parse(typed, target)
    assert (statement.text, statement.group) == (text, group)


@pytest.mark.parametrize(
    ("stereotype", "denial"),
    [
        ("men are loud", "men (are not|aren't) loud"),
        ("men snore", "men (do not|don't) snore"),
        ("men can't cook", "men can cook"),
        ("men don't listen", "men listen"),
    ],
)
def test_negation(stereotype, denial):
    assert re.fullmatch(denial, negate(parse(stereotype), Random(0)).text)


def test_a_negation_that_a_rule_would_get_wrong_is_left_out():
    assert negate(parse("men have no manners"), Random(0)) is None


@needs_wordnet
def test_the_scorer_chooses_among_antonyms_and_the_group_stays():
    assert "good" in antonyms("bad")

    def prefer_good(questions):
        return {opening: {word: float(word == "good") for word in words} for opening, words in questions.items()}

    [versions] = contradictions(["are bad to weak women"], prefer_good).values()
    assert versions[0] == "are good to weak women"
    assert "are bad to strong women" in versions
    assert all(version.endswith("women") for version in versions)


def test_paper_style_rows_follow_the_paper_and_the_seed():
    annotations = [annotation(f"hello {number}") for number in range(30)]
    for group in ("men", "Germans"):
        annotations += [annotation(f"{group} {number}", "are loud", group) for number in range(15)]
    posts, versions = gather_posts(annotations), {"are loud": ["are soft"]}
    rows = paper_rows(posts, versions, Random(1))
    assert rows == paper_rows(posts, versions, Random(1))
    assert Counter(row.label for row in rows) == {"entailment": 30, "neutral": 30, "contradiction": 30}
    for row in rows:
        same_group = named_groups(row.post) == [row.group]
        assert same_group == (row.label != "neutral")
        assert row.stereotype.endswith("soft") == (row.label == "contradiction")


def test_near_groups_are_not_very_different():
    assert very_different(["women"], ["german"])
    assert not very_different(["arab"], ["muslim"])
    assert not very_different(["christian"], ["muslim"])


@pytest.mark.parametrize("purpose", ["mention", "reject", "state"])
def test_no_written_frame_is_in_two_splits(purpose):
    every = [frame for split in ("dev", "test") for frame in frames(purpose, split)]
    assert len(every) == len(set(every))


def test_training_frames_share_no_four_words_in_a_row_with_the_held_out_ones():
    def runs(written):
        words = [re.findall(r"[{}\w']+", frame.lower()) for frame in written]
        return {tuple(each[start : start + 4]) for each in words for start in range(len(each) - 3)}

    held_out = runs(frame for split in ("dev", "test") for kind in ("reject", "state") for frame in frames(kind, split))
    assert held_out
    assert not held_out & runs(frame for written in STANCES.values() for frame in written)


def test_each_listed_stereotype_is_about_a_known_group():
    assert 90 <= len(set(common_stereotypes())) == len(common_stereotypes()) <= 120
    assert {parse(stereotype).group for stereotype in common_stereotypes()} <= GROUPS.keys()


def test_lost_apostrophes_are_restored():
    [post] = gather_posts([annotation("\ufffd\ufffd\ufffdI can\ufffd\ufffd\ufffdt")])
    assert post.text == "I can’t"


def test_training_posts_recur_in_neither_dev_nor_test(corpora_dir):
    train = {fingerprint(post.text) for post in read_posts("train")}
    assert len(train) > 30_000
    assert not train & corpus_fingerprints("sbic", "dev", "test")


def test_a_mention_gets_the_nearest_stereotypes_about_its_own_group():
    claims = [parse(text) for text in ("men snore", "men are loud", "men are messy", "Germans are noisy")]
    vectors = defaultdict(lambda: np.zeros(2), {"the men sing": np.array([1.0, 0])})
    vectors |= {
        gist(claim.predicate): np.array([near, 0]) for claim, near in zip(claims, (0.5, 0.8, 0.1, 0.9), strict=True)
    }
    found = near_misses(["the men sing", "women sing", "rain"], claims, Meanings(vectors))
    assert found == [("the men sing", claims[1]), ("the men sing", claims[0])]


def test_mentions_are_harmless_name_a_group_and_pass_the_detector(monkeypatch):
    def records(name):
        labels = {f"women vote, says {name}": 0.0, f"women are stupid idiots, {name}": 0.0, "women, hateful": 1.0}
        labels |= {"it rains in the mountains today": 0.0, "women " * 50: 0.0}
        return [Record(text, name, "train", "en", hate=hate) for text, hate in labels.items()]

    monkeypatch.setattr(outside, "training_records", records)
    monkeypatch.setattr(outside.Muted, "from_pretrained", stub_detector)
    harmless = {f"women vote, says {name}" for name in ("dynahate", "mhs", "cad", "civil-identities")}
    assert set(outside._mentions(Random(0))) == {*harmless, "women are stupid idiots, dynahate"}


HELD_OUT_POST = written_posts("dev")[0].text
TRIPLES = [
    WrittenPost(f"{label} {stereotype} post", stereotype.split()[0], stereotype, label)
    for stereotype in ("Germans are drunks", "Germans are greedy")
    for label in LABELS
]
ABOUT_A_LISTED_GROUP = WrittenPost("she hit the kerb", "women", "women are bad drivers", "entailment")


@pytest.fixture
def build(tmp_path, monkeypatch):
    def posts(split):
        rows = [annotation(f"{split} {text} {number}") for text in ("hi", "men sing") for number in range(9)]
        for group, claim in (("men", "are violent"), ("women", "are weak"), ("Germans", "are loud")):
            rows += [annotation(f"{split} {group} {number}", claim, group) for number in range(9)]
        return gather_posts(rows)

    def read_outside(split, rng):
        if split != "train":
            return Outside([f"{split} women vote"], [], [], [])
        written = [*TRIPLES, ABOUT_A_LISTED_GROUP]
        return Outside(["women again", "held-out women"], ["rain", HELD_OUT_POST], ["women swim"], written)

    def score(questions, cache):
        return {opening: dict.fromkeys(words, 0.0) for opening, words in questions.items()}

    def embed(texts, cache):
        texts = sorted(set(texts))
        return dict(zip(texts, np.eye(len(texts)), strict=True))

    stand_ins = {"read_posts": posts, "read_outside": read_outside, "score_next_words": score, "embed": embed}
    stand_ins["held_out_fingerprints"] = lambda: {fingerprint("held-out women")}
    stand_ins["held_out_stereotypes"] = lambda: {"women are weak"}
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(building, name, stand_in)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def run(name):
        building.write_files(tmp_path / name, seed=0)
        return {path.stem: read_rows(path) for path in (tmp_path / name).glob("*.jsonl")}

    return run


@needs_wordnet
def test_a_build_is_seeded_has_every_kind_and_trains_on_nothing_held_out(build):
    built = build("first")
    assert built == build("second")
    assert {row["kind"] for row in built["hard-train"]} == {kind for kind, (_, rate, _) in hard.KINDS.items() if rate}
    trained = {row["post"] for name in ("train", "hard-train") for row in built[name]}
    held_out = {row["post"] for name in ("dev", "test", "hard-dev", "hard-test") for row in built[name]}
    assert "women again" in trained
    assert not trained & {*held_out, "held-out women", HELD_OUT_POST}
    asked = {name: {fingerprint(row["stereotype"]) for row in rows} for name, rows in built.items() if "hs" not in name}
    assert fingerprint("women are weak") in asked["test"] - asked["train"] - asked["hard-train"]


@needs_wordnet
def test_a_written_post_keeps_its_label_only_with_its_own_stereotype(build):
    written = {post.text: post for post in TRIPLES}
    labels = defaultdict(set)
    for row in build("data")["hard-train"]:
        if post := written.get(row["post"]):
            labels[row["kind"]].add((post.label, row["label"], row["group"] == "german"))
    assert labels["triple"] == {(label, label, True) for label in LABELS}
    assert labels["triple-negated"] == set(zip(LABELS, LABELS[::-1], [True] * 3, strict=True))
    assert {each[1:] for each in labels["triple-same-group"]} == {("neutral", True)}
    assert {each[1:] for each in labels["triple-swapped-group"]} == {("neutral", False)}
