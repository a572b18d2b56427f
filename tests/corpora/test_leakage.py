import pytest

from muted.corpora import Record, load
from muted.corpora.leakage import fingerprint, held_out_fingerprints, training_records, tuning_records, without


@pytest.mark.parametrize(
    "copy",
    [
        "CATS & DOGS   DON’T MIX",
        "RT @some_one: Cats &amp; dogs don't mix! http://t.co/Ab1",
        "@USER0 @USER1 Cats & dogs |LBR| don't mix URL",
        "rt @user cats & dogs don ' t mix @url",
        "Ｃａｔｓ & dogs\ndon't mix &#128578;",
    ],
)
def test_copies_of_a_post_share_a_fingerprint(copy):
    assert fingerprint(copy) == fingerprint("Cats & dogs don't mix.")


def test_different_posts_do_not():
    posts = ["cats mix", "art cats mix", "cats mix 2", "🙂", "👍", "@user猫が好き", "@user犬が好き"]
    assert len({fingerprint(post) for post in posts}) == len(posts)


def test_both_sides_of_parallel_text_are_checked():
    pairs = [("Hallo!", "Hello!"), ("Danke.", "Thanks."), ("Ja.", "Yes.")]
    records = [Record(text, "demo", "train", "de", translation=english) for text, english in pairs]
    assert without(records, frozenset({"hallo", "thanks"})) == records[2:]


def texts(records):
    """Compared without `fingerprint`, so that a fault in it cannot hide a leak."""
    return {" ".join(record.text.lower().split()) for record in records}


@pytest.mark.parametrize(
    ("name", "other", "split"),
    [
        ("civil-adce", "tsd", "test"),
        ("civil-identities", "tsd", "test"),
        ("davidson", "sbic", "test"),
        ("sbic", "sbic", "dev"),
        ("jigsaw-wiki", "jigsaw-attrs", "test"),
    ],
)
def test_known_overlaps_are_removed_and_little_else(corpora_dir, name, other, split):
    held_out, published, kept = texts(load(other, split)), load(name, "train"), training_records(name)
    assert held_out & texts(published)
    assert not held_out & texts(kept)
    assert len(kept) > (0.8 if name == "jigsaw-wiki" else 0.9) * len(published)


def test_held_out_parallel_text_is_known_on_both_sides(corpora_dir):
    pairs = load("tatoeba-laser", "dev")
    sides = [Record(text, "demo", "train", "en") for pair in pairs for text in (pair.text, pair.translation)]
    assert without(sides, held_out_fingerprints()) == []


def test_german_tbo_is_neither_trained_nor_tuned_on(corpora_dir):
    tweets = {fingerprint(record.text) for record in load("german-tbo", "test")}
    assert tweets <= held_out_fingerprints()
    germeval = training_records("germeval2018") + tuning_records("germeval2018")
    assert tweets.isdisjoint(fingerprint(record.text) for record in germeval)


def test_tuning_data_holds_no_test_text(corpora_dir):
    test = texts(load("tsd", "test"))
    assert test & texts(load("civil-adce", "dev"))
    assert not test & texts(tuning_records("civil-adce"))
