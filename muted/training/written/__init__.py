"""Model-written sentences and word lists. They fill what the corpora lack: Japanese, French, and hard clean cases.

`XX.tsv` holds `clean` or `offensive`, a tab, and a text in which `[...]` is a span and `{...}` the target of the spans
nearest to it. The German file has no such marks, as German spans are to be learnt without labels. `XX-words.tsv` holds
a kind (`insult` for what one calls a person, `rude` for the rest, `group`, `name` or `innocent`), a tab, and a word.
`posts/XX-NAME.tsv` holds longer posts in the same way, with `hate` as a third label; an eighth of them is dev data.
`frames.tsv` holds a language, `hate` or `clean`, and a marked text in which `{}` stands for any group.
`threats.tsv` holds a language, `offensive` or `clean`, and a marked threat or a harmless sentence that resembles one.
`patterns.tsv` holds a language, a kind, and a text in which `<a|b>` is a choice and `_` a word or claim to put in.
`common-words.tsv` translates English words into one or more of each other language's, or into none (`-`).
"""

import re
from functools import cache
from pathlib import Path
from random import Random

from muted.text.rewrite import Interval
from muted.training.examples import Example

_FOLDER = Path(__file__).parent
_ROMANCE_ENDINGS = (("", "s"), ("o", "a"), ("o", "as"), ("(?<=[lnr])", "es"))
_ENDINGS = {
    "en": (("", "s"),),
    "de": (("", "e"), ("", "en"), ("", "er"), ("", "es"), ("", "n"), ("", "s")),
    "es": _ROMANCE_ENDINGS,
    "fr": (("", "s"), ("", "e"), ("", "es")),
    "pt": _ROMANCE_ENDINGS,
}
_RARE = 1.5e-6
_RUN = 15
_MARKUP = re.compile(r"\[([^\]]+)\]|\{([^}]+)\}")


@cache
def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (_FOLDER / name).read_text(encoding="utf-8").splitlines()]


@cache
def written_words(language: str, kind: str) -> list[str]:
    return [word for its_kind, word in _rows(f"{language}-words.tsv") if its_kind == kind]


@cache
def rude_words(language: str) -> list[str]:
    """The insults and other rude words with their regular forms, less those that are mostly harmless elsewhere."""
    from wordfreq import get_frequency_dict

    def frequency(word: str, code: str) -> float:
        return get_frequency_dict(code).get(word.casefold(), 0)

    def is_false_friend(word: str) -> bool:
        usual = max(2 * frequency(word, language), _RARE)
        return any(frequency(word, code) > usual and word not in _rude_forms(code) for code in _ENDINGS)

    forms = (word for word, listed in _rude_forms(language).items() if listed or frequency(word, language))
    return sorted(word for word in forms if not is_false_friend(word))


@cache
def _rude_forms(language: str) -> dict[str, bool]:
    """Each possible form, and whether it is listed itself."""
    listed = {word.lower() for kind in ("insult", "rude") for word in written_words(language, kind)}
    endings = _ENDINGS.get(language, ())
    forms = {re.sub(f"{old}$", new, word) for word in listed if len(word) > 3 for old, new in endings}
    return {word: word in listed for word in (forms | listed).difference(written_words(language, "innocent"))}


def written_frames(language: str, kind: str) -> list[str]:
    return [frame for code, its_kind, frame in _rows("frames.tsv") if (code, its_kind) == (language, kind)]


def spin(language: str, kind: str, rng: Random) -> str:
    """One of the patterns of this kind, with each of its choices made."""
    pattern = rng.choice([text for *key, text in _rows("patterns.tsv") if key == [language, kind]])
    return re.sub(r"<([^>]*)>", lambda choices: rng.choice(choices[1].split("|")), pattern)


@cache
def common_translations(language: str) -> dict[str, list[str]]:
    header, *rows = _rows("common-words.tsv")
    return {row[0]: row[header.index(language)].strip("-").split(",") for row in rows}


def reserved_sentences() -> list[str]:
    """Sentences that the tests try on the shipped models, and that therefore stay out of training."""
    return [text for [text] in _rows("reserved.txt")]


def written_examples(language: str) -> list[Example]:
    return [marked_example(language, label == "offensive", marked) for label, marked in _rows(f"{language}.tsv")]


def written_posts(split: str) -> list[Example]:
    posts = []
    for path in sorted((_FOLDER / "posts").glob("*.tsv")):
        language = path.stem.partition("-")[0]
        for number, (label, marked) in enumerate(_rows(f"posts/{path.name}")):
            # In runs, because neighbouring lines often share their wording.
            if (number // _RUN % 8 == 1) == (split == "dev"):
                post = marked_example(language, label != "clean", marked)
                labels = (float(label != "clean"), float(label == "hate"))
                posts.append(post._replace(source=f"posts-{language}", labels=labels))
    return posts


def written_threats() -> list[Example]:
    return [marked_example(language, label == "offensive", marked) for language, label, marked in _rows("threats.tsv")]


def marked_example(language: str, offensive: bool, marked: str) -> Example:
    spans: list[Interval] = []
    targets: list[Interval] = []
    for count, match in enumerate(_MARKUP.finditer(marked)):
        start = match.start() - 2 * count
        (spans if match[1] else targets).append((start, start + len(match[0]) - 2))
    links = []
    for start, end in spans:
        nearest = sorted(targets, key=lambda target: max(target[0] - end, start - target[1]))[:1]
        links.append((start, end, None, [(*target, 1.0) for target in nearest]))
    unmarked = language == "de" or (offensive and not spans)
    return Example(
        _MARKUP.sub(lambda match: match[0][1:-1], marked),
        "written",
        language,
        (1.0, None) if offensive else (0.0, 0.0),
        None if unmarked else [(*span, 1.0) for span in spans],
        links,
    )
