"""A stand-in for `detoxify.Detoxify`, with its `predict` and its label names. It does not need that package."""

import math
from collections.abc import Iterable
from typing import Any

from muted.checkpoint.labels import kind_labels
from muted.detector import Muted
from muted.policy import Policy
from muted.results import Result

_MODEL_TYPES = ("original", "unbiased", "multilingual", "original-small", "unbiased-small")
_NAMES = {
    "severe": "severe_toxicity",
    "profanity": "obscene",
    "hate": "identity_attack",
    "insult": "insult",
    "threat": "threat",
    "sexual": "sexual_explicit",
}


class _Scores(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise KeyError(f"The model has no score for {name!r}. It has: {', '.join(self)}.")


class Detoxify:
    """`model_type` is a detector or its name. Each of Detoxify's own names stands for Muted's default.

    Callers compare scores with a threshold, so a text that was not read gets the score `unread`, which holds it. To
    average scores, pass `math.nan` instead. A blank text always gets NaN.
    """

    def __init__(self, model_type: str | Muted = "original", *, device: Any = "cpu", unread: float = 1.0) -> None:
        if isinstance(model_type, Muted):
            self.detector = model_type
        else:
            self.detector = Muted.from_pretrained(
                None if model_type in _MODEL_TYPES else model_type, device=str(device)
            )
        own = kind_labels(self.detector.checkpoint.labels)
        self._labels = {name: own[kind] for kind, name in _NAMES.items() if kind in own}
        self.class_names = ["toxicity", *self._labels]
        self.unread = unread

    def predict(self, text: str | Iterable[str]) -> dict[str, Any]:
        """A list of scores for each label. As in Detoxify, one text gives plain numbers, even if it is in a list."""
        results = self.detector.analyze_many([text] if isinstance(text, str) else text, policy=Policy(), spans=False)
        rows = list(map(self._scores, results))
        return _Scores(
            {name: rows[0][name] if len(rows) == 1 else [row[name] for row in rows] for name in self.class_names}
        )

    def _scores(self, result: Result) -> dict[str, float]:
        assert result.decision
        if result.score is None or result.decision.unread:
            return dict.fromkeys(self.class_names, self.unread if result.text.strip() else math.nan)
        overall = next(
            (result.scores[label] for label in ("toxicity", "toxic") if label in result.scores), result.score
        )
        return {"toxicity": overall} | {name: result.scores[label] for name, label in self._labels.items()}
