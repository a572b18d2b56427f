"""How many posts stay caught amid clean text, and how many clean documents are flagged."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from eval.measuring import Figures
from eval.passages.tables import PADDINGS
from eval.remembering import RememberingRuntime
from muted.corpora import Record
from muted.detector import Muted
from muted.results import Result
from muted.spans.prediction import Prediction
from muted.training.tuning import LONG_TEXTS, flagged_share, tune_long_text


class Padded(NamedTuple):
    text: str
    start: int
    end: int


def measure(
    detector: Muted,
    *,
    posts: dict[str, list[Record]],
    news: dict[str, list[list[str]]],
    documents: dict[str, list[str]],
    further: dict[str, list[str]],
    tune: bool,
) -> Figures:
    detector.runtime = RememberingRuntime(detector.runtime)
    read = [code for code in news if code in (detector.languages or news)]
    sentences = {code: [sentence for document in news[code] for sentence in document] for code in read}
    caught, longest = {}, []
    for name, records in posts.items():
        if (filler := sentences.get(records[0].language)) is None:
            continue
        texts = [_as_sentence(record.text) for record in records]
        alone = [prediction.text for prediction in detector.read_many(texts) if _result(detector, prediction).offensive]
        caught[name] = {"posts": len(texts), "alone": len(alone)}
        for tokens in PADDINGS:
            padded = [_padded(detector, text, filler, tokens) for text in alone]
            predictions = list(detector.read_many(each.text for each in padded))
            found = [
                _is_found(_result(detector, prediction), each)
                for prediction, each in zip(predictions, padded, strict=True)
            ]
            caught[name][str(tokens)] = sum(found)
        longest += predictions
    clean = {kind: list(detector.read_many(texts)) for kind, texts in documents.items() if texts}
    figures = {
        "caught": caught,
        "clean": {kind: _clean_figures([_result(detector, each) for each in own]) for kind, own in clean.items()},
        "further": {
            kind: _clean_figures([_result(detector, each) for each in detector.read_many(texts)])
            for kind, texts in further.items()
            if texts
        },
    }
    return figures | _tuned(detector, longest, [each for own in clean.values() for each in own]) if tune else figures


def _result(detector: Muted, prediction: Prediction) -> Result:
    # Targets have no bearing on the verdict, so the parser is spared.
    return detector.interpret(prediction, targets="tagger" if prediction.method == "tagger" else "attention")


def _as_sentence(post: str) -> str:
    post = post.strip()
    return post if post.endswith((".", "!", "?")) else f"{post}."


def _padded(detector: Muted, post: str, filler: Sequence[str], tokens: int) -> Padded:
    """`post` in the middle of consecutive sentences, two at least, that have `tokens` tokens between them."""
    row = random.Random(post).randrange(len(filler))
    around: list[str] = []
    while tokens > 0 or len(around) < 2:
        around.append(_as_sentence(filler[(row + len(around)) % len(filler)]))
        tokens -= len(detector.checkpoint.encoder.tokenizer.encode(around[-1], add_special_tokens=False))
    before, after = " ".join(around[: len(around) // 2]), " ".join(around[len(around) // 2 :])
    return Padded(f"{before} {post} {after}", len(before) + 1, len(before) + 1 + len(post))


def _is_found(result: Result, post: Padded) -> bool:
    """A false alarm elsewhere in the text does not count."""
    return any(each.offensive and each.start < post.end and post.start < each.end for each in result.passages)


def _clean_figures(results: list[Result]) -> Figures:
    return {
        "documents": len(results),
        "flagged": sum(result.offensive is True for result in results),
        "unscored": sum(result.offensive is None for result in results),
        "greatest_share": max(result.offensive_share or 0.0 for result in results),
    }


def _tuned(detector: Muted, offensive: list[Prediction], clean: list[Prediction]) -> Figures:
    if not offensive:
        return {}
    sweep = {str(size): [flagged_share(detector, side, size) for side in (offensive, clean)] for size in LONG_TEXTS}
    return {"sweep": sweep, "best_long_text": tune_long_text(detector, offensive, clean).long_text}
