"""Keep dev and test texts out of training, across corpora: many of them sample the same posts."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import regex

from muted.corpora.catalogue import CORPORA, load
from muted.corpora.reading import decode_markup
from muted.corpora.record import Record
from muted.corpora.written import reserved_sentences

# What publishers rewrite or strip, each in their own way: links, handles, their placeholders and the retweet mark.
_PLATFORM_MARKS = re.compile(r"(?=[hw@ru])(?:https?://[!-~]*|\bwww\.[!-~]+|@[a-z0-9_]+|\b(?:rt|url)\b)")
_NOT_WORDING = re.compile(r"[\W_]+")
_NOT_SYMBOL = regex.compile(r"\P{So}+")


def fingerprint(text: str) -> str:
    """Equal for two copies of a post, whatever was done to its case, spacing, punctuation, handles and links."""
    text = _PLATFORM_MARKS.sub(" ", unicodedata.normalize("NFKC", decode_markup(text)).casefold())
    # A post of emoji alone is told from other such posts by its emoji.
    return _NOT_WORDING.sub("", text) or _NOT_SYMBOL.sub("", text)


@cache
def corpus_fingerprints(name: str, *splits: str) -> frozenset[str]:
    """The texts and translations in the given splits of a corpus, or in all of it if none is given."""
    corpus = CORPORA[name]
    wanted = set(splits or corpus.splits).intersection(corpus.splits)
    if not wanted:
        return frozenset()
    return frozenset(side for record in corpus.read() if record.split in wanted for side in _sides(record))


@cache
def held_out_fingerprints() -> frozenset[str]:
    """Every dev and test text of every corpus, and the sentences that are reserved for Muted's own tests."""
    reserved = frozenset(map(fingerprint, reserved_sentences()))
    return reserved.union(*(corpus_fingerprints(name, "dev", "test") for name in CORPORA))


def without(records: Iterable[Record], fingerprints: frozenset[str]) -> list[Record]:
    """The records of which neither the text nor the translation is among `fingerprints`."""
    return [record for record in records if fingerprints.isdisjoint(_sides(record))]


def training_records(name: str) -> list[Record]:
    """A corpus's training split, less every text that any corpus holds out."""
    return without(load(name, "train"), held_out_fingerprints())


def tuning_records(name: str) -> list[Record]:
    """A corpus's dev split, less every text that is test data in any corpus."""
    return without(load(name, "dev"), _test_fingerprints())


@cache
def _test_fingerprints() -> frozenset[str]:
    return frozenset().union(*(corpus_fingerprints(name, "test") for name in CORPORA))


def _sides(record: Record) -> list[str]:
    return [fingerprint(text) for text in (record.text, record.translation) if text is not None]
