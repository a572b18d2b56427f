"""The choices that turn a reading into a result, checked where they enter."""

from collections.abc import Collection
from dataclasses import dataclass

from muted.errors import MutedError
from muted.text.language import LANGUAGES
from muted.text.languages import base_language


class OptionError(MutedError, ValueError):
    """An option has a value that it cannot take."""


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise OptionError(f"{name} cannot be {value!r} here. Choose from: {', '.join(choices)}.")


@dataclass(frozen=True, slots=True)
class Options:
    threshold: float
    span_threshold: float
    language: str | None
    targets: str | None

    @classmethod
    def checked(
        cls, method: str, threshold: float, span_threshold: float, language: str | None, targets: str | None
    ) -> "Options":
        for name, value in (("threshold", threshold), ("span_threshold", span_threshold)):
            if not 0 <= value <= 1:
                raise OptionError(f"{name} must lie between 0 and 1, not {value}.")
        language = language and base_language(language)
        check_choice("language", language, LANGUAGES)
        check_choice("targets", targets, ("tagger" if method == "tagger" else "attention", "parser"))
        return cls(threshold, span_threshold, language, targets)
