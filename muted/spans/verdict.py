"""From a reading and the user's options to the result."""

from dataclasses import replace

from muted.runtime.checkpoint import Checkpoint
from muted.spans.marking import Run, hide, mark, mask
from muted.spans.options import Options
from muted.spans.reading import DIGITS, Reading
from muted.spans.results import Passage, Result, Span, Target
from muted.spans.targets import find_targets
from muted.text.language import LANGUAGES, is_foreign
from muted.text.rewrite import Interval

OTHER_LANGUAGE = (
    "The text seems to be in a language that the model was not trained on. "
    "Choose a model that knows it or, if the guess is wrong, give the text's language."
)
ILLEGIBLE = "The model does not know most of the letters in the text. Choose a model that does."


def decide(reading: Reading, options: Options, checkpoint: Checkpoint) -> Result:
    result = _decide(reading, options, checkpoint)
    if reading.score is None:
        return result
    whole = Passage(0, len(result.text), result.offensive, result.score, result.scores, result.error)
    return replace(result, passages=(whole,), offensive_share=None if result.error else float(bool(result.offensive)))


def _decide(reading: Reading, options: Options, checkpoint: Checkpoint) -> Result:
    text, settings = reading.text, checkpoint.settings
    if reading.score is None:
        return _unscored(reading, reading.error)
    if options.threshold and reading.score < options.threshold:
        if reason := _why_unread(reading, options.language, checkpoint):
            return _unscored(reading, reason)
        return Result(text, False, reading.score, reading.scores, (), reading.words, text, None, reading.method)
    passages = [passage for passage in reading.passages if passage.score >= options.threshold or not options.threshold]
    runs = mark(reading, passages, options.span_threshold)
    spans: tuple[Span, ...] = ()
    target_method = None
    if runs:
        targets, target_method = find_targets(
            reading, runs, method=options.targets, language=options.language, threshold=settings.target_threshold
        )
        spans = tuple(_span(text, run, target) for run, target in zip(runs, targets, strict=True))
    masked = mask(reading, passages, runs)
    return Result(
        text, True, reading.score, reading.scores, spans, reading.words, masked, None, reading.method, target_method
    )


def _why_unread(reading: Reading, language: str | None, checkpoint: Checkpoint) -> str | None:
    known = checkpoint.settings.languages
    if language:
        unknown = known and language not in known
        return f"The model does not read {LANGUAGES[language]}. Choose one that does." if unknown else None
    if _is_foreign(reading.text, checkpoint):
        return OTHER_LANGUAGE
    return None if reading.legible else ILLEGIBLE


def _is_foreign(text: str, checkpoint: Checkpoint) -> bool:
    known, lexicon = checkpoint.settings.languages, checkpoint.lexicon
    if not known or lexicon is None or not is_foreign(text, lexicon, known):
        return False
    # What looks foreign may be a disguise that the model saw through.
    steps = checkpoint.encoder.normaliser(text) if checkpoint.encoder.normaliser else []
    return not steps or is_foreign(steps[-1].text, lexicon, known)


def _unscored(reading: Reading, error: str | None) -> Result:
    return Result(reading.text, None, None, masked=hide(reading.text), error=error, method=reading.method)


def _span(text: str, run: Run, target: Interval | None) -> Span:
    harm = run.passage.harm
    return Span(
        run.start,
        run.end,
        text[run.start : run.end],
        round(run.score, DIGITS),
        None if harm is None else round(float(harm[run.rows].mean()), DIGITS),
        None if target is None else Target(*target, text[target[0] : target[1]]),
    )
