"""Spans and targets for posts that have none, from a teacher that carries English labels into other languages."""

from collections.abc import Iterator, Sequence
from typing import cast

from muted.training.examples import Example, Mark
from muted.training.labelling import predict
from muted.training.trainee import Trainee

# The teacher learnt spans from offensive posts, and so finds some in any text. Below this score they are faded out.
_FULL_SPANS = 0.35
_TEACHER_WEIGHT = 0.4
_MARKED_CORPORA = ("tsd", "tbo", "projected")


def teach_spans(teacher: Trainee, examples: Sequence[Example]) -> Iterator[Example]:
    """The examples, in order. Clean posts are not read: they are most of the text, and have no spans to find."""
    unread = {example.text: example for example in examples if _needs_teacher(example)}
    found = dict(zip(unread, predict(teacher, list(unread.values()), "labelling"), strict=True))
    for example in examples:
        yield (_needs_teacher(example) and blend(example, found[example.text])) or example


def _needs_teacher(example: Example) -> bool:
    return example.source in _MARKED_CORPORA or (example.marks is None and (example.labels[0] or 0) >= 0.5)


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
    # Later links replace earlier ones.
    links = [*found.links, *given.links] if strength > 0.5 else given.links
    return given._replace(labels=(offensive, min(offensive, hate)), marks=marks, links=links)


def _scaled(marks: Sequence[Mark], factor: float) -> list[Mark]:
    return [(start, end, round(value * factor, 2)) for start, end, value in marks if value * factor > 0.02]
