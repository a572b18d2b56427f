"""Running the model on texts: each passage alone and then, where that may matter, with its neighbours."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise, tee

import numpy as np

from muted.forking import delaying_forks
from muted.runtime import Output, Runtime
from muted.spans.prediction import Body, PassagePrediction, Prediction, Scope, View, read_view
from muted.spans.scoring import Scorer
from muted.text.cells import as_text
from muted.text.encoding import Window
from muted.text.letters import drop_invisible
from muted.text.markup import visible_text
from muted.text.passages import follows_a_pause, lay_out, short_posts
from muted.text.phrases import Phrases
from muted.text.rewrite import Edit, Rewrite, merged, to_original

MAX_CHARACTERS = 200_000
EMPTY = "The text is empty."
TOO_LONG = f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it into parts."
NOTHING_SHOWN = "The text holds nothing but markup, or quotations that were left out."
UNREADABLE = "The model's tokenizer reads nothing in the text."

# In tokens. A longer sentence has context enough of its own.
_SHORT_SENTENCE, _BARE_SENTENCE = 20, 8
_CONTEXT, _ACROSS_A_CUT = 24, 8
# Scores. From under the first two, a second reading seldom reaches a threshold.
_LEAST_DILUTED, _LEAST_OUT_OF_CONTEXT, _PLAIN = 0.1, 0.2, 0.8
# As a share of the strongest heat: less than default settings mask.
_COLD = 0.2

_phrases = lru_cache(32)(Phrases)


@dataclass(frozen=True, slots=True)
class _Job:
    """A prediction in the making, and the windows that it waits for."""

    prediction: Prediction
    windows: list[Window] = field(default_factory=list)
    posts: list[slice] = field(default_factory=list)  # the passages that each of the last windows holds


@dataclass(frozen=True)
class Reader:
    runtime: Runtime
    scorer: Scorer
    method: str
    scope: Scope

    def read(self, texts: Iterable[object]) -> Iterator[Prediction]:
        alone = (self._read_alone(*done) for done in self._run(map(self._prepare, texts)))
        return (self._read_in_context(*done) for done in self._run(alone))

    def _run(self, jobs: Iterable[_Job]) -> Iterator[tuple[_Job, list[Output]]]:
        ahead, behind = tee(jobs)
        outputs = self.runtime.stream((job.windows for job in ahead), attention=self.method != "tagger")
        return ((job, output) for output, job in zip(outputs, behind, strict=True))

    @delaying_forks()
    def _prepare(self, cell: object) -> _Job:
        checkpoint = self.scorer.checkpoint
        text, encoder = as_text(cell), checkpoint.encoder
        prediction = Prediction(text, self.method, self.scope)
        if len(text) > MAX_CHARACTERS:
            return _Job(replace(prediction, error=TOO_LONG))
        visible = visible_text(text, quotations=self.scope.quotations)
        if _is_blank(visible.text):
            return _Job(replace(prediction, error=NOTHING_SHOWN if visible.skipped else EMPTY))
        steps, allowed = list(visible.steps), []
        if self.scope.allow and (places := _phrases(self.scope.allow, encoder.normaliser).find(visible.text)):
            allowed = to_original(places, steps)
            steps.append(Rewrite(visible.text, [Edit(*place, " ") for place in places]))
            if _is_blank(steps[-1].text):
                return _Job(replace(prediction, score=0.0, scores=dict.fromkeys(self.scorer.labels, 0.0)))
        encoding = encoder.encode(text, before=steps)
        if not encoding.ids:
            return _Job(replace(prediction, error=UNREADABLE))
        layout = lay_out(encoding, checkpoint.settings.short_post, encoder.room)
        body = Body(encoding, layout.sentences, [], merged([*visible.skipped, *allowed]), allowed)
        windows = [encoder.window_on(encoding, slice(*tokens)) for tokens in pairwise(layout.edges)]
        return _Job(replace(prediction, body=body), windows)

    def _read_alone(self, job: _Job, outputs: list[Output]) -> _Job:
        if not (body := job.prediction.body):
            return job
        scores, views = self._viewed(job, body, outputs)
        body.passages.extend(
            PassagePrediction(view.window.covers, own, view) for own, view in zip(scores, views, strict=True)
        )
        encoder = self.scorer.checkpoint.encoder
        offence, passages = self.scorer.offence(scores).tolist(), body.passages
        if len(passages) == 1:
            sentences = self._sentences(body, offence[0]) if len(body.sentences) > 1 else []
            return _Job(job.prediction, [encoder.window_on(body.encoding, tokens) for tokens in sentences])
        wanted, posts = list(self._contexts(body, offence, encoder.room // 2)), self._short_posts(body, offence)
        wanted += [slice(passages[run.start].tokens.start, passages[run.stop - 1].tokens.stop) for run in posts]
        return _Job(job.prediction, [encoder.window_on(body.encoding, tokens) for tokens in wanted], posts)

    def _sentences(self, body: Body, score: float) -> list[slice]:
        """Those of a short post to read alone: all if it is in doubt and, if it offends, those without a hot word."""
        encoding, heat = body.encoding, body.passages[0].view.heat
        sentences = [slice(*tokens) for tokens in pairwise([*body.sentences, len(encoding.ids)])]
        if score < self.scorer.checkpoint.settings.threshold:
            return sentences if score >= _LEAST_DILUTED else []
        cold = _COLD * heat.max(initial=0.0) if self.method == "tagger" else 0.0
        return [tokens for tokens in sentences if heat[encoding.words_in(tokens)].max(initial=0.0) < cold]

    def _short_posts(self, body: Body, offence: list[float]) -> list[slice]:
        """Those amid prose of which no sentence offends alone. A veiled threat often takes two."""
        checkpoint = self.scorer.checkpoint
        if checkpoint.prose is None:
            return []
        ids, settings = body.encoding.ids, checkpoint.settings
        starts = [passage.tokens.start for passage in body.passages]
        is_prose = (checkpoint.prose.log_odds(ids, starts) >= 0).tolist()
        runs = short_posts([*starts, len(ids)], is_prose, min(settings.short_post, checkpoint.encoder.room))
        return [run for run in runs if max(offence[run]) < settings.threshold]

    def _contexts(self, body: Body, offence: list[float], half: int) -> Iterator[slice]:
        """The tokens to read again: across each cut in a clause, and a short, suspect sentence with its lead-in."""
        sentences, threshold = set(body.sentences), self.scorer.checkpoint.settings.threshold
        for (before, passage), score in zip(pairwise(body.passages), offence[1:], strict=True):
            start, stop = passage.tokens.start, passage.tokens.stop
            # One that offends alone needs context only for its target.
            longest = _SHORT_SENTENCE if score < threshold else _BARE_SENTENCE
            if start not in sentences and not follows_a_pause(body.encoding, start):
                reach = min(half, _ACROSS_A_CUT)
                yield slice(max(before.tokens.start, start - reach), min(stop, start + reach))
            elif score >= _LEAST_OUT_OF_CONTEXT and stop - start <= min(half, longest):
                yield slice(max(before.tokens.start, start - min(half, _CONTEXT)), stop)

    def _read_in_context(self, job: _Job, outputs: list[Output]) -> Prediction:
        if not (body := job.prediction.body):
            return job.prediction
        scorer = self.scorer
        if outputs:
            readings = list(zip(*self._viewed(job, body, outputs), strict=True))
            if len(body.passages) == 1:
                self._add_sentences(body, readings)
            else:
                contexts = len(readings) - len(job.posts)
                self._add_contexts(body, readings[:contexts])
                self._join_posts(body, job.posts, readings[contexts:])
        overall = scorer.overall(passage_scores(body, scorer))
        return replace(job.prediction, score=float(scorer.offence(overall)), scores=scorer.named(overall))

    def _add_sentences(self, body: Body, readings: list[tuple[np.ndarray, View]]) -> None:
        """A short post's other sentences can excuse a doubtful one, but not one that plainly offends."""
        offence = self.scorer.offence
        if offence(body.passages[0].scores) >= self.scorer.checkpoint.settings.threshold:
            body.outshone.extend((view.window.covers, float(offence(scores))) for scores, view in readings)
        elif max(offence(scores) for scores, _ in readings) >= _PLAIN:
            body.passages[:] = [PassagePrediction(view.window.covers, scores, view) for scores, view in readings]

    def _add_contexts(self, body: Body, readings: list[tuple[np.ndarray, View]]) -> None:
        scorer, passages = self.scorer, body.passages
        alone, sentences = [passage.scores for passage in passages], set(body.sentences)
        stops = [passage.tokens.stop for passage in passages]
        for together, view in readings:
            index = bisect_left(stops, view.window.covers.stop)
            whole = passages[index].tokens.start in sentences
            scores = scorer.in_context(alone[index], together, alone[index - 1], whole)
            straddles = not whole and bool(scorer.offence(scores) > scorer.offence(alone[index]))
            passages[index] = replace(passages[index], scores=scores, context=view, straddles=straddles)

    def _join_posts(self, body: Body, posts: list[slice], readings: list[tuple[np.ndarray, View]]) -> None:
        """Sentences that offend only together become one passage. The last go first, so that the indices hold."""
        offence, threshold = self.scorer.offence, self.scorer.checkpoint.settings.threshold
        for run, (scores, view) in zip(reversed(posts), reversed(readings), strict=True):
            if offence(scores) >= threshold > max(offence(passage.scores) for passage in body.passages[run]):
                body.passages[run] = [PassagePrediction(view.window.covers, scores, view)]

    def _viewed(self, job: _Job, body: Body, outputs: list[Output]) -> tuple[np.ndarray, list[View]]:
        scorer = self.scorer
        scores = scorer.checkpoint.probabilities(np.array([output.logits for output in outputs], np.float64))
        saliency: Sequence[np.ndarray | None] = [None] * len(outputs)
        if self.method == "saliency":
            columns = scores[:, scorer.offensive].argmax(axis=1)
            saliency = self.runtime.saliency(job.windows, [scorer.offensive[column] for column in columns])
        return scores, [
            read_view(body.encoding, window, output, self.method, gradients)
            for window, output, gradients in zip(job.windows, outputs, saliency, strict=True)
        ]


def passage_scores(body: Body, scorer: Scorer) -> np.ndarray:
    """[passages, labels], allowing for the length of the text."""
    scores = np.array([passage.scores for passage in body.passages])
    return scorer.discounted(scores, body.encoding.ids, [passage.tokens.start for passage in body.passages])


def _is_blank(text: str) -> bool:
    return not drop_invisible(text).text.strip()
