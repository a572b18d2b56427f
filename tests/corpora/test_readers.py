import re
from collections import Counter
from functools import cache

import pytest

from muted.corpora import CORPORA, LABELS, Pair, load, table, word_list
from muted.corpora.leakage import fingerprint
from muted.corpora.reading import decode_markup, hindi_by_script
from muted.corpora.span_corpora import paired_record, runs
from muted.corpora.word_lists import listed_words
from muted.errors import MutedError

# Rows in train, dev and test. The written posts, which grow, have tests of their own.
SIZES = {
    "tsd": (7939, 690, 2000),
    "tsd-typed": (13375, 718, 2007),
    "tbo": (3000, 500, 500),
    "german-tbo": (0, 0, 256),
    "sbic": (35423, 4666, 4691),
    "civil-adce": (8099, 1157, 0),
    "civil-identities": (20414, 2917, 0),
    "jigsaw-wiki": (10657, 1523, 0),
    "wiki-context": (0, 0, 10000),
    "davidson": (21685, 3098, 0),
    "olid": (11916, 1324, 860),
    "dynahate": (20000, 500, 2000),
    "dynahate-rest": (18618, 0, 0),
    "paradetox-en": (27683, 3987, 0),
    "germeval2018": (4158, 595, 3532),
    "gahd": (7701, 1649, 1646),
    "ross2016": (410, 59, 0),
    "mlma": (8453, 1208, 0),
    "ftr": (2499, 357, 0),
    "toxifrench": (0, 0, 1388),
    "toxifrench-jigsaw": (1032, 168, 0),
    "offendes": (14621, 2089, 13606),
    "told-br": (15750, 2625, 2625),
    "ja-toxic": (0, 0, 437),
    "jigsaw-attrs": (35440, 5808, 5902),
    "mhs": (20688, 500, 2000),
    "cad": (13377, 4430, 5249),
    "edos": (14000, 2000, 4000),
    "conda": (18074, 6658, 0),
    "convabuse": (1660, 583, 669),
    "toxicr": (9642, 1604, 1605),
    "jigsaw-ml-valid": (6000, 1000, 1000),
    "jigsaw-mt": (15178, 2170, 0),
    "poleval-cbd": (8776, 1250, 1000),
    "russe-detox": (13876, 1597, 875),
    "ru-distorted": (2060, 344, 345),
    "ru-uk-youtube": (1474, 247, 243),
    "tr-offensive": (42398, 1756, 8851),
    "cold": (25590, 6415, 5320),
    "kmhas": (21865, 4386, 4386),
    "beep": (6909, 987, 471),
    "apeach": (0, 0, 3770),
    "lhsab": (4299, 726, 723),
    "mpold": (3000, 500, 500),
    "omcd": (5225, 732, 1584),
    "thar": (8661, 1444, 1444),
    "uli-hi": (5420, 775, 1515),
    "xhate999": (0, 0, 1800),
    "hatecheck": (0, 0, 3728),
    "mhc": (0, 0, 14799),
    "mhc-it-nl-pl": (0, 0, 11270),
    "mhc-ar-hi-zh": (0, 0, 10513),
    "open2ch": (41745, 0, 0),
    "fr-haine2022": (55255, 0, 0),
    "de-potts": (12688, 0, 0),
    "cs-facebook-election": (24860, 0, 0),
    "uk-tweets": (10504, 0, 0),
    "id-tweets": (10090, 0, 0),
    "victsd": (9934, 0, 0),
    "sv-reviews": (9601, 0, 0),
    "nl-politics-tweets": (2054, 0, 0),
    "it-twittiro": (1421, 0, 0),
    "goemotions": (53993, 0, 0),
    "senti4sd": (4331, 0, 0),
    "medical-mqp": (4567, 0, 0),
    "tatoeba-anki": (475865, 0, 0),
    "tatoeba-asia": (50694, 0, 0),
    "tatoeba-nl": (52652, 0, 0),
    "tatoeba-pl": (43050, 0, 0),
    "tatoeba-sv": (25286, 0, 0),
    "tatoeba-laser": (0, 5000, 0),
    "ntrex": (11982, 0, 0),
    "ntrex-asia": (13979, 0, 0),
    "ntrex-more": (15976, 0, 0),
    "open2ch-labelled": (2400, 600, 0),
}


@pytest.fixture(scope="module")
def records(corpora_dir):
    return cache(lambda name: list(CORPORA[name].read()))


@pytest.mark.parametrize("name", [name for name in CORPORA if name != "written"])
def test_a_corpus_is_read_whole_and_as_catalogued(records, name):
    splits = Counter(record.split for record in records(name))
    assert (splits["train"], splits["dev"], splits["test"]) == SIZES[name]
    assert set(splits) == set(CORPORA[name].splits)
    assert {record.language for record in records(name)} == set(CORPORA[name].languages.split())
    assert {record.corpus for record in records(name)} == {name}
    for offensive, hate, *others in {record.labels for record in records(name)}:
        assert all(label is None or 0 <= label <= 1 for label in (offensive, hate, *others))
        assert offensive != 0 or hate == 0 or name == "tsd-typed"
        insult, threat, profanity, _, severe = others
        if offensive is not None and offensive < 0.5:
            assert all(kind is None or kind < 0.5 for kind in (hate, insult, threat, profanity, severe))
        assert CORPORA[name].kind == "labelled" or {offensive, hate, *others} == {None}


def test_suites_and_small_test_sets_are_never_offered_for_training():
    suites = {"hatecheck", "mhc", "mhc-it-nl-pl", "mhc-ar-hi-zh"}
    test_only = {"german-tbo", "wiki-context", "toxifrench", "ja-toxic", "xhate999", "apeach"}
    assert {name for name, corpus in CORPORA.items() if corpus.splits == ("test",)} == suites | test_only


@pytest.mark.parametrize(
    "name", ["dynahate", "dynahate-rest", "gahd", "ross2016", "ftr", "sbic", "mhs", "edos", "thar", "hatecheck", "mhc"]
)
def test_a_hate_only_corpus_says_nothing_about_offensive(records, name):
    assert {record.offensive for record in records(name)} == {None}
    assert {0, 1} <= {record.hate for record in records(name)}


@pytest.mark.parametrize(
    ("name", "positives"),
    [
        ("ja-toxic", {"offensive": 29}),
        ("wiki-context", {"offensive": 59}),
        ("told-br", {"offensive": 9255, "hate": 376, "insult": 1869, "profanity": 2403}),
        (
            "jigsaw-attrs",
            {"offensive": 10219, "hate": 881, "insult": 4941, "threat": 298, "profanity": 5323, "severe": 1018},
        ),
        ("cad", {"offensive": 4086, "hate": 2281, "insult": 2167}),
        ("edos", {"hate": 4854, "threat": 443}),
        ("convabuse", {"offensive": 559, "hate": 111, "sexual": 192, "severe": 80}),
        ("cold", {"offensive": 17922, "hate": 1818}),
        ("kmhas", {"offensive": 13937, "hate": 7079, "profanity": 4497}),
        ("beep", {"offensive": 4721, "hate": 1476}),
        ("mpold", {"offensive": 675, "hate": 180, "profanity": 36}),
        ("uli-hi", {"offensive": 3917}),
        ("apeach", {"offensive": 1922}),
    ],
)
def test_votes_and_classes_become_labels(records, name, positives):
    labels = (pair for record in records(name) for pair in zip(LABELS, record.labels, strict=True))
    assert Counter(label for label, value in labels if value and value >= 0.5) == positives


def test_a_label_is_unknown_where_a_corpus_did_not_ask_for_it(records):
    assert {record.offensive for record in records("cad")} == {None, 1}
    assert {record.hate for record in records("uli-hi") if record.offensive} == {None}
    swearing = [record for record in records("poleval-cbd") if "kurwa" in record.text.lower()]
    assert {record.offensive for record in swearing if record.split != "test"} == {None, 1}
    assert None not in {record.offensive for record in records("poleval-cbd") if record.split == "test"}


def test_a_translated_jigsaw_comment_has_the_split_of_its_original(records):
    splits = {fingerprint(record.text): record.split for record in records("jigsaw-attrs")}
    known = [record for record in records("toxifrench-jigsaw") if fingerprint(record.translation) in splits]
    assert len(known) > 500
    assert {splits[fingerprint(record.translation)] for record in known if record.split == "train"} == {"train"}


def test_the_model_s_labels_fall_on_the_posts_that_it_read(records):
    """A third were chosen for holding a listed word. If the places shifted, hardly any would."""
    posts = records("open2ch-labelled")
    assert sum(bool(listed_words(record.text, "ja")) for record in posts) > 0.3 * len(posts)


def test_a_table_deals_rows_to_splits_and_a_repeat_stays_in_the_first(monkeypatch):
    files = {"demo/train.csv": ["a", "held", "b", "", "c", "unsure"], "demo/test.csv": ["held"]}
    monkeypatch.setattr(table, "sources", lambda: files)
    demo = table.Table(
        "demo",
        "en",
        "",
        "",
        {"test.csv": table.TEST, "tr*.csv": ("train", "train", "dev")},
        labels=lambda row: None if row["text"] == "unsure" else {"offensive": row["text"] == "a"},
        rows=lambda file: ({"text": text} for text in files[file]),
    )
    read = [(record.text, record.split, record.offensive, record.hate) for record in demo.read()]
    assert read == [("held", "test", 0, 0), ("a", "train", 1, None), ("b", "dev", 0, 0), ("c", "train", 0, 0)]


def test_hindi_is_told_by_its_script_and_not_by_its_links():
    assert hindi_by_script("@a_long_handle नमस्ते https://example.org/page") == "hi"
    assert hindi_by_script("namaste dost जी") == "hi-Latn"


@pytest.mark.parametrize("name", ["davidson", "germeval2018", "dynahate", "mlma", "ftr"])
def test_no_file_format_debris_is_left_in_the_text(records, name):
    debris = re.compile(r"&amp;|&#\d+;|\|LBR\||\\u[0-9a-f]{4}|[\x13-\x1d\ud800-\udfff]")
    assert not [record.text for record in records(name) if debris.search(record.text)]


@pytest.mark.parametrize(("name", "unmatched"), [("tbo", 273), ("german-tbo", 2)])
def test_tbo_strings_that_are_not_in_their_tweet_are_counted(records, name, unmatched):
    assert sum(record.meta["unmatched"] for record in records(name)) == unmatched


@pytest.mark.parametrize("name", ["tsd", "tbo", "german-tbo"])
def test_spans_lie_in_their_text(records, name):
    assert all(0 <= start < end <= len(record.text) for record in records(name) for start, end in record.spans)


def test_listed_words_match_whole_words_in_any_case(corpora_dir):
    assert "sucks" in word_list("en")
    assert listed_words("It SUCKS in Scunthorpe.", "en") == [(3, 8)]


def test_words_match_anywhere_in_a_language_without_spaces_and_nowhere_without_a_list(corpora_dir):
    word = max(word_list("zh"), key=len)
    assert listed_words(f"今天{word}今天", "zh") == [(2, 2 + len(word))]
    assert (word_list("uk"), listed_words("It sucks.", "uk")) == ([], [])


def paired(text, *pairs):
    row = {
        f"T{number} {part}": value
        for number, pair in enumerate(pairs, 1)
        for part, value in zip(("Target", "Argument", "Harmful"), pair, strict=True)
    }
    return paired_record(text, row, "tbo", "train", "en")


def test_tbo_strings_match_whole_words_whatever_their_case_and_apostrophe():
    record = paired("Foolish y’all, fool", ("Y'all", "fool ", "yes"), ("NULL ", "Foolish", "NO"))
    assert record.pairs == (Pair((15, 19), (8, 13), True), Pair((0, 7), None, False))


def test_a_repeated_tbo_pair_takes_the_next_occurrence():
    record = paired("Al is dumb. Again: Al is dumb.", ("Al", "dumb", "YES"), ("Al", "dumb", "YES"))
    assert [pair[:2] for pair in record.pairs] == [((6, 10), (0, 2)), ((25, 29), (19, 21))]


def test_a_tbo_target_that_is_not_found_does_not_become_a_null_target():
    record = paired("people are dumb", ("poeple", "dumb", "YES"))
    assert (record.spans, record.pairs, record.meta["unmatched"]) == (((11, 15),), (), 1)


def test_character_positions_become_half_open_spans():
    assert runs([7, 1, 2, 3, 3]) == ((1, 4), (7, 8))
    assert runs([]) == ()


def test_markup_is_decoded_but_a_bare_ampersand_stays():
    assert decode_markup("a &amp;amp; b &#128578; |LBR| this&nothing") == "a & b 🙂\nthis&nothing"


@pytest.mark.parametrize(
    ("name", "split", "message"), [("nope", "train", "tsd, tsd-typed, tbo"), ("hatecheck", "train", "only: test")]
)
def test_an_unknown_corpus_or_split_lists_the_choices(name, split, message):
    with pytest.raises(MutedError, match=message):
        load(name, split)
