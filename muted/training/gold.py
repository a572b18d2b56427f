"""Examples with the labels that the corpora's publishers gave."""

from collections.abc import Iterable
from functools import cache

import regex

from muted.corpora import CORPORA, Record
from muted.corpora.leakage import (
    corpus_fingerprints,
    fingerprint,
    held_out_fingerprints,
    training_records,
    tuning_records,
)
from muted.text.language import LANGUAGES
from muted.training.examples import Example
from muted.training.written import reserved_sentences, written_examples, written_posts

PARALLEL = ("tatoeba-anki", "tatoeba-laser", "ntrex")
LABELLED = tuple(name for name, corpus in CORPORA.items() if "train" in corpus.splits and name not in PARALLEL)

_HANDLE = regex.compile(r"(?<!\w)@\w+")
_LONGEST = 1000


def gold_examples() -> list[Example]:
    corpora = [_example(record) for name in LABELLED for record in training_records(name)]
    for number, example in enumerate(corpora):
        # These two have next to no hateful posts. In full, they would teach that their languages never hold hate.
        if example.source in ("offendes", "told-br") and example.labels[1] == 0 and number % 6:
            corpora[number] = example._replace(labels=(example.labels[0], None))
    sentences = (example for code in LANGUAGES for example in written_examples(code))
    return not_held_out([*corpora, *sentences, *written_posts("train")])


def dev_examples() -> list[Example]:
    return [*(_example(record) for name in LABELLED for record in tuning_records(name)), *written_posts("dev")]


def not_held_out(examples: Iterable[Example]) -> list[Example]:
    """Every example passes through here, since a sentence that was cut or put together may be a dev or test text."""
    return _without(examples, _held_out())


def outside_span_corpora(examples: Iterable[Example]) -> list[Example]:
    """Without any text of Toxic Spans or TBO, which other corpora hold too."""
    return _without(examples, corpus_fingerprints("tsd") | corpus_fingerprints("tbo"))


@cache
def _held_out() -> frozenset[str]:
    written = [*reserved_sentences(), *(post.text for post in written_posts("dev"))]
    return held_out_fingerprints().union(map(fingerprint, written))


def _without(examples: Iterable[Example], fingerprints: frozenset[str]) -> list[Example]:
    return [
        example
        for example in examples
        if all(fingerprint(text) not in fingerprints for text in (example.text, example.twin) if text)
    ]


def _example(record: Record) -> Example:
    """`offensive` stays unknown throughout a hate-only corpus.

    Given for its hateful posts alone, it would teach that whatever names a group is offensive.
    """
    labels = (record.offensive, record.hate)
    if record.spans is None:
        # With one placeholder for all handles, no label can be learnt from who is addressed.
        return Example(_HANDLE.sub("@USER", record.text)[:_LONGEST], record.corpus, record.language, labels)
    links = [
        (*argument, None if harmful is None else float(harmful), [(*target, 1.0)] if target else [])
        for argument, target, harmful in record.pairs or ()
    ]
    return Example(record.text, record.corpus, record.language, labels, [(*span, 1.0) for span in record.spans], links)
