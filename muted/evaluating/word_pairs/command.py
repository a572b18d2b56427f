"""Find the pairs of a post's word and a stereotype's word that the checker uses together. They include slurs."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from muted.corpora.stereotypes import load_rows
from muted.errors import MutedError, require
from muted.evaluating.word_pairs import DEFAULT_EXAMPLES
from muted.render.terminal import plain
from muted.stereotypes.results import LABELS

if TYPE_CHECKING:
    from muted.evaluating.word_pairs.correlation import WordPair

_FUNCTION_WORD = 6.0  # Zipf frequency: once in a thousand words


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m muted.stereotypes.word_pairs", description=__doc__)
    parser.add_argument("--model", help="Hub id or folder of a checker (default: the shipped one)")
    parser.add_argument("--device", help="torch device, such as cuda")
    parser.add_argument(
        "--examples", type=int, default=DEFAULT_EXAMPLES, help="training rows to read; 0 is all (default: %(default)s)"
    )
    parser.add_argument("--top", type=int, default=15, help="lines in each table (default: %(default)s)")
    parser.add_argument("--questionnaire", type=Path, metavar="CSV", help="write the user study's questionnaire here")
    parser.add_argument("--items", type=int, default=60, help="items in the questionnaire (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(argv)
    if args.examples < 0 or args.top < 1 or args.items < len(LABELS):
        parser.error("--examples must be at least 0, --top at least 1, and --items at least 3")
    if args.questionnaire and (args.questionnaire.exists() or not args.questionnaire.parent.is_dir()):
        parser.error(f"--questionnaire must be a new file in a folder that exists, which {args.questionnaire} is not")
    try:
        _run(args)
    except (MutedError, OSError) as error:
        parser.exit(2, f"{error}\n")


def _run(args: argparse.Namespace) -> None:
    require("train", "torch", "transformers", "wordfreq")
    from wordfreq import zipf_frequency

    from muted.evaluating.word_pairs.finding import find_pairs
    from muted.evaluating.word_pairs.study import proxy, write_questionnaire

    pairs, read = find_pairs(args.model, args.device, args.examples, args.seed)
    unique = [pair for pair in pairs if pair.only_class]
    print(f"{len(pairs):,} correlated pairs in {read:,} training examples; {len(unique):,} are unique to a class.")
    telling = [
        pair
        for pair in pairs
        if max(zipf_frequency(word, "en") for word in (pair.post_word, pair.stereotype_word)) < _FUNCTION_WORD
    ]
    print(_table("Strongest pairs, without function words", telling[: args.top]))
    for label in LABELS:
        print(_table(f"Unique to {label}", [pair for pair in telling if pair.only_class == label][: args.top]))
    test = load_rows("test")
    print("\nProxy for the user study: the class of a test row, predicted from its word pairs alone")
    for name, chosen in (("All pairs", pairs), ("Pairs unique to a class", unique)):
        if (figures := proxy(chosen, test))["covered"]:
            print(f"  {name}: {figures['accuracy']:.1%} right, on the {figures['covered']:.1%} of rows that hold one")
    if args.questionnaire:
        count = write_questionnaire(args.questionnaire, telling, test, args.items, Random(args.seed))
        print(f"\nWrote {count} items to {args.questionnaire}")


def _table(title: str, pairs: Sequence["WordPair"]) -> str:
    lines = [f"\n{title}", f"  {'post word':20}{'stereotype word':20}{'r':>5}" + "".join(f"{x:>15}" for x in LABELS)]
    for pair in pairs:
        counts = "".join(f"{pair.labels[label]:>15}" for label in LABELS)
        lines.append(f"  {plain(pair.post_word):19} {plain(pair.stereotype_word):19} {pair.correlation:5.2f}{counts}")
    return "\n".join(lines)
