"""From a prediction and the user's options to the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from muted.forking import delaying_forks
from muted.results import Passage, Result, Span, Target, Word
from muted.spans.marking import Heat, Run, hide, mark, mask, word_heat
from muted.spans.options import Options
from muted.spans.prediction import DIGITS, Body, Prediction
from muted.spans.reader import passage_scores
from muted.spans.scoring import Scorer
from muted.spans.targets import find_targets
from muted.spans.unread import unread_reasons
from muted.text.rewrite import Interval, outside, to_original

# A word that the tagger doubts would still leak, so masks reach down to this share of the span threshold.
# Attention goes to harmless words too.
_MASK_SHARE = 0.4
# The most heat that a word can have in a passage that does not offend.
_CLEAN_WEIGHT = 0.2
# With more of it unread, nothing can be said of how much of a text offends.
_MOST_UNREAD = 0.1


@delaying_forks()
def decide(prediction: Prediction, options: Options, scorer: Scorer) -> Result:
    text, body, method = prediction.text, prediction.body, prediction.method
    if prediction.score is None:
        return Result(text, None, None, masked=hide(text), error=prediction.error, method=method)
    if body is None:
        flagged = not options.threshold
        return Result(text, flagged, 0.0, prediction.scores, masked=text, method=method, offensive_share=0.0)
    settings = scorer.checkpoint.settings
    # Treating every text as offensive makes its worst passage so, and not all of them.
    threshold = options.threshold or min(prediction.score, settings.threshold)
    passages = _passages(body, threshold, options.language, scorer)
    offensive, share = any(passage.offensive for passage in passages), _offensive_share(passages)
    unread = [passage for passage in passages if passage.error]
    hidden = [(passage.start, passage.end) for passage in unread]
    if unread and not offensive:
        masked = hide(text) if len(unread) == len(passages) else mask(text, hidden, body.skipped)
        error = unread[0].error
        return Result(text, None, None, {}, (), (), masked, error, method, None, passages, share)
    verdict = Result(
        text, offensive, prediction.score, prediction.scores, method=method, passages=passages, offensive_share=share
    )
    if not options.spans:
        hidden += [(passage.start, passage.end) for passage in passages if passage.offensive]
        return replace(verdict, masked=mask(text, hidden, body.skipped) if hidden else text)
    weights = _weights(passages, threshold if method == "tagger" else min(threshold, prediction.score))
    heat = word_heat(body, weights, settings.relative_heat if method == "tagger" else 0.0)
    spans: tuple[Span, ...] = ()
    target_method = None
    if offensive:
        if runs := mark(body, heat, options.span_threshold, passages):
            targets, target_method = find_targets(body, runs, method == "tagger", options, settings)
            spans = tuple(span for each in zip(runs, targets, strict=True) for span in _spans(body, *each))
        hot = mark(body, heat, _MASK_SHARE * options.span_threshold, passages) if method == "tagger" else runs
        hidden += [*((run.start, run.end) for run in hot), *_offence_outside_spans(body, passages, heat, runs)]
        outshone = [body.encoding.seen_at(tokens) for tokens, score in body.outshone if score >= threshold]
        hidden += to_original(outshone, body.encoding.steps)
    masked = mask(text, hidden, body.skipped) if hidden else text
    return replace(verdict, spans=spans, words=_words(body, heat), masked=masked, target_method=target_method)


def _passages(body: Body, threshold: float, language: str | None, scorer: Scorer) -> tuple[Passage, ...]:
    scores = passage_scores(body, scorer)
    offence = scorer.offence(scores).tolist()
    offensive = [score >= threshold for score in offence]
    seen = [body.encoding.seen_at(passage.tokens) for passage in body.passages]
    reasons = unread_reasons(body, seen, offensive, language, scorer.checkpoint)
    places = to_original(seen, body.encoding.steps)
    return tuple(
        Passage(*place, None, None, error=reason) if reason else Passage(*place, found, score, scorer.named(row))
        for place, reason, found, score, row in zip(places, reasons, offensive, offence, scores, strict=True)
    )


def _offensive_share(passages: Sequence[Passage]) -> float | None:
    lengths = dict.fromkeys((True, False, None), 0)
    for passage in passages:
        lengths[passage.offensive] += passage.end - passage.start
    total = sum(lengths.values()) or 1
    return None if lengths[None] > _MOST_UNREAD * total and not lengths[True] else lengths[True] / total


def _weights(passages: Sequence[Passage], least: float) -> list[float]:
    """The worst passage has full weight if it reaches `least`."""
    scores = [max(0.0, passage.score or 0.0) for passage in passages]
    if not (top := max(*scores, least)):
        return [1.0] * len(scores)
    return [(score / top) ** 2 * (1.0 if score >= least else _CLEAN_WEIGHT) for score in scores]


def _offence_outside_spans(
    body: Body, passages: Sequence[Passage], heat: Heat, runs: Sequence[Run]
) -> Iterator[Interval]:
    """Masking never passes abuse through. Of a short post in which no word stands out, the hottest sentence goes."""
    encoding = body.encoding
    carried = {source for run in runs for source in heat.sources[run.words].tolist()}
    for index, (passage, read) in enumerate(zip(passages, body.passages, strict=True)):
        if passage.offensive and read.straddles and read.context:
            yield from to_original([encoding.seen_at(read.context.window.covers)], encoding.steps)
        if passage.offensive and index not in carried:
            if len(passages) > 1 or not heat.values.any():
                yield passage.start, passage.end
                continue
            edges = [*body.sentences, read.tokens.stop]
            after = int(np.searchsorted(body.sentences, encoding.word_tokens[heat.values.argmax(), 0], side="right"))
            yield from to_original([encoding.seen_at(slice(edges[after - 1], edges[after]))], encoding.steps)


def _words(body: Body, heat: Heat) -> tuple[Word, ...]:
    values = heat.values.round(DIGITS).tolist()
    words = [Word(start, end, value) for (start, end), value in zip(body.encoding.words, values, strict=True)]
    if body.allowed:
        words = sorted([*words, *(Word(*place, 0.0) for place in body.allowed)], key=lambda word: word.start)
    return tuple(words)


def _spans(body: Body, run: Run, target: Interval | None) -> Iterator[Span]:
    """One, unless markup lies inside a word."""
    text, view = body.encoding.text, run.passage.view
    harm = None if view.harm is None else round(float(view.harm[view.rows(run.words)].mean()), DIGITS)
    aim = None if target is None else Target(*target, text[slice(*target)])
    for start, end in outside((run.start, run.end), body.skipped):
        yield Span(start, end, text[start:end], round(run.score, DIGITS), harm, aim)
