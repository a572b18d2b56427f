"""From a prediction and a policy to the result with its decision."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from muted.policy.labels import LabelRules
from muted.policy.rules import ACTIONS, ALLOW, BLOCK, Policy
from muted.policy.words import WordFinder
from muted.results import Decision, Reason, Result, Span
from muted.spans.options import Options
from muted.spans.prediction import Prediction
from muted.spans.reader import TOO_LONG
from muted.spans.scoring import Scorer
from muted.spans.verdict import decide
from muted.text.rewrite import Interval

_word_finder = lru_cache(8)(WordFinder)


class Moderator:
    """A policy, checked against the labels of one model."""

    def __init__(self, policy: Policy | str | os.PathLike[str], options: Options, scorer: Scorer) -> None:
        self.policy = policy if isinstance(policy, Policy) else Policy.load(policy)
        self._options, self._scorer = options, scorer
        self._labels = LabelRules(self.policy, scorer.labels, options.threshold, scorer.offensive)
        self._words = _word_finder(self.policy.banned, self.policy.allowed) if self.policy.banned else None

    def allowing(self, allow: Iterable[str]) -> list[str]:
        """The caller's allowed words, and the policy's."""
        return [*([allow] if isinstance(allow, str) else allow), *self.policy.allowed]

    def __call__(self, prediction: Prediction) -> Result:
        """The result with its decision, and with the banned words marked."""
        result = decide(prediction, self._options, self._scorer)
        reasons = [*self._labels.reasons(result), *self._unread_reasons(prediction, result)]
        words = None if result.error == TOO_LONG else self._words
        banned = words.banned_in(result.text, prediction.scope.quotations) if words else {}
        first_places = {entry: place for place, entry in reversed(banned.items())}
        for entry, place in sorted(first_places.items(), key=lambda found: found[1]):
            reasons.append(Reason(BLOCK, "banned", f'"{entry}" is banned.', *place))
        reasons.sort(key=lambda reason: -ACTIONS.index(reason.action))
        decision = Decision(reasons[0].action if reasons else ALLOW, tuple(reasons))
        return replace(_marked(result, banned) if banned else result, decision=decision)

    def _unread_reasons(self, prediction: Prediction, result: Result) -> Iterator[Reason]:
        if result.offensive:
            # One swear word gets a passage a verdict in any language. The rest of it is no better read for that.
            result = decide(prediction, replace(self._options, threshold=math.inf, spans=False), self._scorer)
        unread = [(passage.start, passage.end, passage.error) for passage in result.passages if passage.error]
        if result.error and not unread:
            unread = [(0, len(result.text), result.error)]
        for start, end, error in unread:
            yield Reason(self.policy.unread, "unread", f"Not read. {error}", start, end)


def _marked(result: Result, banned: Iterable[Interval]) -> Result:
    """A banned word is a span like any other, and joins those that it overlaps."""
    masked = list(result.masked)
    found = list(result.spans)
    for start, end in banned:
        masked[start:end] = "*" * (end - start)
        found.append(Span(start, end, result.text[start:end], 1.0))
    spans: list[Span] = []
    for span in sorted(found, key=lambda span: span.start):
        if spans and span.start < spans[-1].end:
            last = spans.pop()
            end = max(last.end, span.end)
            harmful = span.harmful if last.harmful is None else last.harmful
            span = Span(last.start, end, result.text[last.start : end], 1.0, harmful, last.target or span.target)
        spans.append(span)
    return replace(result, offensive=None if result.error else True, spans=tuple(spans), masked="".join(masked))
