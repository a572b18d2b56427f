"""The questions that the linear models behind each network's hints answer."""

from collections import Counter, defaultdict
from pathlib import Path

from muted.stereotypes.data.groups import named_groups
from muted.text.language import LANGUAGES
from muted.training.examples import Example, read_examples
from muted.training.hints import EVERY_FOLD, Clue, fold_of
from muted.training.written import rude_words

# English would otherwise decide what a token means in every language. Word-for-word translations are unreliable.
_ENGLISH_WEIGHT, _SUBSTITUTED_WEIGHT, _LISTED_WEIGHT = 0.7, 0.3, 30.0
_GROUPS_HINTED = 14


def detector_clues(data: Path) -> list[Clue]:
    """Whether a text is offensive, and whether it is hate."""
    gold = read_examples(data / "gold.jsonl")
    clues = [_clue(example, _ENGLISH_WEIGHT if example.language == "en" else 1.5) for example in gold]
    clues += [_clue(example, _SUBSTITUTED_WEIGHT) for example in read_examples(data / "substituted.jsonl")]
    # With no intercept of their own, these clear everyday words that the corpora hold only in abuse.
    everyday = read_examples(data / "parallel.jsonl")[::4]
    clues += [Clue(example.text, (0, 0), fold_of(example.text), weight=_SUBSTITUTED_WEIGHT) for example in everyday]
    listed = (word for language in LANGUAGES for word in rude_words(language) if word.isalpha())
    return clues + [Clue(word, (1, None), EVERY_FOLD, weight=_LISTED_WEIGHT) for word in listed]


def _clue(example: Example, weight: float) -> Clue:
    return Clue(example.text, example.labels, fold_of(example.text), f"{example.source} {example.language}", weight)


def checker_clues(data: Path) -> list[Clue]:
    """Whether a post is hateful, whether a stereotype is turned round, and which common groups either is about."""
    pairs = [pair for pair in read_examples(data / "train.jsonl") if not pair.labels[1]]
    about: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        about[pair.text].update(named_groups(str(pair.second))[:1])
    counts = Counter(group for groups in about.values() for group in sorted(groups))
    hinted = [group for group, _ in counts.most_common(_GROUPS_HINTED)]
    no_groups = [None] * len(hinted)
    posts = read_examples(data / "hs-train.jsonl")
    clues = [Clue(post.text, (post.labels[1], None, *no_groups), fold_of(post.text)) for post in posts]
    clues += [
        Clue(str(pair.second), (None, pair.labels[2], *no_groups), fold_of(pair.text), weight=0.3) for pair in pairs
    ]
    return clues + [
        Clue(post, (None, None, *(group in groups for group in hinted)), fold_of(post))
        for post, groups in about.items()
        if groups
    ]
