"""Spans and targets for posts that have none, from a teacher that carries English labels into other languages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast
from zlib import crc32

from muted.training.examples import Example, Mark

# The teacher learnt spans from offensive posts, and so finds some in any text. Below this score they are faded out.
_FULL_SPANS = 0.35
_TEACHER_WEIGHT = 0.4
_MARKED_CORPORA = ("tsd", "tbo")
# The teacher is slow, so of these large sources it reads a share.
_READ = {"dynahate": 0.25, "substituted": 0.3, "told-br": 0.6, "jigsaw-wiki": 0.5, "davidson": 0.5}
_SURE, _MOST_RAISED = 0.9, 3.0
# Only a word with this much heat teaches a target.
_LINKED = 0.25


def for_teacher(examples: Iterable[Example]) -> list[Example]:
    """Each text once. Clean posts are not read: they are most of the text, and have no spans to find."""
    return list({example.text: example for example in examples if _needs_teacher(example)}.values())


def _needs_teacher(example: Example) -> bool:
    unmarked = example.marks is None and (example.labels[0] or 0) >= 0.5
    drawn = crc32(example.text.encode(errors="replace")) / 2**32 < _READ.get(example.source, 1)
    return example.source in _MARKED_CORPORA or (unmarked and drawn)


def with_spans(examples: Iterable[Example], taught: Iterable[Example]) -> Iterator[Example]:
    """The examples, in order, each with what the teacher found in its text."""
    found = {example.text: example if example.language == "en" else sharpened(example) for example in taught}
    for example in examples:
        yield (_needs_teacher(example) and example.text in found and blend(example, found[example.text])) or example


def sharpened(found: Example) -> Example:
    """Outside English the teacher ranks the words well but is unsure of them all, which would teach to mark none."""
    if not found.marks:
        return found
    links = [(start, end, harm, _raised(target, contrast=1.5)) for start, end, harm, target in found.links]
    return found._replace(marks=_raised(found.marks), links=links)


def _raised(marks: Sequence[Mark], contrast: float = 1) -> list[Mark]:
    top = max((value for *_, value in marks), default=1)
    relative = [(start, end, (value / top) ** contrast) for start, end, value in marks]
    return _scaled(relative, max(top, min(_SURE, _MOST_RAISED * top)))


def blend(given: Example, found: Example) -> Example | None:
    """`given`, with what a model `found` in it for whatever it leaves unknown. None if the model read nothing."""
    if found.marks is None:
        return None
    pairs = zip(given.labels, cast(Sequence[float], found.labels), strict=True)
    offensive, hate = (own if known is None else known for known, own in pairs)
    strength = min(1.0, offensive / _FULL_SPANS)
    marks = _scaled(found.marks, strength)
    if given.marks is not None:
        marks = _scaled(marks, _TEACHER_WEIGHT) + _scaled(given.marks, 1 - _TEACHER_WEIGHT)
    hot = {start for start, _, value in found.marks if value > _LINKED}
    # Later links replace earlier ones.
    links = [*(link for link in found.links if link[0] in hot), *given.links] if strength > 0.5 else given.links
    return given._replace(labels=(offensive, min(offensive, hate)), marks=marks, links=links)


def _scaled(marks: Sequence[Mark], factor: float) -> list[Mark]:
    return [(start, end, round(value * factor, 2)) for start, end, value in marks if value * factor > 0.02]
