"""Which passages the model could not read. Finding nothing in one of those does not make it clean."""

from collections.abc import Sequence

from muted.checkpoint import Checkpoint
from muted.spans.prediction import Body, PassagePrediction
from muted.text.language import is_foreign, is_mostly_foreign, is_wholly_foreign
from muted.text.languages import language_name
from muted.text.rewrite import Interval
from muted.text.scripts import scripts_for

OTHER_LANGUAGE = (
    "The text, or a passage of it, seems to be in a language that the model was not trained on. "
    "Choose a model that knows it. Where you can give the text's language, that overrules a wrong guess."
)
ILLEGIBLE = "The model does not know most of the letters in the text, or in a passage of it. Choose a model that does."


def unread_reasons(
    body: Body, places: Sequence[Interval], offensive: Sequence[bool], language: str | None, checkpoint: Checkpoint
) -> list[str | None]:
    """For each passage, why it counts as unread. `places` are offsets into the text that the model saw."""
    encoding, known = body.encoding, checkpoint.settings.languages
    if known:
        scored = zip(offensive, places, strict=True)
        offensive = [found and not _is_unlearnt(encoding.seen[slice(*place)], checkpoint) for found, place in scored]
    if all(offensive):
        return [None] * len(offensive)
    if language and known and language not in known:
        reason = f"The model does not read {language_name(language)}. Choose one that does."
        return [None if found else reason for found in offensive]

    lexicon, several = checkpoint.lexicon, len(places) > 1
    # Many short sentences may each tell too little.
    wholly = known and several and not language and is_mostly_foreign(encoding.seen, lexicon, known)

    def reason_for(passage: PassagePrediction, place: Interval) -> str | None:
        if wholly or (known and is_foreign(encoding.seen[slice(*place)], lexicon, known, given=language, part=several)):
            return OTHER_LANGUAGE
        return None if checkpoint.encoder.is_legible(encoding, passage.tokens) else ILLEGIBLE

    judged = zip(body.passages, places, offensive, strict=True)
    return [None if found else reason_for(passage, place) for passage, place, found in judged]


def _is_unlearnt(text: str, checkpoint: Checkpoint) -> bool:
    """An insult that the model knows counts in any language. Its score for words that it never learnt is noise."""
    known, lexicon = checkpoint.settings.languages, checkpoint.lexicon
    return scripts_for(known).miss_all_of(text) or (lexicon is not None and is_wholly_foreign(text, lexicon, known))
