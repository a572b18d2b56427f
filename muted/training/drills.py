"""What the corpora teach badly: threats, plain statements that name a group, and rude words in harmless senses."""

from collections.abc import Iterator, Sequence
from random import Random

import regex

from muted.stereotypes.data.groups import named_groups
from muted.text.language import LANGUAGES
from muted.training.dictionary import Dictionary, substitute
from muted.training.examples import Example
from muted.training.transfer import OTHER_LANGUAGES
from muted.training.written import marked_example, spin, written_threats, written_words

_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n+")
_IN_ENGLISH, _IN_EACH_OTHER = 4500, 500
_SPUN = {"en": (1100, 300), "ja": (120, 900)}
_SPUN_ELSEWHERE = (120, 250)


def drill_examples(english: Sequence[Example], dictionary: Dictionary, seed: int, scale: float) -> Iterator[Example]:
    yield from (example._replace(source="threats", labels=(example.labels[0], 0.0)) for example in written_threats())
    rng, sentences = Random(seed), _harmless_mentions(english)

    def some(count: int) -> list[str]:
        return rng.sample(sentences, min(len(sentences), round(count * scale)))

    yield from (Example(text, "identities", "en") for text in some(_IN_ENGLISH))
    for language in OTHER_LANGUAGES:
        for text in some(_IN_EACH_OTHER):
            yield Example(substitute(text, language, dictionary, rng), "identities", language, twin=text)
    for language in LANGUAGES:
        harmless, calling = (round(count * scale) for count in _SPUN.get(language, _SPUN_ELSEWHERE))
        spun = [marked_example(language, False, spin(language, "harmless", rng)) for _ in range(harmless)]
        spun += [_calling(language, rng) for _ in range(calling)]
        yield from (example._replace(source="spun") for example in spun)


def _calling(language: str, rng: Random) -> Example:
    """Someone is called by an insult or, so that the frame tells nothing, by a kind word."""
    rude = rng.random() < 0.65
    word = f"[{rng.choice(written_words(language, 'insult'))}]" if rude else spin(language, "kind", rng)
    # The patterns mark no target, which must not be learnt as there being none.
    return marked_example(language, rude, spin(language, "calling", rng).replace("_", word))._replace(links=())


def _harmless_mentions(english: Sequence[Example]) -> list[str]:
    """Short sentences, because in the corpora a short post that names a group is nearly always hateful."""
    comments = (post.text for post in english if post.source == "civil-identities" and post.labels[0] == 0)
    sentences = {sentence.strip() for comment in comments for sentence in _SENTENCE_END.split(comment)}
    return sorted(sentence for sentence in sentences if 15 < len(sentence) < 90 and named_groups(sentence))
