"""Finding a community's own words in a post: whole, in any case, and through disguises."""

from collections.abc import Sequence

from muted.checkpoint.files import shipped_lexicon
from muted.text.lexicon import Lexicon
from muted.text.markup import visible_text
from muted.text.normalise import Normaliser
from muted.text.phrases import Phrases, spelling
from muted.text.rewrite import Interval, outside, to_original

# A Zipf frequency: enough for the normaliser to see the word behind a disguise, too little to outrank everyday words.
_LISTED_FREQUENCY = 4.5


class WordFinder:
    def __init__(self, banned: Sequence[str], allowed: Sequence[str]) -> None:
        listed = frozenset(piece for entry in banned for piece in spelling(entry))
        normaliser = Normaliser(_WithListedWords(shipped_lexicon(), listed))
        self._banned, self._allowed = Phrases(banned, normaliser), Phrases(allowed, normaliser)

    def banned_in(self, text: str, quotations: bool) -> dict[Interval, str]:
        """The entry found at each place, in order. A word inside an allowed phrase is not banned."""
        visible = visible_text(text, quotations=quotations)
        if not (found := self._banned.matches(visible.text)):
            return {}
        excused = self._allowed.find(visible.text)
        # Markup inside a word parts it, as tags are never marked.
        return {
            part: entry
            for place, entry in found.items()
            if outside(place, excused)
            for part in outside(to_original([place], visible.steps)[0], visible.skipped)
        }


class _WithListedWords(Lexicon):
    """The normaliser undoes a disguise only where it knows the word, and a community's own are in no lexicon."""

    def __init__(self, everyday: Lexicon, listed: frozenset[str]) -> None:
        vars(self).update(vars(everyday))
        self._listed = listed

    def frequency(self, word: str) -> float:
        return max(super().frequency(word), _LISTED_FREQUENCY * (word.casefold() in self._listed))
