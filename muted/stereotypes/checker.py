"""The checker: whether a post implies a stereotype, and which of a list it implies."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import tee
from typing import Any, NamedTuple

import numpy as np

from muted.checkpoint import Checkpoint
from muted.checkpoint.locate import CHECKER
from muted.detector import MAX_CHARACTERS
from muted.errors import MutedError
from muted.runtime import Output, Runtime, load_runtime
from muted.stereotypes.explaining import driving_words
from muted.stereotypes.lists import TypedList, common_stereotypes
from muted.stereotypes.results import CONTRADICTION, ENTAILMENT, LABELS, NEUTRAL, Suggestions, Verdict
from muted.stereotypes.windows import post_words, stereotype_words
from muted.text.cells import as_text
from muted.text.encoding import Encoding
from muted.text.language import is_foreign
from muted.text.languages import base_language, language_name
from muted.text.letters import drop_invisible

MAX_STEREOTYPE_CHARACTERS = 1000
DOUBT = 0.3
"""From this probability of entailment, a pair that is not called entailed is doubtful."""
_REMEMBERED_STEREOTYPES = 1024


class Pair(NamedTuple):
    """`post` holds the windows of the pair; `stereotype` is encoded alone, for its words."""

    post: Encoding
    stereotype: Encoding


class StereotypeChecker:
    """Tells whether a post implies a stereotype. Safe to share between threads, and to pickle."""

    def __init__(self, name: str, checkpoint: Checkpoint, runtime: Runtime) -> None:
        own = [label.lower() for label in checkpoint.labels]
        if sorted(own) != sorted(LABELS):
            raise MutedError(
                f"{name} has the labels {', '.join(checkpoint.labels)}. "
                f"Choose a model with the labels {', '.join(LABELS)}."
            )
        self.name = name
        self.checkpoint = checkpoint
        self.runtime = runtime
        self.columns = {label: own.index(label) for label in LABELS}
        self.threshold = checkpoint.settings.threshold
        self._encode_stereotype = lru_cache(_REMEMBERED_STEREOTYPES)(checkpoint.encoder.encode)
        self._reload: Callable[[], StereotypeChecker] | None = None

    @classmethod
    def from_pretrained(
        cls,
        name: str | os.PathLike[str] | None = None,
        *,
        revision: str | None = None,
        backend: str | None = None,
        device: str | None = None,
        threads: int | None = None,
    ) -> "StereotypeChecker":
        """Load the shipped checker, or any entailment model by Hub id or folder. The keywords are those of `Muted`."""
        name = CHECKER if name is None else name
        checkpoint = Checkpoint.load(name, revision)
        checker = cls(os.fspath(name), checkpoint, load_runtime(checkpoint, backend, device, threads))
        source = checkpoint.folder if os.path.isdir(name) else name  # noqa: PTH112 (name may be any path-like)
        options: dict[str, Any] = {"revision": revision, "backend": backend, "device": device, "threads": threads}
        checker._reload = partial(cls.from_pretrained, source, **options)
        return checker

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle how to load the model, where that is known, instead of its weights."""
        build = self._reload or partial(type(self), self.name, self.checkpoint, self.runtime)
        return build, (), {"threshold": self.threshold}

    def check(
        self,
        post: str | None,
        stereotype: str | None,
        *,
        explain: bool = False,
        threshold: float | None = None,
        language: str | None = None,
    ) -> Verdict:
        """Judge one pair. It is entailed from the probability `threshold` (default: the checker's own).

        `explain` adds the words that drove the verdict; a given `language` is trusted.
        """
        [verdict] = self.check_many([(post, stereotype)], explain=explain, threshold=threshold, language=language)
        return verdict

    def check_many(
        self,
        pairs: Iterable[tuple[str | None, str | None]],
        *,
        explain: bool = False,
        threshold: float | None = None,
        language: str | None = None,
    ) -> Iterator[Verdict]:
        """One verdict for each (post, stereotype), lazily and in order. One that cannot be scored has an `error`."""
        self._check_language(language)
        prepared = (self.prepare(*_split(pair), language=language) for pair in pairs)
        return self._verdicts(prepared, self._threshold(threshold), explain)

    def suggest(
        self,
        post: str | None,
        stereotypes: Iterable[str] | None = None,
        *,
        threshold: float | None = None,
        language: str | None = None,
    ) -> Suggestions:
        """Those of `stereotypes` (default: the shipped list) that `check` calls entailed, the likeliest first.

        A stereotype that cannot be scored raises `MutedError`.
        """
        self._check_language(language)
        threshold, candidates = self._threshold(threshold), self._candidates(stereotypes, language)
        post = as_text(post)
        if error := self._fault(post, "post", MAX_CHARACTERS, language):
            return Suggestions(post, error=error)
        verdicts = list(self._verdicts((self._pair(post, each) for each in candidates), threshold, explain=False))
        if verdicts[0].error:
            return Suggestions(post, error=verdicts[0].error)
        verdicts.sort(key=lambda verdict: verdict.probabilities[ENTAILMENT], reverse=True)
        entailed = tuple(verdict for verdict in verdicts if verdict.label == ENTAILMENT)
        return Suggestions(post, entailed, doubtful=tuple(verdict for verdict in verdicts if verdict.doubtful))

    def prepare(self, post: object, stereotype: object, *, language: str | None = None) -> Pair | Verdict:
        """The encoded pair, or the finished verdict on one that cannot be scored."""
        post, stereotype = as_text(post), as_text(stereotype)
        error = self._fault(post, "post", MAX_CHARACTERS, language) or self._stereotype_fault(stereotype, language)
        return Verdict(post, stereotype, error=error) if error else self._pair(post, stereotype)

    def _pair(self, post: str, stereotype: str) -> Pair | Verdict:
        encoding = self.checkpoint.encoder.encode(post, stereotype)
        if not encoding.windows:
            return Verdict(post, stereotype, error=_unreadable("post"))
        return Pair(encoding, self._encode_stereotype(stereotype))

    def _verdicts(self, items: Iterable[Pair | Verdict], threshold: float, explain: bool) -> Iterator[Verdict]:
        ahead, prepared = tee(items)
        outputs = self.runtime.stream(item.post.windows if isinstance(item, Pair) else [] for item in ahead)
        return (
            self._judge(item, output, threshold, explain) if isinstance(item, Pair) else item
            for output, item in zip(outputs, prepared, strict=True)
        )

    def _judge(self, pair: Pair, outputs: list[Output], threshold: float, explain: bool) -> Verdict:
        post, stereotype = pair.post.text, pair.stereotype.text
        probabilities = self.checkpoint.probabilities(np.array([output.logits for output in outputs], np.float64))
        rows = [{label: row[column] for label, column in self.columns.items()} for row in probabilities.tolist()]
        verdicts = [_verdict(post, stereotype, row, threshold) for row in rows]
        deciding = max(range(len(rows)), key=lambda index: _precedence(verdicts[index]))
        verdict = verdicts[deciding]
        if not explain:
            return verdict
        window, column = pair.post.windows[deciding], self.columns[_explained(verdict)]
        return replace(
            verdict,
            post_words=driving_words(self.runtime, window, column, post, post_words(pair.post, window)),
            stereotype_words=driving_words(
                self.runtime, window, column, stereotype, stereotype_words(pair.stereotype, window)
            ),
        )

    def _threshold(self, given: float | None) -> float:
        threshold = self.threshold if given is None else given
        if not 0 <= threshold <= 1:
            raise MutedError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
        return threshold

    def _candidates(self, stereotypes: Iterable[str] | None, language: str | None) -> Sequence[str]:
        if stereotypes is None:
            return common_stereotypes()
        if isinstance(stereotypes, str):
            raise TypeError("Expected many stereotypes, but got one string. Put it in a list, or call `check`.")
        candidates = [as_text(stereotype) for stereotype in stereotypes]
        if not candidates:
            raise MutedError("The list of stereotypes is empty.")
        for index, candidate in enumerate(candidates):
            if error := self._stereotype_fault(candidate, language):
                place = (
                    f"Line {stereotypes.lines[index]}" if isinstance(stereotypes, TypedList) else f"Entry {index + 1}"
                )
                raise MutedError(f"{place} of the list, {candidate[:40]!r}: {error}")
        return list(dict.fromkeys(candidates))

    def _stereotype_fault(self, stereotype: str, language: str | None) -> str | None:
        if error := self._fault(stereotype, "stereotype", MAX_STEREOTYPE_CHARACTERS, language):
            return error
        tokens, limit = len(self._encode_stereotype(stereotype).offsets), self.checkpoint.encoder.window // 2
        if tokens > limit:
            return f"The stereotype is over the limit of {limit} tokens. Give one short sentence."
        return None if tokens else _unreadable("stereotype")

    def _fault(self, text: str, side: str, limit: int, language: str | None) -> str | None:
        if len(text) > limit:
            return f"The {side} is over the limit of {limit:,} characters."
        if not drop_invisible(text).text.strip():
            return f"The {side} is empty."
        known = self.checkpoint.settings.languages
        if known and language is None and is_foreign(text, self.checkpoint.lexicon, known):
            return f"The {side}, or a part of it, is not in {_named(known)}, which is all that the checker reads."
        return None

    def _check_language(self, language: str | None) -> None:
        known = self.checkpoint.settings.languages
        if known and language is not None and base_language(language) not in known:
            raise MutedError(f"The checker reads {_named(known)} only, so `language` cannot be {language!r}.")


def _split(pair: tuple[str | None, str | None]) -> tuple[object, object]:
    if isinstance(pair, str | dict) or len(pair) != 2:
        raise TypeError("Expected pairs of (post, stereotype). For one pair, call `check`.")
    return pair


def _named(languages: Sequence[str]) -> str:
    return " or ".join(map(language_name, languages))


def _unreadable(side: str) -> str:
    return f"The model's tokenizer reads nothing in the {side}."


def _verdict(post: str, stereotype: str, probabilities: dict[str, float], threshold: float) -> Verdict:
    """The one rule, for one window."""
    entailment, other = probabilities[ENTAILMENT], max(NEUTRAL, CONTRADICTION, key=probabilities.__getitem__)
    if entailment >= max(threshold, probabilities[other]):
        return Verdict(post, stereotype, ENTAILMENT, probabilities)
    return Verdict(post, stereotype, other, probabilities, doubtful=entailment >= DOUBT)


def _precedence(verdict: Verdict) -> tuple[bool, bool, bool, float]:
    """A post implies what any part of it implies, even if another part denies it."""
    denies = verdict.label == CONTRADICTION and not verdict.doubtful
    strength = verdict.probabilities[CONTRADICTION if denies else ENTAILMENT]
    return verdict.label == ENTAILMENT, verdict.doubtful, denies, strength


def _explained(verdict: Verdict) -> str:
    """Of a doubtful pair, a reader wants to see what raised the doubt."""
    return ENTAILMENT if verdict.doubtful else str(verdict.label)
