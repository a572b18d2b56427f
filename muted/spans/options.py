"""The choices that turn a prediction into a result, checked where they enter."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from muted.errors import MutedError
from muted.text.languages import LANGUAGE_NAMES, base_language

# An unknown code without a region, such as "jp" or "eng", may well be a slip for a language that is read.
_LOCALE = re.compile(r"[a-z]{2,3}[-_][a-z0-9]{2}", re.IGNORECASE)


class OptionError(MutedError, ValueError):
    """An option has a value that it cannot take."""


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise OptionError(f"{name} cannot be {value!r} here. Choose from: {', '.join(choices)}.")


def checked_language(tag: str | None, languages: Collection[str]) -> str | None:
    """The code of a language or locale. One that the model does not read is no error: its texts are not scored."""
    code = base_language(tag) if tag else None
    if tag and code not in LANGUAGE_NAMES and not _LOCALE.match(tag.strip()):
        check_choice("language", code, languages or LANGUAGE_NAMES)
    return code


@dataclass(frozen=True, slots=True)
class Options:
    threshold: float
    span_threshold: float
    language: str | None
    targets: str | None
    spans: bool = True

    @classmethod
    def checked(
        cls,
        method: str,
        threshold: float,
        span_threshold: float,
        language: str | None,
        targets: str | None,
        languages: Collection[str],
    ) -> "Options":
        for name, value in (("threshold", threshold), ("span_threshold", span_threshold)):
            if not 0 <= value <= 1:
                raise OptionError(f"{name} must lie between 0 and 1, not {value}.")
        check_choice("targets", targets, ("tagger" if method == "tagger" else "attention", "parser"))
        return cls(threshold, span_threshold, checked_language(language, languages), targets)
