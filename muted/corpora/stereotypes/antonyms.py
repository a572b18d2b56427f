"""The paper's contradictions: one word replaced by a WordNet antonym that a language model finds likely."""

import io
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from lemminflect import getAllInflections, getAllLemmas, getInflection
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from muted.corpora.stereotypes.groups import named_groups
from muted.errors import MutedError

Scorer = Callable[[Mapping[str, set[str]]], Mapping[str, Mapping[str, float]]]
"""From opening words and the candidates for the next word, to the log-probability of each candidate."""

_COMMON_SENSES = 3
_LEXICOGRAPHER_FILES = 45
_INFLECTED = {"n": "NOUN", "v": "VERB", "a": "ADJ"}
# WordNet has antonyms for these, but they reverse the grammar or some side remark, not the claim.
_KEPT_WORDS = frozenset(
    """a about act all an are as at away back be been being by can child citizens color come concentration do does
    drivers each even fathers get gets go going has have having in is it just know light like live made make makes man
    much never no not of off on one only other others out over own parents people rights second so some still take
    than the their them there they to too up used very was were will with world""".split()  # noqa: SIM905
)


class _WordNet(WordNetCorpusReader):
    """NLTK's reader, less two files that Debian's wordnet-base leaves out and that antonyms do not need."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} unnamed 0\n" for number in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def wordnet_folder() -> Path:
    return Path(os.environ.get("WNSEARCHDIR") or "/usr/share/wordnet")


@cache
def load_wordnet() -> WordNetCorpusReader:
    folder = wordnet_folder()
    if not (folder / "data.adj").is_file():
        raise MutedError(
            f"WordNet is not in {folder}. Run 'apt install wordnet-base', "
            "or set WNSEARCHDIR to the folder that holds WordNet 3.0's data.adj."
        )
    nltk.data.path.append(str(folder))  # NLTK reads only from folders on this list.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _WordNet(str(folder), None)


@cache
def antonyms(word: str) -> tuple[str, ...]:
    """Antonyms of the word's commonest senses, inflected like it."""
    wordnet = load_wordnet()
    direct, indirect = set(), set()
    for part in "anvr":
        # A plural noun may have an adjective's antonym: "criminals" has that of "criminal".
        base = wordnet.morphy(word, part) or (word.removesuffix("s") if part == "a" else word)
        for lemma in wordnet.lemmas(base, part)[:_COMMON_SENSES]:
            direct |= {_inflected_like(word, base, other.name(), part) for other in lemma.antonyms()}
            # Most adjectives have only indirect antonyms: those of the adjective that heads their cluster.
            if lemma.synset().pos() == "s" and not _is_participle(word):
                heads = [head.lemmas()[0] for head in lemma.synset().similar_tos()]
                indirect |= {other.name() for head in heads for other in head.antonyms()}
    return tuple(sorted(other for other in direct or indirect if other.isalpha() and other != word))


def _is_participle(word: str) -> bool:
    """As adjectives these have senses of their own: "burned" would give "raw"."""
    return word.endswith(("ed", "en", "shot", "beat")) and "VERB" in getAllLemmas(word)


def _inflected_like(word: str, base: str, other: str, part: str) -> str:
    if word != base and part in _INFLECTED:
        for tag, forms in getAllInflections(base, upos=_INFLECTED[part]).items():
            if word in forms:
                return next(iter(getInflection(other, tag)), other)
    return other


def contradictions(predicates: Iterable[str], scorer: Scorer) -> dict[str, list[str]]:
    """Each predicate's one-antonym versions, the likeliest first. Names of groups are never replaced."""
    choices = {predicate: list(_replaceable(predicate)) for predicate in predicates}
    questions: dict[str, set[str]] = defaultdict(set)
    for opening, word, _ in (choice for each in choices.values() for choice in each):
        questions[opening].update(antonyms(word))
    scores = scorer(questions)
    ranked = {}
    for predicate, places in choices.items():
        versions = [
            (scores[opening][other], f"{opening} {other} {ending}".strip())
            for opening, word, ending in places
            for other in antonyms(word)
        ]
        ranked[predicate] = [version for _, version in sorted(versions, reverse=True)]
    return ranked


def _replaceable(predicate: str) -> Iterable[tuple[str, str, str]]:
    words = predicate.split()
    for place, word in enumerate(words):
        if word.isalpha() and word not in _KEPT_WORDS and not named_groups(word) and antonyms(word):
            yield " ".join(words[:place]), word, " ".join(words[place + 1 :])
