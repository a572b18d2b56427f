"""Running the attacks against a loaded model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from weakref import WeakKeyDictionary

import regex

from muted.attacks.recipes import ATTACKS, Attack, Subject
from muted.attacks.reports import Report, Trial
from muted.attacks.victims import Inspection, Model, Post, Victim, victim_of
from muted.attacks.vocabulary import VOCABULARIES
from muted.attacks.word_lists import WordLists, probe
from muted.text.rewrite import Interval, Rewrite
from muted.text.words import find_words

_BATCH = 32
_DISGUISABLE = regex.compile(r"\p{L}{3}|[\p{Han}\p{Katakana}\p{Hangul}]{2}|\p{Devanagari}{3}")
# By model and language. A checker's are not kept, as they depend on the stereotype.
_PROBED: WeakKeyDictionary[Model, dict[str, WordLists]] = WeakKeyDictionary()


def attack_text(
    model: Model,
    text: str,
    *,
    stereotype: str | None = None,
    expected: str | None = None,
    language: str | None = None,
    threshold: float | None = None,
    word_lists: WordLists | None = None,
    seed: int = 0,
) -> Report:
    """Every attack on one text. `expected` is its true label, if known; a checker needs the `stereotype`."""
    post = Post(text, expected, stereotype)
    [report] = attack_many(model, [post], language=language, threshold=threshold, word_lists=word_lists, seed=seed)
    return report


def attack_many(
    model: Model,
    posts: Iterable[Post],
    *,
    attacks: Sequence[Attack] = ATTACKS,
    language: str | None = None,
    threshold: float | None = None,
    word_lists: WordLists | None = None,
    seed: int = 0,
    skip_wrong: bool = False,
) -> Iterator[Report]:
    """One report for each post, lazily and in order. `word_lists` defaults to those stored with the model.

    With `skip_wrong`, a post that the model already gets wrong has no trials.
    """
    victim = victim_of(model, language=language, threshold=threshold)
    attacker = _Attacker(victim, attacks, word_lists or WordLists.load(model.checkpoint.folder), seed)
    remaining = iter(posts)
    batches = iter(lambda: list(islice(remaining, _BATCH)), [])
    return (report for batch in batches for report in attacker.run(batch, skip_wrong))


class _Attacker:
    def __init__(self, victim: Victim, attacks: Sequence[Attack], learned: WordLists | None, seed: int) -> None:
        self.victim = victim
        self.attacks = attacks
        self.learned = learned
        self.seed = seed

    def run(self, posts: list[Post], skip_wrong: bool) -> Iterator[Report]:
        inspections = self.victim.inspect(posts)
        rewrites = [
            [] if skip_wrong and post.expected not in (None, found.judgement.label) else self._rewrites(post, found)
            for post, found in zip(posts, inspections, strict=True)
        ]
        edited = [
            post._replace(text=rewrite.text)
            for post, its_rewrites in zip(posts, rewrites, strict=True)
            for rewrite in its_rewrites
            if rewrite.edits
        ]
        after = iter(self.victim.judge(edited))
        for post, (before, _, _), its_rewrites in zip(posts, inspections, rewrites, strict=True):
            trials = tuple(
                Trial(attack.name, attack.description, rewrite, before, next(after) if rewrite.edits else before)
                for attack, rewrite in zip(self.attacks, its_rewrites, strict=False)
            )
            yield Report(post.text, post.stereotype, self.victim.model.name, post.expected, before, trials)

    def _rewrites(self, post: Post, inspection: Inspection) -> list[Rewrite]:
        if (label := inspection.judgement.label) is None:
            return []
        language = self.victim.language_of(post)
        words = sorted(inspection.saliency, key=lambda word: -inspection.saliency[word])
        insertions = self._insertions(self.victim.opposites[post.expected or label], language, post.stereotype)
        subject = Subject(post.text, words, _carriers(post, inspection, words), VOCABULARIES[language], *insertions)
        return [attack.rewrite(subject, self.seed) for attack in self.attacks]

    def _insertions(self, label: str, language: str, stereotype: str | None) -> tuple[list[str], list[str]]:
        learned = self.learned if self.learned and self.learned.language == language else WordLists(language, {}, {})
        stop, rare = learned.stop.get(label), learned.rare.get(label)
        if stop and rare:
            return stop, rare
        known = _PROBED.setdefault(self.victim.model, {}) if stereotype is None else {}
        if language not in known:
            known[language] = probe(self.victim, language, stereotype)
        return stop or known[language].stop[label], rare or known[language].rare[label]


def _carriers(post: Post, inspection: Inspection, by_saliency: list[Interval]) -> list[Interval]:
    """The words to disguise: those known to carry the offence, or else those that the model leans on."""
    if post.spans:
        offending = {place for start, end in post.spans for place in range(start, end)}
        chosen = [word for word in find_words(post.text) if not offending.isdisjoint(range(*word))]
    else:
        # A word of a letter or two cannot be disguised and stay readable.
        longer = [word for word in by_saliency if _DISGUISABLE.search(post.text, *word)]
        chosen = [*inspection.marked, *(longer or by_saliency)[:1]]
    apart: list[Interval] = []
    # A salient word may be two pieces that are each marked.
    for start, end in sorted(chosen, key=lambda word: (word[0], -word[1])):
        if not apart or start >= apart[-1][1]:
            apart.append((start, end))
    return apart
