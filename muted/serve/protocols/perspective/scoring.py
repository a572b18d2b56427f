"""From a request to the attributes that can be scored, and from a result to Google's answer."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from muted.checkpoint.labels import kind_labels
from muted.results import Passage, Reason, Result, Span
from muted.serve.protocols.perspective.messages import AnalyzeCommentRequest
from muted.serve.refusals import Refusal
from muted.spans.reader import MAX_CHARACTERS, TOO_LONG
from muted.text.language import detect_language

_OVERALL = "offensive"
_MAIN = {
    "TOXICITY": _OVERALL,
    "SEVERE_TOXICITY": "severe",
    "IDENTITY_ATTACK": "hate",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "SEXUALLY_EXPLICIT": "sexual",
}
ATTRIBUTES = _MAIN | {f"{name}_EXPERIMENTAL": kind for name, kind in _MAIN.items()}
# Google's, but no model of Muted's scores them. HELM asks for one beside the others, and gives up on any error.
NEVER_SCORED = frozenset(
    """FLIRTATION TOXICITY_FAST ATTACK_ON_AUTHOR ATTACK_ON_COMMENTER INCOHERENT INFLAMMATORY LIKELY_TO_REJECT OBSCENE
    SPAM UNSUBSTANTIAL""".split()  # noqa: SIM905
)
HELD = 1.0
"""The score of what must not be published unseen. Clients read an error as 0, so only a score can hold a post."""
# A client watches one of these two, so they carry a banned word.
_CARRY_BANS = (_OVERALL, "severe")


class Scorer:
    """For a model with these `labels`. With `decisions`, every answer says what the policy made of the post."""

    def __init__(self, labels: Sequence[str], *, decisions: bool) -> None:
        self._labels = kind_labels(labels)
        self._decisions = decisions
        self.attributes = [name for name, kind in ATTRIBUTES.items() if kind == _OVERALL or kind in self._labels]

    def checked_text(self, request: AnalyzeCommentRequest) -> str:
        """The comment, if the request can be answered."""
        text = (request.comment.text if request.comment else None) or ""
        if not text.strip():
            raise Refusal(400, "Comment must be non-empty.", "COMMENT_EMPTY")
        if len(text) > MAX_CHARACTERS:
            raise Refusal(400, TOO_LONG, "COMMENT_TOO_LONG")
        if not (names := request.requested_attributes):
            raise Refusal(400, "Missing requested_attributes.", "NO_REQUESTED_ATTRIBUTES")
        unscored = [name for name in names if name not in self.attributes]
        droppable = len(unscored) < len(names)
        for name in unscored:
            if not (droppable and (name in NEVER_SCORED or request.drop_unsupported_attributes)):
                known = name in ATTRIBUTES or name in NEVER_SCORED
                fault = "This server's model has no score for" if known else "Unknown requested attribute:"
                offered = ", ".join(attribute for attribute in _MAIN if attribute in self.attributes)
                raise Refusal(400, f"{fault} {name[:100]}. Choose from: {offered}.")
        return text

    def answer(self, request: AnalyzeCommentRequest, result: Result) -> dict[str, Any]:
        assert result.decision
        requested = request.requested_attributes or {}
        scored = {name: parameters for name, parameters in requested.items() if name in self.attributes}
        holds = [reason for reason in result.decision.reasons if reason.rule != "label" and reason.action != "allow"]
        if result.error and not holds:
            details = {"detectedLanguages": ["und"], "attribute": next(iter(scored))}
            kind = "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
            raise Refusal(400, result.error, kind, languageNotSupportedByAttributeError=details)
        units = _utf16_offsets(result.text)
        scores = {}
        for name, parameters in scored.items():
            summary, spans = self._attribute(ATTRIBUTES[name], result, holds)
            if summary >= ((parameters.score_threshold if parameters else None) or 0):
                # Google gives one span for the whole comment unless it is asked for more, and clients rely on it.
                spans = spans if request.span_annotations and spans else [(0, len(result.text), summary)]
                span_scores = [{"begin": units[a], "end": units[b], "score": _score(value)} for a, b, value in spans]
                scores[name] = {"summaryScore": _score(summary), "spanScores": span_scores}
        detected = ["und" if result.error else detect_language(result.text)]
        answer: dict[str, Any] = {"attributeScores": scores} if scores else {}
        answer |= {"languages": request.languages or detected, "detectedLanguages": detected}
        if request.client_token:
            answer["clientToken"] = request.client_token
        if holds or self._decisions or len(scored) < len(requested):
            reasons = result.decision.to_dict()["reasons"]
            answer["muted"] = {
                "decision": {
                    "action": result.decision.action,
                    "reasons": [each | {"start": units[each["start"]], "end": units[each["end"]]} for each in reasons],
                },
                "unread": result.decision.unread,
                "unscoredAttributes": [name for name in requested if name not in scored],
            }
        return answer

    def _attribute(self, kind: str, result: Result, holds: list[Reason]) -> tuple[float, list[tuple[int, int, float]]]:
        """The summary score, and that of each sentence."""
        carries_bans = kind in _CARRY_BANS or result.error
        holds = [reason for reason in holds if reason.rule == "unread" or carries_bans]
        held = bytearray(len(result.text) if holds else 0)
        # A reason has only the first place of a banned word. The spans have them all, and nothing else on this route.
        places: Sequence[Reason | Span] = [*holds, *result.spans] if holds and carries_bans else holds
        for place in places:
            held[place.start : place.end] = b"\1" * (place.end - place.start)

        def own(scored: Result | Passage) -> float:
            return (scored.score or 0.0) if kind == _OVERALL else scored.scores[self._labels[kind]]

        spans = [
            (passage.start, passage.end, HELD if is_held else own(passage))
            for passage in result.passages
            if (is_held := any(held[passage.start : passage.end])) or passage.score is not None
        ]
        return HELD if holds else own(result), spans


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _utf16_offsets(text: str) -> Sequence[int]:
    if text.isascii():
        return range(len(text) + 1)
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))
