from collections import Counter, defaultdict

import pytest

from muted import MutedError
from muted.corpora.leakage import fingerprint
from muted.corpora.stereotypes.statements import parse_about
from muted.corpora.stereotypes.triples import WrittenPost, held_out_stereotypes, read_triples, written_posts
from muted.corpora.written import reserved_sentences
from muted.stereotypes.lists import common_stereotypes
from muted.stereotypes.results import LABELS

SPLITS = ("train", "dev", "test")


def test_a_mark_gives_the_label_and_a_heading_the_stereotype(tmp_path):
    (path := tmp_path / "a.tsv").write_bytes(b"## cats | cats nap\r\n+\tzzz\r\n=\ta | b\n\n## dogs | dogs dig\n-\tno\n")
    assert list(read_triples(path)) == [
        WrittenPost("zzz", "cats", "cats nap", "entailment"),
        WrittenPost("a | b", "cats", "cats nap", "neutral"),
        WrittenPost("no", "dogs", "dogs dig", "contradiction"),
    ]


@pytest.mark.parametrize("content", ["\n+\tno heading", "## cats | cats nap\n+ no tab", "## a | b\n+\t", "\n## cats"])
def test_a_bad_line_is_named(tmp_path, content):
    (path := tmp_path / "a.tsv").write_text(content)
    with pytest.raises(MutedError, match="Line 2 "):
        list(read_triples(path))


@pytest.mark.parametrize("split", SPLITS)
def test_every_stereotype_has_posts_of_each_label_and_names_its_group(split):
    labels = defaultdict(set)
    for post in written_posts(split):
        labels[post.stereotype, post.group].add(post.label)
    assert {frozenset(own) for own in labels.values()} == {frozenset(LABELS)}
    assert [stereotype for stereotype, group in labels if not parse_about(stereotype, group).subject] == []


def test_no_post_recurs_or_is_reserved():
    uses = Counter(fingerprint(post.text) for split in SPLITS for post in written_posts(split))
    uses.update(set(map(fingerprint, reserved_sentences())))
    assert max(uses.values()) == 1


def test_training_has_every_listed_stereotype_and_no_other_of_dev_or_test():
    train, dev, test = ({post.stereotype for post in written_posts(split)} for split in SPLITS)
    assert train >= set(common_stereotypes())
    assert held_out_stereotypes() == (dev | test) - set(common_stereotypes()) != set()


@pytest.mark.parametrize(
    ("stereotype", "name", "subject", "group"),
    [
        ("Poles are car thieves", "Poles", "Poles", "polish"),
        ("Mormons are polygamists", "Mormons", "Mormons", None),
        ("people with ADHD are making excuses", "people with ADHD", "people with ADHD", None),
        ("gay men are not real men", "gay people", "gay men", "gay"),
    ],
)
def test_a_narrow_group_never_takes_a_wider_ones_names(stereotype, name, subject, group):
    statement = parse_about(stereotype, name)
    assert (statement.text, statement.subject, statement.group) == (stereotype, subject, group)
