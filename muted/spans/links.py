"""Targets from the tagger's links: the phrase that a span points at most, allowing for how far away it is."""

import math
from collections.abc import Sequence

import numpy as np
import regex

from muted.checkpoint.loading import sigmoid
from muted.checkpoint.settings import Settings
from muted.spans.marking import Run
from muted.spans.prediction import Body
from muted.text.function_words import (
    AND_IN,
    AND_PREFIX,
    AND_SUFFIXES,
    ARTICLES,
    CONJUNCTIONS,
    GREETINGS,
    NOBODY,
    OF,
    OPENING_PRONOUNS,
    PERSONS,
    POSSESSIVES,
    PREDICATE_WORDS,
    PRONOUNS,
)

_ENDS_CLAUSE = regex.compile(r"[,;:!?\n。、，！？；،؟।…—–]|\.\s|\s-\s")
_WITHIN_PHRASE = regex.compile(r"\p{Zs}{0,2}|[-'’./・·]|(?<=\b(?:\p{Lu}|Mrs?|Ms|[DS]ra?|St|Prof))\. ")
# Logits. The second is what it takes to be one's own target without an article.
_WEAKEST_LINK, _OWN_LINK = -3.0, -0.5
_MOST_ATTRIBUTES = 2
_NO_HEADS = NOBODY | PREDICATE_WORDS
# In clauses crossed. The links tell who is a target far better than whose.
_TAKEN = 3


class Neighbourhood:
    """The words of the view in which one run's target is sought. Indices count from its first word."""

    def __init__(self, body: Body, run: Run, marked: np.ndarray, settings: Settings) -> None:
        view = run.passage.widest_view(run.words)
        self.settings, self.offset = settings, view.words.start
        self.own = range(len(view.heat))[view.rows(run.words)]
        self.links = view.links[self.own.start : self.own.stop].mean(axis=0)
        self.marked = marked[view.words]
        seen, bounds = body.encoding.seen, body.encoding.word_bounds[view.words].tolist()
        self.typed = [seen[start:end] for start, end in bounds]
        self.words = [word.lower().replace("’", "'") for word in self.typed]
        gaps = [(bounds[index - 1][1], bounds[index][0]) for index in range(1, len(bounds))]
        # Both are about the gap before each word.
        self.joined, stops = [False], [False]
        for start, end in gaps:
            space = seen[start:end] == " "
            self.joined.append(space or bool(_WITHIN_PHRASE.fullmatch(seen, start, end)))
            stops.append(not space and bool(_ENDS_CLAUSE.search(seen, start, end)))
        self.conjunctions = [word in CONJUNCTIONS for word in self.words]
        for index in (np.flatnonzero(self.marked[:-1] & ~self.marked[1:]) + 1).tolist():
            insult, word = self.words[index - 1 : index + 1]
            self.conjunctions[index] |= any(code in settings.languages for code in AND_IN.get(word, ()))
            if insult.endswith(AND_SUFFIXES) or word.startswith(AND_PREFIX):
                stops[index], self.joined[index] = True, False
        breaks = zip(stops, self.joined, self.conjunctions, strict=True)
        self.clauses = np.cumsum([(stop and not join) or conjunction for stop, join, conjunction in breaks])

    def target(self) -> slice | None:
        """The words of the target, among those of the whole text."""
        # The tagger shares its belief out between two people that a post names.
        if sigmoid(np.sort(self.links)[-2:]).sum() < self.settings.target_threshold:
            return None
        head = self._head()
        found = self._person_within(head) or (self._own_phrase() if head is None else self._phrase(head))
        return None if found is None else slice(self.offset + found.start, self.offset + found.stop)

    def _person_within(self, head: int | None) -> range | None:
        """The `you` of a span such as `kill you`, unless `head` is likelier to name that person."""
        least = _WEAKEST_LINK if head is None else self.links[head]
        persons = [index for index in self.own if self.words[index] in PERSONS and self.links[index] >= least]
        return range(persons[0], persons[0] + 1) if persons else None

    def _head(self) -> int | None:
        """The likeliest word of the target, if the text names one apart from the span."""
        best, best_score = None, -np.inf
        for index in np.flatnonzero(self.links >= _WEAKEST_LINK).tolist():
            if index not in self.own and self.words[index] not in _NO_HEADS and not self._introduces_span(index):
                score = self.links[index] - self._remoteness(index)
                best, best_score = (index, score) if score > best_score else (best, best_score)
        own = self.links[self.own.start : self.own.stop].max()
        if best is not None and own - self.settings.own_target_lead > best_score and self._own_phrase():
            return None
        return best

    def _remoteness(self, index: int) -> float:
        edge = self.own.start if index < self.own.start else self.own.stop - 1
        clauses = abs(self.clauses[index] - self.clauses[edge])
        # An insult in a later clause has most likely taken that clause's noun for itself.
        taken = clauses and index > edge and self.marked[self.clauses == self.clauses[index]].any()
        barriers = math.sqrt(clauses) + _TAKEN * bool(taken) + bool(self.marked[index])
        return self.settings.target_distance * math.log(abs(index - edge)) + self.settings.target_clause * barriers

    def _introduces_span(self, index: int) -> bool:
        return self.words[index] in ARTICLES and index + 1 == self.own.start and self.joined[index + 1]

    def _own_phrase(self) -> range | None:
        """`that idiot`. A span that is all of its clause, as a bare order is, names nobody."""
        first, last = self.own.start, self.own.stop - 1
        strongest = self.links[first : last + 1].max()
        if first and self._introduces_span(first - 1):
            return range(first - 1, last + 1) if max(strongest, self.links[first - 1]) >= _WEAKEST_LINK else None
        in_a_clause = (self.clauses == self.clauses[first]).sum() > len(self.own)
        return self.own if in_a_clause and strongest >= _OWN_LINK else None

    def _phrase(self, head: int) -> range:
        """The name or noun phrase around `head`."""
        floor = self.links[head] - self.settings.target_margin
        first = last = head
        while self._continues(last + 1, last + 1) and (
            self.links[last + 1] >= floor or self._needs_a_noun(last) or self._is_name(last, last + 1)
        ):
            last += 1
        while (
            (not self._is_determiner(first) or self.words[first - 1] in OF)
            and self._continues(first - 1, first)
            and (self.links[first - 1] >= floor or self._is_name(first - 1, first))
        ):
            first -= 1
        return range(self._determiner(first, floor), last + 1)

    def _determiner(self, first: int, floor: float) -> int:
        """Where the phrase begins: at `the`, given `chief` of `the new police chief`."""
        for index in range(first, first - _MOST_ATTRIBUTES - 2, -1):
            if self._is_determiner(index):
                return index
            if not self._continues(index - 1, index) or self.links[index] < floor - self.settings.target_margin:
                break
        return first

    def _continues(self, index: int, gap: int) -> bool:
        inside = 0 <= index < len(self.words) and index not in self.own
        if not inside or not self.joined[gap] or self.words[index] in GREETINGS:
            return False
        if self.conjunctions[index] and not self._joins_names(index):
            return False
        left, right = self.words[gap - 1 : gap + 1]
        pronoun = left in PRONOUNS or (left != "of" and (right in PRONOUNS or right in OPENING_PRONOUNS))
        predicate = self.words[index] in PREDICATE_WORDS and not self.typed[index].isupper()
        if (pronoun or predicate) and not self._is_name(gap - 1, gap):
            return False
        # A handle is a whole name, and the rest of a phrase is no insult unless its head is.
        alone = left.startswith("@") or right.startswith("@")
        return not alone and self.marked[gap - 1] == self.marked[gap]

    def _needs_a_noun(self, index: int) -> bool:
        return self.words[index] in ARTICLES or (self.words[index] in OF and self.links[index + 1] >= _WEAKEST_LINK)

    def _joins_names(self, index: int) -> bool:
        """`Tom and Ann`, if the span points at the conjunction too."""
        return (
            0 < index < len(self.words) - 1 and self.links[index] >= _OWN_LINK and self._is_name(index - 1, index + 1)
        )

    def _is_determiner(self, index: int) -> bool:
        return self.words[index] in ARTICLES or self.words[index] in POSSESSIVES

    def _is_name(self, first: int, second: int) -> bool:
        capitalised = self.typed[first].istitle() and self.typed[second].istitle()
        return capitalised and min(self.links[first], self.links[second]) >= _WEAKEST_LINK


def linked_targets(body: Body, runs: Sequence[Run], marked: np.ndarray, settings: Settings) -> list[slice | None]:
    return [Neighbourhood(body, run, marked, settings).target() for run in runs]
