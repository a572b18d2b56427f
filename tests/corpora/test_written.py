import re

import pytest

from muted.corpora import CORPORA, LABELS, Pair
from muted.corpora.record import SPLITS
from muted.corpora.written import FOLDER, read_posts, written, written_prose, written_words
from muted.errors import MutedError

LANGUAGES = CORPORA["written"].languages.split()
WORD_KINDS = ("group", "insult", "rude", "name", "innocent")


@pytest.fixture
def read(tmp_path):
    def posts(content, name="en.demo.tsv"):
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return list(read_posts(tmp_path / name, "train"))

    return posts


@pytest.fixture(scope="module")
def posts():
    return list(written())


def test_every_line_of_every_file_is_read(posts):
    files = [path for split in SPLITS for path in (FOLDER / split).glob("*")]
    assert [path.name for path in files if not re.fullmatch(r"[\w-]+\.[\w-]+\.(tsv|txt)", path.name)] == []
    for suffix, read in ((".tsv", posts), (".txt", written_prose())):
        lines = [line for path in files if path.suffix == suffix for line in path.read_bytes().split(b"\n")]
        assert len(read) == sum(bool(line.strip()) for line in lines)


def test_no_mark_is_left_in_a_post_and_spans_lie_in_their_text(posts):
    assert [post.text for post in posts if re.search(r"[\[{]\d[\d,]*:", post.text)] == []
    for post in posts:
        places = (*(post.spans or ()), *post.meta["targets"])
        assert all(0 <= start < end <= len(post.text) for start, end in places), post.text


def test_each_split_has_harmless_and_offensive_posts_in_every_language(posts):
    sides = {(post.split, post.language, post.offensive) for post in posts}
    splits = {"train"} | {post.split for post in posts}
    assert sides == {(split, language, side) for split in splits for language in LANGUAGES for side in (0, 1)}


def test_dev_and_test_posts_have_every_label(posts):
    assert [post.text for post in posts if post.split != "train" and None in post.labels] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_of_a_word_list_is_a_word_of_a_known_kind(language):
    words = [word for kind in WORD_KINDS for word in written_words(language, kind)]
    assert len(words) == len((FOLDER / f"words/{language}.tsv").read_bytes().splitlines())
    assert all(word and word == word.strip() for word in words)


@pytest.mark.parametrize(
    ("letters", "known"),
    [
        ("-", dict.fromkeys(LABELS, 0)),
        ("s", dict.fromkeys(LABELS, 0) | {"sexual": 1}),
        ("tv", dict.fromkeys(LABELS, 0) | {"offensive": 1, "threat": 1, "severe": 1}),
        ("oip?", {"offensive": 1, "hate": 0, "insult": 1, "profanity": 1}),
        ("o??", {"offensive": 1}),
    ],
)
def test_letters_become_labels(read, letters, known):
    [post] = read(f"{letters}\tsome text\n")
    assert {label: value for label, value in zip(LABELS, post.labels, strict=True) if value is not None} == known


def test_marks_become_offsets_into_the_plain_text(read):
    [post] = read("oi\t{1,2:Al} is [1:a fool], [2:a clown] and [3:wrong] [sic]\r\n\n")
    assert (post.text, post.language, post.meta["batch"]) == ("Al is a fool, a clown and wrong [sic]", "en", "demo")
    assert post.pairs == (Pair((6, 12), (0, 2), None), Pair((14, 21), (0, 2), None), Pair((26, 31), None, None))


def test_spans_are_unknown_without_marks_and_always_in_german(read):
    assert [post.spans for post in read("o\tgo away\n-\tgood morning\n")] == [None, ()]
    german = read("oi\t{1:du} [1:Clown]\n-\tguten Morgen\n", "de.demo.tsv")
    assert [(post.spans, post.pairs, post.meta["targets"]) for post in german] == [(None, None, ())] * 2


@pytest.mark.parametrize("line", ["o no tab", "x\tunknown letter", "o\t ", "o\ttwo\ttabs", "\tno labels"])
def test_a_malformed_line_is_named(read, line):
    with pytest.raises(MutedError, match=r"Line 2 of .*en\.demo\.tsv"):
        read(f"-\tfine\n{line}\n")
