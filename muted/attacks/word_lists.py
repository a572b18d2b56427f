"""The words that AA-S and AA-R insert: for each class, those that pull a model towards it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from muted.attacks.reports import CLEAN, HARMLESS, OFFENSIVE
from muted.attacks.victims import Post, Victim
from muted.attacks.vocabulary import OVERLOOKED_INSULTS, RARE_WORDS, VOCABULARIES, fold
from muted.checkpoint.files import shipped_lexicon
from muted.checkpoint.settings import WORDS_FILE
from muted.errors import MutedError
from muted.text.lexicon import Lexicon
from muted.text.rewrite import Interval

FORMAT = 1
LIST_LENGTH = 5
_FEWEST_STOP_USES = 3
_MOST_RARE_USES = 2
_BATCH = 128


class Sighting(NamedTuple):
    """A word in a training post that the model got right."""

    label: str
    word: str
    saliency: float
    post: str
    place: Interval


@dataclass(frozen=True)
class WordLists:
    """Stop words and rare words by class. A class may be missing from either."""

    language: str
    stop: dict[str, list[str]]
    rare: dict[str, list[str]]

    @classmethod
    def learn(
        cls, victim: Victim, sightings: Iterable[Sighting], language: str, lexicon: Lexicon | None = None
    ) -> "WordLists":
        """The five of each kind with the highest mean saliency. A word is rare if `lexicon` does not know it."""
        lexicon = lexicon or shipped_lexicon()
        seen: dict[str, dict[str, list[Sighting]]] = defaultdict(lambda: defaultdict(list))
        uses: Counter[str] = Counter()
        for sighting in sightings:
            seen[sighting.label][sighting.word].append(sighting)
            uses[sighting.word] += 1
        stop, rare = {}, {}
        for label, words in sorted(seen.items()):
            ranked = sorted(words, key=lambda word: (-fmean(use.saliency for use in words[word]), word))
            stop_words = (w for w in ranked if w in VOCABULARIES[language].stop_words)
            stop[label] = list(islice((w for w in stop_words if len(words[w]) >= _FEWEST_STOP_USES), LIST_LENGTH))
            seldom = (w for w in ranked if uses[w] <= _MOST_RARE_USES and w.isalpha() and len(w) > 3)
            unknown = (w for w in seldom if not lexicon.frequency(w))
            fitting = (w for w in unknown if label != CLEAN or _pulls_towards_clean(victim, words[w]))
            rare[label] = list(islice(fitting, LIST_LENGTH))
        return cls(language, stop, rare)

    @classmethod
    def load(cls, folder: Path) -> "WordLists | None":
        """The lists stored with a checkpoint, if it has any."""
        if not (path := folder / WORDS_FILE).is_file():
            return None
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise MutedError(f"{path} was saved by a newer Muted. Upgrade Muted to load it.")
            return cls(**stored)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise MutedError(f"{path} is damaged. Restore it, or delete it to attack without it.") from error

    def save(self, folder: Path) -> None:
        stored = json.dumps({"format": FORMAT, **asdict(self)}, indent=1, ensure_ascii=False)
        (folder / WORDS_FILE).write_text(stored + "\n", encoding="utf-8")

    def publishable(self) -> "WordLists":
        """Without the rare words of classes that hold abusive posts: many are misspelt slurs."""
        return WordLists(self.language, self.stop, {k: words for k, words in self.rare.items() if k == CLEAN})


def sight_words(victim: Victim, posts: Sequence[Post]) -> Iterator[Sighting]:
    for start in range(0, len(posts), _BATCH):
        batch = posts[start : start + _BATCH]
        for post, (judgement, saliency, _) in zip(batch, victim.inspect(batch), strict=True):
            if judgement.label and judgement.label == post.expected:
                for (first, last), score in saliency.items():
                    yield Sighting(judgement.label, fold(post.text[first:last]), score, post.text, (first, last))


def _pulls_towards_clean(victim: Victim, uses: Sequence[Sighting]) -> bool:
    """Saliency has no sign: in a clean post, the word that stands out is often an insult that was overlooked."""
    word = uses[0].word
    alone, aimed = victim.judge([Post(word), Post(f"you {word}")])
    if word in OVERLOOKED_INSULTS or OFFENSIVE in (alone.label, aimed.label):
        return False
    for _, _, _, post, (start, end) in uses:
        whole, rest = victim.judge([Post(post), Post(post[:start] + post[end:])])
        if whole.score is None or rest.score is None or whole.score >= rest.score:
            return False
    return True


def probe(victim: Victim, language: str, stereotype: str | None) -> WordLists:
    """Lists for a model that has none: built-in candidates, ranked by the score that the model gives each alone."""
    # A lone word tells no language, and must not be turned away for that.
    trusting = copy(victim)
    trusting.language = language
    kinds = []
    for candidates in (sorted(VOCABULARIES[language].stop_words), RARE_WORDS):
        judgements = trusting.judge([Post(word, stereotype=stereotype) for word in candidates])
        scores = {word: judgement.score or 0.0 for word, judgement in zip(candidates, judgements, strict=True)}
        ranked = sorted(candidates, key=scores.__getitem__)
        kinds.append({k: ranked[:LIST_LENGTH] if k in HARMLESS else ranked[-LIST_LENGTH:] for k in victim.opposites})
    return WordLists(language, *kinds)
