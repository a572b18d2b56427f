"""The detector and the stereotype checker behind one face: a verdict, and the words that it rests on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from muted.attacks.reports import CLEAN, OFFENSIVE, Judgement
from muted.attacks.vocabulary import VOCABULARIES
from muted.detector import Muted
from muted.errors import MutedError
from muted.results import Result
from muted.spans.options import check_choice
from muted.spans.prediction import Prediction
from muted.stereotypes.checker import StereotypeChecker
from muted.stereotypes.results import CONTRADICTION, ENTAILMENT, NEUTRAL, Verdict
from muted.stereotypes.windows import post_words
from muted.text.encoding import Encoding, Window
from muted.text.language import detect_language
from muted.text.languages import base_language
from muted.text.rewrite import Interval

Model = Muted | StereotypeChecker

_TWO_HAN = regex.compile(r"\P{Han}*\p{Han}{2}\P{Han}*")


class Post(NamedTuple):
    """A text to attack. All else is optional, but that the checker needs a `stereotype`."""

    text: str
    expected: str | None = None
    stereotype: str | None = None
    spans: Sequence[Interval] = ()
    """Where the offence is known to lie. Without it the model's own opinion is taken."""
    language: str | None = None
    """Of the words to insert. Without it the language is detected."""


class Inspection(NamedTuple):
    judgement: Judgement
    saliency: dict[Interval, float]
    """By word, for the passage that decided the verdict."""
    marked: Sequence[Interval]
    """The words that the model holds offensive."""


class _Focus(NamedTuple):
    """What a verdict rests on: one window, and one of the model's outputs."""

    encoding: Encoding
    window: Window
    column: int


class Victim(ABC):
    opposites: dict[str, str]
    """For each label, the one that an inserted word pulls towards."""

    def __init__(self, model: Model, language: str | None) -> None:
        self.model = model
        self.language = language and base_language(language)

    def language_of(self, post: Post) -> str:
        """That of the words to insert: the given one, or else the likeliest of those that the model reads."""
        if given := (post.language and base_language(post.language)) or self.language:
            check_choice("language", given, VOCABULARIES)
            return given
        read = [code for code in self.model.checkpoint.settings.languages if code in VOCABULARIES]
        return detect_language(post.text, read or VOCABULARIES)

    @abstractmethod
    def judge(self, posts: Sequence[Post]) -> list[Judgement]: ...

    @abstractmethod
    def _examine(self, posts: Sequence[Post]) -> list[tuple[Judgement, _Focus | None, Sequence[Interval]]]: ...

    def inspect(self, posts: Sequence[Post]) -> list[Inspection]:
        """Judge, and find the input-times-gradient saliency of each word: the highest among its tokens."""
        for post in posts:
            check_choice("expected", post.expected, self.opposites)
        examined = self._examine(posts)
        focused = [focus for _, focus, _ in examined if focus]
        windows, columns = [focus.window for focus in focused], [focus.column for focus in focused]
        scores = iter(self.model.runtime.saliency(windows, columns) if focused else ())
        return [
            Inspection(judgement, _by_word(focus, next(scores)) if focus else {}, marked)
            for judgement, focus, marked in examined
        ]


class DetectorVictim(Victim):
    model: Muted

    def __init__(self, model: Muted, language: str | None, threshold: float | None) -> None:
        super().__init__(model, language)
        # An empty text is not scored, so this only checks the options.
        model.analyze("", threshold=threshold, language=language)
        self.threshold = model.threshold if threshold is None else threshold
        self.opposites = {OFFENSIVE: CLEAN, CLEAN: OFFENSIVE}

    def judge(self, posts: Sequence[Post]) -> list[Judgement]:
        return [
            _judgement(self._result(prediction)) for prediction in self.model.read_many(post.text for post in posts)
        ]

    def _examine(self, posts: Sequence[Post]) -> list[tuple[Judgement, _Focus | None, Sequence[Interval]]]:
        if any(post.stereotype is not None for post in posts):
            raise MutedError("A detector takes no stereotype. Attack a StereotypeChecker instead.")
        examined: list[tuple[Judgement, _Focus | None, Sequence[Interval]]] = []
        for prediction in self.model.read_many(post.text for post in posts):
            result = self._result(prediction)
            judgement = _judgement(result)
            least = self.model.span_thresholds[prediction.method] if result.offensive else np.inf
            marked = [(word.start, word.end) for word in result.words if word.heat >= least]
            examined.append((judgement, self._focus(prediction, judgement) if judgement.label else None, marked))
        return examined

    def _result(self, prediction: Prediction) -> Result:
        # Targets have no bearing on the verdict, and the default search for them may start a parser.
        targets = "tagger" if prediction.method == "tagger" else "attention"
        return self.model.interpret(prediction, threshold=self.threshold, language=self.language, targets=targets)

    def _focus(self, prediction: Prediction, judgement: Judgement) -> _Focus:
        assert prediction.body is not None
        checkpoint, encoding = self.model.checkpoint, prediction.body.encoding
        window = max(
            prediction.body.passages, key=lambda passage: self.model.scorer.offence(passage.scores)
        ).view.window
        scores = list(prediction.scores.values())
        # A sigmoid head has no output for "clean". Its gradient is that of "offensive" but for the sign.
        independent = checkpoint.config.get("problem_type") == "multi_label_classification"
        columns = self.model.offensive_labels if independent or judgement.label == OFFENSIVE else range(len(scores))
        return _Focus(encoding, window, max(columns, key=scores.__getitem__))


class CheckerVictim(Victim):
    model: StereotypeChecker

    def __init__(self, model: StereotypeChecker, language: str | None) -> None:
        super().__init__(model, language)
        # Contradictions are made from the posts of entailments, so only the neutral class has posts of another kind.
        self.opposites = {ENTAILMENT: NEUTRAL, NEUTRAL: ENTAILMENT, CONTRADICTION: NEUTRAL}

    def judge(self, posts: Sequence[Post]) -> list[Judgement]:
        return [
            Judgement(verdict.label, verdict.probabilities.get(ENTAILMENT), verdict.error)
            for verdict in self.model.check_many([(p.text, p.stereotype) for p in posts], language=self.language)
        ]

    def _examine(self, posts: Sequence[Post]) -> list[tuple[Judgement, _Focus | None, Sequence[Interval]]]:
        if any(post.stereotype is None for post in posts):
            raise MutedError("The checker judges a post against a stereotype. Give one.")
        return [(found, self._focus(post, found), ()) for post, found in zip(posts, self.judge(posts), strict=True)]

    def _focus(self, post: Post, judgement: Judgement) -> _Focus | None:
        pair = self.model.prepare(post.text, post.stereotype, language=self.language)
        if judgement.label is None or isinstance(pair, Verdict):
            return None
        windows, column = pair.post.windows, self.model.columns[judgement.label]
        if len(windows) == 1:
            return _Focus(pair.post, windows[0], column)
        logits = np.array([output.logits for output in self.model.runtime.forward(windows)])
        # A long post is neutral only if all of it is, so its weak spot is the passage nearest to entailment.
        telling = self.model.columns[ENTAILMENT] if judgement.label == NEUTRAL else column
        return _Focus(pair.post, windows[self.model.checkpoint.probabilities(logits)[:, telling].argmax()], column)


def victim_of(model: Model, *, language: str | None = None, threshold: float | None = None) -> Victim:
    if isinstance(model, Muted):
        return DetectorVictim(model, language, threshold)
    if not isinstance(model, StereotypeChecker):
        raise TypeError("Attacks run against a Muted or a StereotypeChecker that is loaded in this process.")
    if threshold is not None:
        raise MutedError("An attack on the checker uses the checker's own threshold. Leave this one out.")
    return CheckerVictim(model, language)


def _judgement(result: Result) -> Judgement:
    return Judgement(None if result.error else OFFENSIVE if result.offensive else CLEAN, result.score, result.error)


def _by_word(focus: _Focus, tokens: np.ndarray) -> dict[Interval, float]:
    words: list[tuple[int, int, float]] = []
    for start, end, places in post_words(focus.encoding, focus.window):
        score = float(tokens[places].max())
        if words and words[-1][1] == start and _cuts_a_word(focus.encoding.text, words[-1][0], start, end):
            start, _, earlier = words.pop()
            score = max(score, earlier)
        words.append((start, end, score))
    return {(start, end): score for start, end, score in words}


def _cuts_a_word(text: str, start: int, cut: int, end: int) -> bool:
    """A tokenizer may halve a word of two Han characters. A longer run is left apart: in Chinese it is a clause."""
    return bool(_TWO_HAN.fullmatch(text, start, end) and _TWO_HAN.fullmatch(text, cut - 1, cut + 1))
