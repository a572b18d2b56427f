"""Edits to training texts. The disguises that are not used here show how far robustness carries over."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from string import ascii_lowercase

import regex

from muted.attacks.disguises import digits, spaced, typo
from muted.corpora.written import written_words
from muted.text.rewrite import Edit, Interval, Rewrite
from muted.training.examples import Example

_WORD = regex.compile(r"(?<![@\w])[\p{Latin}\p{Cyrillic}]{3,}(?!\w)")
_HANDLE = regex.compile(r"@USER\b")
_FILLERS = "who what when where why how which the a and of to in for on with this that it is as at we too these".split()  # noqa: SIM905
# Whether these corpora call a post hateful does not depend on which group it names.
_ABOUT_GROUPS = ("dynahate", "dynahate-rest", "written")
_SHORT_POST = 140


class Augmenter:
    """Edits an example so that its labels still hold. The short ones of `neighbours` are set beside it."""

    def __init__(self, neighbours: Iterable[Example] = ()) -> None:
        self.clean: dict[str, list[Example]] = defaultdict(list)
        self.paired: dict[str, list[Example]] = defaultdict(list)
        for example in neighbours:
            if len(example.text) < _SHORT_POST and example.labels[0] == 0:
                self.clean[example.language].append(example._replace(spans=()))
            elif len(example.text) < _SHORT_POST and example.pairs:
                self.paired[example.language].append(example)
        self.groups = written_words("en", "group")
        self.group = regex.compile(r"\b\L<groups>\b", regex.IGNORECASE, groups=self.groups)

    def __call__(self, example: Example, rng: Random) -> Example:
        if example.language == "en" and example.source in _ABOUT_GROUPS and rng.random() < 0.25:
            example = edited(example, self._other_group(example.text, rng))
        if rng.random() < 0.5:
            example = edited(example, _other_handles(example.text, rng))
        chance = rng.random()
        if chance < 0.1:
            example = edited(example, _disguises(example, rng))
        elif chance < 0.2:
            place = rng.choice([0, *(word.start() for word in _telling_words(example, rng))])
            example = edited(example, [Edit(place, place, f"{rng.choice(_FILLERS)} ")])
        elif chance < 0.3 and (end := len(example.text.rstrip(".!。"))):
            example = edited(example, [Edit(end, len(example.text), rng.choice(["", "", ".", ".", "!", "..."]))])
        if example.pairs and self.paired[example.language] and rng.random() < 0.1:
            return joined([example, rng.choice(self.paired[example.language])], rng)
        if self.clean[example.language] and rng.random() < 0.07:
            around = rng.choices(self.clean[example.language], k=rng.choice([1, 1, 2, 3]))
            return joined([example, *around], rng)._replace(labels=example.labels)
        return example

    def _other_group(self, text: str, rng: Random) -> list[Edit]:
        """Whatever is said of one group is said of all, so that naming one tells nothing."""
        named = list(self.group.finditer(text))
        other = rng.choice(self.groups)
        return [Edit(match.start(), match.end(), other) for match in named if match[0].lower() == named[0][0].lower()]


def _other_handles(text: str, rng: Random) -> list[Edit]:
    def handle(number: int) -> str:
        name = "".join(rng.choice(ascii_lowercase) + rng.choice("aeiou") for _ in range(rng.randint(2, 3)))
        return rng.choice([f"@USER{number}", f"@{name}", f"@{name}_93"])

    return [Edit(match.start(), match.end(), handle(number)) for number, match in enumerate(_HANDLE.finditer(text))]


def _telling_words(example: Example, rng: Random) -> list[regex.Match[str]]:
    """Mostly the marked words. Harmless ones are edited too, or an edit would be a sign of offence."""
    words = list(_WORD.finditer(example.text))
    marked = [word for word in words if any(start <= word.start() < end for start, end in example.spans or ())]
    words = marked if marked and rng.random() < 0.75 else words
    return rng.sample(words, min(len(words), rng.randint(1, 2)))


def _disguises(example: Example, rng: Random) -> list[Edit]:
    disguise = rng.choice([typo, typo, typo, typo, digits, spaced])
    return [Edit(word.start(), word.end(), disguise(word[0], rng)) for word in _telling_words(example, rng)]


def edited(example: Example, edits: Sequence[Edit]) -> Example:
    if not edits:
        return example
    rewrite = Rewrite(example.text, edits)

    def moved(interval: Interval) -> Interval:
        return rewrite.from_original(*interval)

    return example._replace(
        text=rewrite.text,
        spans=example.spans and [moved(span) for span in example.spans],
        pairs=[(moved(span), target and moved(target), harmful) for span, target, harmful in example.pairs],
    )


def joined(examples: Sequence[Example], rng: Random) -> Example:
    """The posts as one, in any order, so that an offence must be found amid other text and among several targets."""
    text, parts = "", []
    for example in rng.sample(examples, len(examples)):
        text += rng.choice([". ", ". ", ", ", " "]) if text[-1:].isalnum() else " " * bool(text)
        parts.append(edited(example, [Edit(0, 0, text)]))
        text = parts[-1].text
    labels = [
        max(label or 0 for label in column) if None not in column or 1 in column else None
        for column in zip(*(example.labels for example in examples), strict=True)
    ]
    known = all(part.spans is not None for part in parts)
    spans = [span for part in parts for span in part.spans or ()] if known else None
    return examples[0]._replace(text=text, labels=labels, spans=spans, pairs=[p for part in parts for p in part.pairs])
