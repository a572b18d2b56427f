"""The languages that Muted has names and scripts for. Which of them a model reads is in its checkpoint's settings."""

LANGUAGE_NAMES = {
    "en": "English", "de": "German", "es": "Spanish", "fr": "French", "pt": "Portuguese", "ja": "Japanese",
    "ar": "Arabic", "zh": "Chinese", "cs": "Czech", "nl": "Dutch", "hi": "Hindi", "id": "Indonesian", "it": "Italian",
    "ko": "Korean", "pl": "Polish", "ru": "Russian", "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian",
    "vi": "Vietnamese",
}  # fmt: skip

# Unicode's names for the scripts of the languages that are not written in Latin letters alone.
_SCRIPTS = {
    "ja": ("Han", "Hiragana", "Katakana"),
    "zh": ("Han",),
    "ko": ("Hangul",),
    "ar": ("Arabic",),
    "hi": ("Devanagari", "Latin"),
    "ru": ("Cyrillic",),
    "uk": ("Cyrillic",),
}


def scripts_of(language: str) -> tuple[str, ...]:
    return _SCRIPTS.get(language, ("Latin",))


def language_name(language: str) -> str:
    return LANGUAGE_NAMES.get(language, language)


def base_language(tag: str) -> str:
    """The language of a locale: "pt" for `pt-BR`, `pt_BR.UTF-8` or `PT`."""
    return tag.strip().replace("_", "-").partition("-")[0].lower()
