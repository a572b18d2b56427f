"""The models' thresholds, chosen on dev data through the same code that users run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from muted.detector import Muted
from muted.runtime.settings import Settings
from muted.spans.reading import Reading
from muted.stereotypes.checker import StereotypeChecker
from muted.stereotypes.results import ENTAILMENT
from muted.training.examples import Example
from muted.training.lessons import dev_sample
from muted.training.stages import macro_f1

_CHOICES = [round(0.05 * step, 2) for step in range(2, 17)]
_POSTS_A_SOURCE, _HARMLESS_POSTS = 3000, 1000
# A hateful sentence drowns in a longer window of harmless text.
_CHECKER_WINDOW = 128
# The limit is 10%. The rest is room for chance.
_HARMLESS_WITH_A_SUGGESTION = 0.07


def calibrate_detector(folder: Path, dev: Sequence[Example]) -> None:
    detector = Muted.from_pretrained(folder)
    settings = Settings.load(folder)
    marked = [example for example in dev if example.marks is not None]
    readings = list(detector.read_many(example.text for example in marked))
    span = max(_CHOICES, key=lambda choice: _span_f1(detector, marked, readings, choice))
    spans = settings.span_thresholds | {"tagger": span}
    settings = replace(settings, threshold=_threshold(detector, dev), span_thresholds=spans)

    def target_f1(choice: float) -> float:
        checkpoint = replace(detector.checkpoint, settings=replace(settings, target_threshold=choice))
        return _target_f1(Muted(detector.name, checkpoint, detector.runtime), marked, readings)

    replace(settings, target_threshold=max(_CHOICES, key=target_f1)).save(folder)


def calibrate_checker(folder: Path, harmless: Sequence[str]) -> None:
    """Suggest from the lowest probability that few `harmless` posts reach."""
    settings = replace(Settings.load(folder), window=_CHECKER_WINDOW)
    settings.save(folder)
    checker = StereotypeChecker.from_pretrained(folder)
    posts = Random(0).sample(harmless, min(len(harmless), _HARMLESS_POSTS))
    found = (checker.suggest(post, threshold=0) for post in posts)
    best = [suggestions[0].probabilities[ENTAILMENT] if suggestions else 0.0 for suggestions in found]
    threshold = max(0.5, round(float(np.quantile(best, 1 - _HARMLESS_WITH_A_SUGGESTION)), 3))
    replace(settings, threshold=threshold).save(folder)


def _threshold(detector: Muted, dev: Sequence[Example]) -> float:
    """The best for the mean macro-F1 of the sources that say of each post whether it is offensive."""
    posts = dev_sample([example for example in dev if example.labels[0] is not None], _POSTS_A_SOURCE)
    scores = np.array([reading.score or 0.0 for reading in detector.read_many(post.text for post in posts)])
    truth, sources = np.array([post.labels[0] for post in posts]) >= 0.5, np.array([post.source for post in posts])
    rows = [sources == source for source in sorted(set(sources))]
    if not rows:
        return detector.threshold
    return max(_CHOICES, key=lambda choice: fmean(macro_f1(truth[own], scores[own] >= choice) for own in rows))


def _span_f1(detector: Muted, examples: Sequence[Example], readings: Sequence[Reading], threshold: float) -> float:
    by_source = defaultdict(list)
    for example, reading in zip(examples, readings, strict=True):
        spans = detector.interpret(reading, threshold=0, span_threshold=threshold).spans
        # The model-written posts of all languages count as one source.
        source = example.source.partition("-")[0]
        by_source[source].append(_overlap([(span.start, span.end) for span in spans], example.marks or ()))
    return fmean(map(fmean, by_source.values()))


def _target_f1(detector: Muted, examples: Sequence[Example], readings: Sequence[Reading]) -> float:
    """Half the paper's measure, on posts with a target, and half on all posts: else naming one always would be best."""
    every, named = [], []
    for example, reading in zip(examples, readings, strict=True):
        if example.links:
            spans = detector.interpret(reading, threshold=0).spans
            found = [(span.target.start, span.target.end) for span in spans if span.target]
            wanted = [mark for link in example.links for mark in link[3]]
            every.append(_overlap(found, wanted))
            if wanted:
                named.append(every[-1])
    return fmean([fmean(every), fmean(named or every)])


def _overlap(found: Iterable[Sequence], wanted: Iterable[Sequence]) -> float:
    first, second = ({place for start, end, *_ in side for place in range(start, end)} for side in (found, wanted))
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0
