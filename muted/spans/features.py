"""The type of `Result.to_dict()`, for `datasets`. Left to itself it guesses from the first rows, which may be clean."""

from collections.abc import Sequence

from datasets import Features, List, Value


def result_features(labels: Sequence[str]) -> Features:
    text, number, verdict = Value("string"), Value("float64"), Value("bool")
    place = {"start": Value("int64"), "end": Value("int64")}
    judged = {"offensive": verdict, "score": number, "scores": dict.fromkeys(labels, number)}
    span = {**place, "text": text, "score": number, "harmful": number, "target": {**place, "text": text}}
    return Features(
        text=text,
        **judged,
        spans=List(span),
        words=List({**place, "heat": number}),
        masked=text,
        error=text,
        method=text,
        target_method=text,
        passages=List({**place, **judged, "error": text}),
        offensive_share=number,
    )
