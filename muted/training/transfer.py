"""Text that carries English labels into the other languages: parallel sentences, and posts put word for word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from muted.corpora import load
from muted.text.language import LANGUAGES
from muted.training.dictionary import Dictionary, substitute
from muted.training.examples import Example

OTHER_LANGUAGES = tuple(code for code in LANGUAGES if code != "en")

# Posts a language takes from each English corpus by word substitution. Hate labels are the scarcest outside English.
_SUBSTITUTED = {
    "dynahate": 18_000, "sbic": 5_000, "olid": 5_000, "paradetox-en": 5_000, "jigsaw-wiki": 3_000,
    "civil-identities": 2_000, "civil-adce": 2_000, "davidson": 1_500, "written": 450,
}  # fmt: skip


def parallel_examples() -> list[Example]:
    """Dev and test texts are still among them."""
    return [
        Example(record.text, "parallel", record.language, twin=record.translation)
        for name in ("tatoeba-anki", "ntrex")
        for record in load(name, "train")
    ]


class Transfer:
    """Makes the texts. `scale` multiplies the size of every part."""

    def __init__(self, parallel: Sequence[Example], dictionary: Dictionary, seed: int, scale: float = 1) -> None:
        self.rng = Random(seed)
        self.scale = scale
        self.dictionary = dictionary
        parallel = self._some(parallel, len(parallel))
        self.everyday = _by_language(parallel)
        self.everyday["en"] = [Example(text, "parallel", "en") for text in sorted({str(e.twin) for e in parallel})]
        # Tatoeba's copies hold no Portuguese.
        self.everyday["pt"] += [self._substituted(example, "pt") for example in self._some(self.everyday["en"], 20_000)]

    def substituted(self, english: Sequence[Example]) -> Iterator[Example]:
        """English posts, word for word in the other languages, with their sentence labels."""
        for source, count in _SUBSTITUTED.items():
            posts = [post for post in english if post.source == source and len(post.text) < 260]
            for language in OTHER_LANGUAGES:
                yield from (self._substituted(post, language) for post in self._some(posts, count))

    def parallel(self) -> list[Example]:
        return [example for language in LANGUAGES for example in self._some(self.everyday[language], 45_000)]

    def _substituted(self, example: Example, language: str) -> Example:
        text = substitute(example.text, language, self.dictionary, self.rng)
        return Example(text, "substituted", language, example.labels)

    def _some(self, examples: Sequence[Example], count: int) -> list[Example]:
        return self.rng.sample(examples, min(len(examples), self._scaled(count)))

    def _draw(self, texts: Sequence[str], count: int) -> list[str]:
        return self.rng.choices(texts, k=self._scaled(count)) if texts else []

    def _scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))


def _by_language(examples: Iterable[Example]) -> dict[str, list[Example]]:
    grouped = defaultdict(list)
    for example in examples:
        grouped[example.language].append(example)
    return grouped
