"""The paper's user study: a questionnaire for people, and a proxy that needs none."""

import csv
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from muted.evaluating.word_pairs.correlation import WordPair
from muted.stereotypes.results import LABELS
from muted.tables.writers.delimited import escape_formula
from muted.text.words import find_words

Row = Mapping[str, Any]
QUESTION = "Do these word pairs help you to see why this is the class? (yes or no)"
_PAIRS_SHOWN = 3


class PairIndex:
    def __init__(self, pairs: Iterable[WordPair]) -> None:
        self._pairs = {(pair.post_word, pair.stereotype_word): pair for pair in pairs}

    def within(self, row: Row) -> list[WordPair]:
        """The pairs that a row holds, the strongest first."""
        found = (self._pairs.get(words) for words in product(_words(row["post"]), _words(row["stereotype"])))
        return sorted(filter(None, found), key=lambda pair: -pair.strength)


def proxy(pairs: Iterable[WordPair], rows: Sequence[Row]) -> dict[str, Any]:
    """How well the pairs alone predict the class: each pair in a row votes with the class shares of its examples."""
    index = PairIndex(pairs)
    gold, right = Counter[str](), 0
    for row in rows:
        if found := index.within(row):
            votes = {label: sum(pair.labels[label] / pair.labels.total() for pair in found) for label in LABELS}
            gold[row["label"]] += 1
            right += max(votes, key=votes.__getitem__) == row["label"]
    covered = gold.total()
    return {
        "n": len(rows),
        "covered": covered / len(rows),
        "accuracy": right / covered if covered else None,
        "majority": max(gold.values()) / covered if covered else None,
    }


def write_questionnaire(path: Path, pairs: Iterable[WordPair], rows: Sequence[Row], items: int, rng: Random) -> int:
    """Write up to `items` rows that hold a pair, as many of each class, for people to answer. Returns their number."""
    index = PairIndex(pairs)
    chosen = []
    for label in LABELS:
        holders = [row for row in rows if row["label"] == label and index.within(row)]
        chosen += rng.sample(holders, min(len(holders), items // len(LABELS)))
    rng.shuffle(chosen)
    with path.open("x", encoding="utf-8-sig", newline="") as file:  # "x": an old file may hold people's answers.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["Item", "Post", "Stereotype", "Class", "Word pairs (post / stereotype)", QUESTION])
        for number, row in enumerate(chosen, 1):
            shown = "; ".join(f"{pair.post_word} / {pair.stereotype_word}" for pair in index.within(row)[:_PAIRS_SHOWN])
            writer.writerow([number, *map(escape_formula, [row["post"], row["stereotype"], row["label"], shown]), ""])
    return len(chosen)


def _words(text: str) -> Iterable[str]:
    return dict.fromkeys(text[start:end].lower() for start, end in find_words(text))
