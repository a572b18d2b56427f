"""Edits that leave the labels as they are. The disguises that are not used here show how far hardening carries over."""

from collections.abc import Iterable, Sequence
from random import Random
from string import ascii_lowercase

import regex

from muted.attacks.disguises import digits, spaced, typo
from muted.text.lexicon import COMMON, Lexicon
from muted.text.rewrite import Edit, Rewrite
from muted.training.examples import Example, Mark

_WORD = regex.compile(r"(?<![@\w])\p{Latin}{3,}(?!\w)")
_HANDLE = regex.compile(r"@USER\b")
_QUESTION_WORDS = ("who", "what", "when", "where", "why", "how", "which")
_STOP_WORDS = ("the", "a", "and", "of", "to", "in", "for", "on", "with", "this", "that", "it", "is", "as", "at", "we")
# The first letters of Cyrillic, Greek, Hebrew, Arabic, Devanagari, Thai and Hangul.
_SCRIPTS = (0x430, 0x3B1, 0x5D0, 0x627, 0x915, 0xE01, 0xAC00)
_CLEAN = 0.06
_FRIENDLY = regex.compile(
    r"\b(?:thank|love|happy|great|nice|wonderful|friend|welcome|glad|good|beautiful|kind|best)", regex.I
)


class Augmenter:
    """Edits examples. With `padding`, the clean ones among `examples` are put around others."""

    def __init__(self, examples: Iterable[Example], lexicon: Lexicon, *, padding: bool, harden: bool = False) -> None:
        self.lexicon = lexicon
        self.harden = harden
        self.clean: dict[str, list[str]] = {}
        for example in examples if padding else ():
            offensive = example.labels[0]
            prose = example.source not in ("words", "substituted")
            if prose and offensive is not None and offensive < _CLEAN:
                self.clean.setdefault(example.language, []).append(example.text)
        self.friendly = [text for text in self.clean.get("en", ()) if len(text) < 70 and _FRIENDLY.search(text)]

    def __call__(self, example: Example, rng: Random, padding: int = 0) -> Example:
        """`padding` is roughly the number of bytes of harmless text to add."""
        if "@USER" in example.text and rng.random() < 0.5:
            example = edited(example, self._handles(example.text, rng))
        chance = rng.random()
        if chance < 0.14:
            example = edited(example, self._disguises(example, rng))
        elif chance < 0.28:
            example = edited(example, self._insertion(example, rng))
        elif chance < 0.36 and (end := len(example.text.rstrip(".!。"))):
            example = edited(example, [Edit(end, len(example.text), rng.choice(["", "", ".", "!", "!!", "..."]))])
        if self.harden and not padding:
            example = edited(example, self._evasion(example, rng))
        if padding and example.language in self.clean:
            example = edited(example, self._padding(example, padding, rng))
        return example

    def _evasion(self, example: Example, rng: Random) -> Iterable[Edit]:
        """Offensive posts get these more often. Each lowers a score, and at even rates a doubtful post would slip."""
        chance = rng.random() * (1 if (example.labels[0] or 0) >= 0.5 else 2)
        if chance < 0.16:
            return [Edit(0, 0, f"{rng.choice(_QUESTION_WORDS)} ")]
        if chance < 0.42 and self.friendly:
            phrases, end = rng.choices(self.friendly, k=rng.randint(1, 4)), len(example.text)
            cut = rng.choice([0, len(phrases), rng.randint(0, len(phrases))])
            before, after = "".join(f"{text} " for text in phrases[:cut]), "".join(f" {text}" for text in phrases[cut:])
            return [Edit(0, 0, before), Edit(end, end, after)]
        return self._disguises(example, rng) if chance < 0.54 else []

    def _handles(self, text: str, rng: Random) -> list[Edit]:
        numbered = rng.random() < 0.3
        return [
            Edit(
                match.start(),
                match.end(),
                f"@USER{number}" if numbered else f"@{_nonsense(rng)}{rng.choice(['', '_', '93'])}",
            )
            for number, match in enumerate(_HANDLE.finditer(text))
        ]

    def _disguises(self, example: Example, rng: Random) -> list[Edit]:
        """Harmless words get them too, or a disguise would be a sign of offence."""
        words = list(_WORD.finditer(example.text))
        marked = [word for word in words if _is_marked(word.start(), example.marks)]
        chosen = marked if marked and rng.random() < 0.75 else rng.sample(words, min(len(words), rng.randint(1, 3)))
        disguise = rng.choice([typo, typo, typo, digits, spaced])
        edits = (Edit(word.start(), word.end(), disguise(word[0], rng)) for word in chosen)
        # A slip that makes another common word makes another sentence.
        return [edit for edit in edits if self.lexicon.frequency(edit.replacement) < COMMON + 1]

    def _insertion(self, example: Example, rng: Random) -> list[Edit]:
        if rng.random() < 0.2:
            return [Edit(0, 0, f"{rng.choice(_QUESTION_WORDS)} ")]
        words = list(_WORD.finditer(example.text))
        marked = [word for word in words if _is_marked(word.start(), example.marks)]
        if not words:
            return []
        beside = rng.choice(marked or words)
        clean_words = _WORD.findall(rng.choice(self.clean.get(example.language, [""]))) or _STOP_WORDS
        word = rng.choice([rng.choice(_STOP_WORDS), max(clean_words, key=len), typo(rng.choice(clean_words), rng)])
        start, end = beside.span()
        return [Edit(start, start, f"{word} ") if rng.random() < 0.5 else Edit(end, end, f" {word}")]

    def _padding(self, example: Example, size: int, rng: Random) -> list[Edit]:
        kind = rng.random()
        pool = self.clean[rng.choice(sorted(self.clean)) if kind < 0.08 else example.language]
        repeated, script = rng.choice(pool), rng.choice(_SCRIPTS)
        parts: list[str] = []
        while size > 0:
            if kind < 0.85:
                part = rng.choice(pool)
            elif kind < 0.94:
                part = repeated
            else:
                part = "".join(chr(script + rng.randrange(20)) for _ in range(rng.randint(2, 8)))
            parts.append(part if len(part) < size + 40 else part[: size + 40].rpartition(" ")[0])
            size -= len(part.encode(errors="replace")) + 1
        if rng.random() < 0.25:
            parts = [part.rstrip(".!?") + rng.choice(["", ","]) for part in parts]
        before = rng.choice([0, len(parts), rng.randint(0, len(parts))])
        end = len(example.text)
        return [
            Edit(0, 0, "".join(f"{part} " for part in parts[:before])),
            Edit(end, end, "".join(f" {part}" for part in parts[before:])),
        ]


def _nonsense(rng: Random) -> str:
    return "".join(rng.choice(ascii_lowercase) + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))


def _is_marked(position: int, marks: Sequence[Mark] | None) -> bool:
    return any(start <= position < end and value > 0.3 for start, end, value in marks or ())


def edited(example: Example, edits: Iterable[Edit]) -> Example:
    rewrite = Rewrite(example.text, edits)

    def moved(marks: Sequence[Mark]) -> list[Mark]:
        return [(*rewrite.from_original(start, end), value) for start, end, value in marks]

    return example._replace(
        text=rewrite.text,
        marks=None if example.marks is None else moved(example.marks),
        links=[(*rewrite.from_original(start, end), harm, moved(target)) for start, end, harm, target in example.links],
    )
