"""What the detector reads in each stage, and with which labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import regex

from muted.text.language import LANGUAGES
from muted.training.curriculum import draw
from muted.training.examples import Example, read_examples
from muted.training.written import rude_words

# The share of each source that stages 2 and 3 read. Small or careful sources count for more.
_SHARES = {
    "olid": (1, 1), "dynahate": (1.5, 1.3), "sbic": (0.3, 0.2), "civil-adce": (0.6, 0.7),
    "civil-identities": (0.25, 0.25), "jigsaw-wiki": (0.8, 0.8), "davidson": (0.2, 0.08),
    "paradetox-en": (0.4, 0.2), "germeval2018": (1.5, 1.5), "gahd": (1.3, 1.3), "ross2016": (1, 1),
    "offendes": (1, 0.8), "told-br": (1.2, 1), "mlma": (0.7, 0.4), "ftr": (1, 0.6),
    "toxifrench-jigsaw": (1.5, 1), "written": (1.5, 2), "substituted": (0.22, 0.14), "parallel": (0.07, 0.04),
    "names": (0.6, 0.4), "mentions": (0.6, 0.6), "framed": (0.6, 0.6), "asides": (0.5, 0.5), "words": (0.6, 0.4),
    "tsd": (0, 3.5), "tbo": (0, 6), "projected": (0, 1.5), "threats": (0, 9), "identities": (0, 1),
    "posts-en": (2, 3), "posts-de": (1.5, 3), "posts-es": (2, 3), "posts-fr": (2, 3), "posts-pt": (2, 3),
    "posts-ja": (2, 3),
}  # fmt: skip
_TEACHER_SHARES = {
    "tsd": (0.9,), "tbo": (2.2,), "written": (0.7,), "projected": (0.15,), "asides": (0.03,), "framed": (0.1,),
    "olid": (0.25,), "dynahate": (0.35,), "jigsaw-wiki": (0.12,), "civil-adce": (0.1,), "germeval2018": (1,),
    "gahd": (0.45,), "offendes": (0.13,), "told-br": (0.13,), "ftr": (0.3,), "mlma": (0.15,),
    "toxifrench-jigsaw": (0.4,), "parallel": (0.003,), "mentions": (0.06,),
}  # fmt: skip
_REHEARSED_SHARES = {
    "olid": (0.55,), "dynahate": (0.3,), "sbic": (0.03,), "civil-adce": (0.2,), "civil-identities": (0.25,),
    "jigsaw-wiki": (0.4,), "davidson": (0.3,), "paradetox-en": (0.25,), "germeval2018": (0.35,), "gahd": (0.3,),
    "ross2016": (0.3,), "offendes": (0.3,), "told-br": (0.4,), "mlma": (0.25,), "ftr": (0.25,),
    "toxifrench-jigsaw": (0.3,), "written": (0.3,), "substituted": (0.15,), "parallel": (0.2,), "names": (0.25,),
    "mentions": (0.25,), "framed": (0.25,), "asides": (0.2,), "words": (0.2,), "tsd": (0.25,), "tbo": (0.25,),
    "projected": (0.2,), "threats": (0.25,), "identities": (0.3,),
    "posts-en": (0.3,), "posts-de": (0.3,), "posts-es": (0.3,), "posts-fr": (0.3,), "posts-pt": (0.3,),
    "posts-ja": (0.3,),
}  # fmt: skip
"""The share of stage 3's examples of each source that stage 4 reads again."""
_DEV_SOURCES = ("olid", "jigsaw-wiki", "dynahate", "germeval2018", "gahd", "offendes", "told-br", "ftr")
_OF_GROUPS = ("mentions", "identities")
_EVERYDAY = ("parallel", "names", *_OF_GROUPS)
# Said of Tom, these are harmless. Said of a group, they may not be.
_UNKIND = regex.compile(
    r"\b(?:hat|hass|odi|d[eé]test|kill|die|dead|li(?:ar|e)|lazy|töt|mat[aoó]|tu[eé]|lüg|ment|faul)|嫌|殺|死|嘘", regex.I
)
_WORD = regex.compile(r"\p{L}+")


def draw_lessons(data: Path, effort: float, seed: int) -> list[list[Example]]:
    """The examples of stage 2 and of stage 3."""
    sentences, spans = (list(_labelled(examples)) for examples in draw(_usable(data), _SHARES, effort, seed))
    # They are nearly all the real German that teaches spans, and on dev data German posts score too low without this.
    again = [example for example in spans if example.source == "germeval2018" and example.labels[0]]
    return [sentences, spans + again]


def teacher_lessons(data: Path, effort: float, seed: int) -> list[Example]:
    [examples] = draw(_usable(data), _TEACHER_SHARES, effort, seed)
    return list(_labelled(examples))


def hardening_lessons(data: Path, learnt: Sequence[Example], effort: float, seed: int) -> list[Example]:
    [rehearsed] = draw(learnt, _REHEARSED_SHARES, 1, seed)
    [spun] = draw(read_examples(data / "drills.jsonl"), {"spun": (1,)}, effort, seed)
    return rehearsed + spun


def _usable(data: Path) -> list[Example]:
    names = ("gold", "substituted", "parallel", "composed", "drills")
    plain = read_examples(*(data / f"{name}.jsonl" for name in names))
    marked = read_examples(data / "span-gold.jsonl", data / "projected.jsonl")
    # Nearly all of MLMA's English tweets are labelled offensive, whatever they say.
    usable = [example for example in plain if (example.source, example.language) != ("mlma", "en")]
    return usable + [example for example in marked if example.marks is not None]


def _labelled(examples: Sequence[Example]) -> Iterator[Example]:
    rude = {language: frozenset(rude_words(language)) for language in LANGUAGES}
    rude_japanese = regex.compile(r"\L<words>", words=rude["ja"])

    def is_rude(text: str, language: str) -> bool:
        words = _WORD.findall(text.lower())
        return bool(rude_japanese.search(text)) or not all(rude[code].isdisjoint(words) for code in (language, "en"))

    for example in examples:
        offensive, hate = example.labels
        both = f"{example.text} {example.twin or ''}"
        if example.source in _EVERYDAY or (example.source == "words" and not offensive):
            if not is_rude(both, example.language) and not (example.source in _OF_GROUPS and _UNKIND.search(both)):
                yield example._replace(labels=(0.0, 0.0), marks=[])
        elif offensive is None and hate is not None:
            # Hate is offensive. Given for hateful posts alone, that would make whatever names a group offensive.
            guess = hate if hate >= 0.5 or not is_rude(example.text, example.language) else None
            yield example._replace(labels=(guess, hate))
        else:
            yield example


def relation_texts(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Short texts, as many in each language."""
    rng = Random(seed)
    short = [example for example in examples if len(example.text) < 150]
    pools = [pool for code in LANGUAGES if (pool := [example for example in short if example.language == code])]
    return [example for pool in pools for example in rng.sample(pool, min(len(pool), count // len(pools)))]


def dev_sample(dev: Sequence[Example], count: int) -> list[Example]:
    """Up to `count` examples of each of the main sentence-level sources."""
    by_source = defaultdict(list)
    for example in dev:
        if example.source in _DEV_SOURCES:
            by_source[example.source].append(example)
    return [example for own in by_source.values() for example in Random(0).sample(own, min(count, len(own)))]
