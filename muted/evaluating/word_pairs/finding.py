"""From a checker and the training data to its word pairs."""

from random import Random

from muted.corpora.stereotypes import load_rows
from muted.evaluating.word_pairs.correlation import WordPair, correlated_pairs
from muted.evaluating.word_pairs.saliency import salient_examples
from muted.stereotypes.checker import StereotypeChecker


def find_pairs(model: str | None, device: str | None, examples: int, seed: int = 0) -> tuple[list[WordPair], int]:
    """The pairs in a sample of `examples` paper-style training rows (0: all of them), and the number of rows read."""
    checker = StereotypeChecker.from_pretrained(model, backend="torch", device=device)
    rows = load_rows("train")
    if 0 < examples < len(rows):
        rows = Random(seed).sample(rows, examples)
    read = list(salient_examples(checker, rows))
    return correlated_pairs(read), len(read)
