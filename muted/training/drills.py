"""Two things that the corpora teach badly: threats with no rude word, and plain statements that name a group."""

from collections.abc import Iterator, Sequence
from random import Random

import regex

from muted.stereotypes.data.groups import named_groups
from muted.training.dictionary import Dictionary, substitute
from muted.training.examples import Example
from muted.training.transfer import OTHER_LANGUAGES
from muted.training.written import written_threats

_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n+")
_IN_ENGLISH, _IN_EACH_OTHER = 4500, 500


def drill_examples(english: Sequence[Example], dictionary: Dictionary, seed: int, scale: float) -> Iterator[Example]:
    yield from (example._replace(source="threats", labels=(example.labels[0], 0.0)) for example in written_threats())
    rng, sentences = Random(seed), _harmless_mentions(english)

    def some(count: int) -> list[str]:
        return rng.sample(sentences, min(len(sentences), round(count * scale)))

    yield from (Example(text, "identities", "en") for text in some(_IN_ENGLISH))
    for language in OTHER_LANGUAGES:
        for text in some(_IN_EACH_OTHER):
            yield Example(substitute(text, language, dictionary, rng), "identities", language, twin=text)


def _harmless_mentions(english: Sequence[Example]) -> list[str]:
    """Short sentences, because in the corpora a short post that names a group is nearly always hateful."""
    comments = (post.text for post in english if post.source == "civil-identities" and post.labels[0] == 0)
    sentences = {sentence.strip() for comment in comments for sentence in _SENTENCE_END.split(comment)}
    return sorted(sentence for sentence in sentences if 15 < len(sentence) < 90 and named_groups(sentence))
