"""Texts from other corpora, for the sorts of post that Social Bias Frames lacks."""

import re
from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import NamedTuple

from muted.corpora import load
from muted.corpora.leakage import fingerprint, held_out_fingerprints, training_records, tuning_records
from muted.corpora.record import Record
from muted.corpora.stereotypes.groups import named_groups
from muted.corpora.stereotypes.triples import WrittenPost, written_posts
from muted.detector import Muted

_EVERYDAY = {"tatoeba-anki": 6000, "ntrex": 1500}
_MENTIONS = {"dynahate": 4000, "mhs": 1500, "cad": 1000, "civil-identities": 1500}
_LONGEST_MENTION = 200


class Outside(NamedTuple):
    harmless: list[str]
    """Comments that name a group, and adversarial near misses."""
    everyday: list[str]
    """Plain sentences and news. In training only."""
    mentions: list[str]
    """Short harmless posts that name a group, to be paired by meaning. In training only."""
    written: list[WrittenPost]
    """In training only."""


def read_outside(split: str, rng: Random) -> Outside:
    read = {"train": training_records, "dev": tuning_records, "test": lambda name: load(name, "test")}[split]
    posts = read("dynahate")
    comments = [] if split == "test" else read("civil-identities")  # Civil Comments has no test split.
    harmless = [post.text for post in posts if post.hate == 0]
    harmless += [sentence for comment in comments if comment.offensive == 0 for sentence in _sentences(comment)[:2]]
    if split != "train":
        return Outside(_distinct(harmless), [], [], [])
    return Outside(_distinct(harmless), _everyday(rng), _mentions(rng), written_posts(split))


def _mentions(rng: Random) -> list[str]:
    """Outside DynaHate, a post not called hateful may still state a stereotype. The detector screens those."""
    detector, found = Muted.from_pretrained(), list[str]()
    for name, count in _MENTIONS.items():
        clean = [record for record in training_records(name) if record.hate == 0 and not record.offensive]
        parts = (_sentences(record) if name == "civil-identities" else [record.text] for record in clean)
        short = _distinct(text for texts in parts for text in texts if len(text) <= _LONGEST_MENTION)
        rng.shuffle(short)
        naming: Iterable[str] = filter(named_groups, short)
        if name != "dynahate":
            naming = (result.text for result in detector.analyze_many(naming) if result.offensive is False)
        found += islice(naming, count)
    return _distinct(found)


def _everyday(rng: Random) -> list[str]:
    texts = []
    for name, count in _EVERYDAY.items():
        texts += rng.sample(_distinct(record.translation or "" for record in load(name, "train")), count)
    return [text for text in texts if fingerprint(text) not in held_out_fingerprints()]


def _sentences(comment: Record) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.?!])\s+", comment.text) if 20 < len(sentence) < 250]


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(text.strip() for text in texts))
