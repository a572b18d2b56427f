"""`muted stereotype`: check one stereotype against a post, or suggest those that it implies."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from muted.commands.file_options import add_layout_options, layout_from
from muted.commands.options import given_text
from muted.errors import MutedError
from muted.render.terminal import plain
from muted.runtime import BACKENDS
from muted.scan.stereotypes import check_file, suggest_file
from muted.stereotypes.checker import StereotypeChecker
from muted.stereotypes.lists import read_stereotypes
from muted.stereotypes.results import CONTRADICTION, ENTAILMENT, NEUTRAL, Suggestions, Verdict
from muted.tables.table import Layout, counted
from muted.tables.writers.json_lines import json_line
from muted.tables.writers.values import to_json

_READINGS = {
    ENTAILMENT: "The post implies this stereotype",
    NEUTRAL: "The post neither implies nor contradicts this stereotype",
    CONTRADICTION: "The post contradicts this stereotype",
}
_DOUBTFUL = "doubtful: The post may imply this stereotype"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("post", nargs="?", help="the post, or - to read it from standard input")
    parser.add_argument("stereotype", nargs="?", help="a short statement about a group; without it, some are suggested")
    parser.add_argument("--explain", action="store_true", help="show the words that drove the verdict")
    parser.add_argument("--list", type=Path, metavar="FILE", help="suggest from your own list: one stereotype a line")
    parser.add_argument("--threshold", type=float, help="probability from which a post implies a stereotype")
    parser.add_argument("--language", choices=["en"], help="trust that the texts are English")
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    file = parser.add_argument_group("a file of posts, with the results as JSON Lines on standard output")
    file.add_argument("--file", help="any file that muted scan reads, or - for standard input")
    file.add_argument("--stereotype-column", metavar="COLUMN", help="check against this column instead of suggesting")
    add_layout_options(parser)
    model = parser.add_argument_group("model")
    model.add_argument("--model", help="Hub id or folder of an entailment model (default: the shipped checker)")
    model.add_argument("--revision", help="branch, tag or commit of a Hub model")
    model.add_argument("--backend", choices=BACKENDS, help="default: onnx where the model has an export")
    model.add_argument("--device", help="torch device, such as cuda")


def run(args: argparse.Namespace) -> int:
    """Exit with 0 when every post was read, whatever it implies, and with 1 when one could not be."""
    _check_usage(args)
    own_list = read_stereotypes(args.list) if args.list else None
    checker = StereotypeChecker.from_pretrained(
        args.model, revision=args.revision, backend=args.backend, device=args.device
    )
    if args.file:
        return _run_file(checker, args, own_list)
    post = given_text(args.post)
    result: Verdict | Suggestions
    if args.stereotype is None:
        result = checker.suggest(post, own_list, threshold=args.threshold, language=args.language)
    else:
        result = checker.check(
            post, args.stereotype, explain=args.explain, threshold=args.threshold, language=args.language
        )
    print(json.dumps(result.to_dict()) if args.json else plain(_render(result)))
    return 1 if result.error else 0


def _check_usage(args: argparse.Namespace) -> None:
    if (args.post is None) == (args.file is None):
        raise MutedError("Give either a post or --file.")
    if not args.file and (args.stereotype_column or layout_from(args) != Layout()):
        raise MutedError("The options for a file need --file.")
    suggesting = args.stereotype is None and args.stereotype_column is None
    if suggesting and args.explain:
        raise MutedError("--explain needs a stereotype. Give one after the post, or give --stereotype-column.")
    if not suggesting and args.list:
        raise MutedError("--list is for suggestions. Leave out the stereotype, or leave out the list.")


def _run_file(checker: StereotypeChecker, args: argparse.Namespace, own_list: list[str] | None) -> int:
    reading = (checker, args.file, layout_from(args))
    options = {"threshold": args.threshold, "language": args.language}
    results = (
        suggest_file(*reading, stereotypes=own_list, **options)
        if args.stereotype_column is None
        else check_file(*reading, stereotype_column=args.stereotype_column, explain=args.explain, **options)
    )
    unscored = 0
    for row, result in results:
        sys.stdout.buffer.write(json_line(row, to_json(result.to_dict())))
        unscored += bool(result.error)
    if unscored:
        print(f"{counted(unscored, 'row')} could not be scored. The 'error' of each says why.", file=sys.stderr)
    return 1 if unscored else 0


def _render(result: Verdict | Suggestions) -> str:
    if result.error:
        return f"Not scored. {result.error}"
    if isinstance(result, Suggestions):
        lines = _listed("The post implies:", result) + _listed("Doubtful. The post may imply:", result.doubtful)
        return "\n".join(lines) or "The post implies none of the listed stereotypes."
    reading = _DOUBTFUL if result.doubtful else f"{result.label}: {_READINGS[str(result.label)]}"
    lines = [
        f'{reading}: "{result.stereotype}"',
        "  " + ", ".join(f"{label} {probability:.2f}" for label, probability in result.probabilities.items()),
    ]
    for side, words in (("post", result.post_words), ("stereotype", result.stereotype_words)):
        if words:
            lines.append(f"  Words in the {side}: " + ", ".join(f"{word.text} {word.weight:.2f}" for word in words))
    return "\n".join(lines)


def _listed(heading: str, verdicts: Sequence[Verdict]) -> list[str]:
    lines = [f'  {each.probabilities[ENTAILMENT]:.2f}  "{each.stereotype}"' for each in verdicts]
    return [heading, *lines] if lines else []
