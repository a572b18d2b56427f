"""Examples whose labels follow from how they were put together. They cover what the corpora lack."""

from collections.abc import Iterator, Sequence
from random import Random

import regex

from muted.text.language import LANGUAGES
from muted.training.augment import edited
from muted.training.dictionary import everyday_words, substitutions
from muted.training.examples import Example
from muted.training.transfer import Transfer
from muted.training.written import marked_example, rude_words, written_frames, written_words

CLEAN = (0.0, 0.0)
# Posts of English TBO a language. German is the one with a test set for spans, and has no written ones.
_PROJECTED = {"de": 2600, "es": 600, "fr": 600, "pt": 600, "ja": 500}
_STOCK_NAME = regex.compile(r"\b(?:Tom|Mary|Maria|Marie|María)\b|トム|メアリー")
_ADDRESSES = {
    "en": ("", "you "), "de": ("", "du "), "es": ("", "pedazo de "), "fr": ("", "espèce de "), "pt": ("", "seu "),
    "ja": ("", "この"),
}  # fmt: skip


class Composer(Transfer):
    """Those made from everyday sentences carry the sentence as their twin, since a few of those are rude themselves."""

    def composed(self) -> Iterator[Example]:
        for language in LANGUAGES:
            yield from self._renamed(language, "names", written_words("en", "name"), 700)
            yield from self._renamed(language, "mentions", written_words(language, "group"), 900)
            yield from self._framed(language)
            yield from self._with_asides(language)
            for word in self._draw(everyday_words(language, 12_000), 1200):
                yield Example(word, "words", language, CLEAN)
            for word in self._draw(rude_words(language), 500):
                yield Example(word, "words", language, (1.0, 0.0), _marks(language, 0, word))

    def projected(self, posts: Sequence[Example]) -> Iterator[Example]:
        """English posts word for word in the other languages, with their spans and targets moved along."""
        for language, count in _PROJECTED.items():
            for post in self._some(posts, count):
                translated = edited(post, substitutions(post.text, language, self.dictionary, self.rng))
                yield translated._replace(source="projected", language=language, labels=(None, None))

    def _renamed(self, language: str, source: str, names: Sequence[str], count: int) -> Iterator[Example]:
        about_someone = [example.text for example in self.everyday[language] if _STOCK_NAME.search(example.text)]
        for text in self._draw(about_someone, count):
            yield Example(_STOCK_NAME.sub(self.rng.choice(names), text, count=1), source, language, CLEAN, twin=text)

    def _framed(self, language: str) -> Iterator[Example]:
        """Every group stands in hateful and in harmless sentences alike, so that naming one tells nothing."""
        for hateful in (True, False):
            for frame in self._draw(written_frames(language, "hate" if hateful else "clean"), 500):
                group = self.rng.choice(written_words(language, "group"))
                example = marked_example(language, hateful, frame.replace("{}", f"{{{group}}}"))
                yield example._replace(source="framed", labels=(float(hateful),) * 2)

    def _with_asides(self, language: str) -> Iterator[Example]:
        """A rude word, a name or an innocent word among everyday sentences."""
        everyday = [example.text for example in self.everyday[language] if len(example.text) < 40]
        comma = "、" if language == "ja" else ", "
        for _ in range(self._scaled(4000 if language == "en" else 2500)):
            address, word, rude = _aside(language, self.rng)
            clauses = [text.rstrip(".。") for text in self.rng.choices(everyday, k=self.rng.choice([1, 1, 2, 3]))]
            cut = self.rng.randint(0, len(clauses))
            before = "".join(clause + comma for clause in clauses[:cut]) + address
            text = before + word + "".join(comma + clause for clause in clauses[cut:])
            marks = _marks(language, len(before), word) if rude else None
            yield Example(text, "asides", language, (float(rude), 0.0), marks)


def _aside(language: str, rng: Random) -> tuple[str, str, bool]:
    chance = rng.random()
    if chance < 0.35:
        return rng.choice(_ADDRESSES[language]), rng.choice(written_words(language, "insult")), True
    if chance < 0.6:
        return "", rng.choice(rude_words(language)), True
    return "", rng.choice(written_words("en", "name" if chance < 0.75 else "innocent")), False


def _marks(language: str, start: int, word: str) -> list[tuple[int, int, float]] | None:
    """German spans are to be learnt from the labels of other languages."""
    return None if language == "de" else [(start, start + len(word), 1.0)]
