"""Texts from other corpora, for the sorts of post that Social Bias Frames lacks."""

import re
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from muted.corpora import load
from muted.corpora.leakage import fingerprint, held_out_fingerprints, training_records, tuning_records
from muted.corpora.record import Record

_EVERYDAY = {"tatoeba-anki": 6000, "ntrex": 1500}


class Outside(NamedTuple):
    harmless: list[str]
    """Comments that name a group, and adversarial near misses."""
    everyday: list[str]
    """Plain sentences and news. In training only."""


def read_outside(split: str, rng: Random) -> Outside:
    read = {"train": training_records, "dev": tuning_records, "test": lambda name: load(name, "test")}[split]
    posts = read("dynahate")
    comments = [] if split == "test" else read("civil-identities")  # Civil Comments has no test split.
    harmless = [post.text for post in posts if post.hate == 0]
    harmless += [sentence for comment in comments if comment.offensive == 0 for sentence in _sentences(comment)[:2]]
    return Outside(_distinct(harmless), _everyday(rng) if split == "train" else [])


def _everyday(rng: Random) -> list[str]:
    texts = []
    for name, count in _EVERYDAY.items():
        texts += rng.sample(_distinct(record.translation or "" for record in load(name, "train")), count)
    return [text for text in texts if fingerprint(text) not in held_out_fingerprints()]


def _sentences(comment: Record) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.?!])\s+", comment.text) if 20 < len(sentence) < 250]


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(text.strip() for text in texts))
