"""`muted evaluate`: figures and thresholds from a labelled file."""

import json
import math
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from muted.commands.file_options import add_layout_options, layout_from
from muted.commands.options import add_detector_options, add_policy_option, analysis_options, load_detector, load_policy
from muted.errors import MutedError
from muted.evaluating.evaluation import Evaluation, evaluate
from muted.evaluating.printing import lines
from muted.evaluating.report import render_report
from muted.policy import Policy, Thresholds
from muted.policy.rules import IGNORE
from muted.render.terminal import plain
from muted.tables import read_labelled
from muted.tables.destination import check_destination, check_unused, replacing
from muted.tables.source import STANDARD_INPUT
from muted.tables.stores import locate

_USUAL_RATES = (0.05, 0.01, 0.001)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="any file that `muted scan` reads, with a label in each row")
    parser.add_argument("--label-column", metavar="NAME", help="default: the evident one")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--report", type=Path, metavar="PAGE.html", help="also write the curves and the worst mistakes")
    parser.add_argument("--overwrite", action="store_true", help="replace the report if it exists")
    add_policy_option(parser)
    thresholds = parser.add_argument_group("thresholds")
    thresholds.add_argument(
        "--false-alarms",
        type=_rate,
        default=_USUAL_RATES[0],
        metavar="RATE",
        help="the share of clean posts that may be held for review, such as 1%% or 0.01 (default: 5%%)",
    )
    thresholds.add_argument(
        "--block-false-alarms", type=_rate, metavar="RATE", help="the share that may be blocked (default: block none)"
    )
    thresholds.add_argument(
        "--write-policy", type=Path, metavar="NEW.toml", help="write the first model's thresholds, added to --policy"
    )
    add_layout_options(parser)
    add_detector_options(parser, several=True)


def run(args: Namespace) -> int:
    """Exit with 1 if a policy was asked for and the file is too small for its thresholds."""
    policy = load_policy(args)
    _check(args, policy)
    posts = read_labelled(args.file, label_column=args.label_column, layout=layout_from(args), kind=args.label)
    if not posts:
        raise MutedError(f"No row of {args.file} has a text. Name the column of texts with --column.")
    rates = [*_USUAL_RATES, *filter(None, (args.false_alarms, args.block_false_alarms))]
    options = analysis_options(args)
    detectors = [load_detector(Namespace(**vars(args) | {"model": model})) for model in args.model or [None]]
    for detector in detectors:
        # An option that does not fit the last model must not cost the run of the first.
        detector.analyze_many([], policy=policy, **options)
    evaluations = [evaluate(detector, posts, rates, policy, **options) for detector in detectors]
    if args.json:
        print(json.dumps({"posts": len(posts), "models": [evaluation.to_dict() for evaluation in evaluations]}))
    else:
        print(*lines(evaluations), sep="\n", flush=True)
    if repeated := len(posts) - len({text for text, _ in posts}):
        _tell(f"{repeated:,} posts repeat an earlier one. They count, and make the intervals too narrow.")
    if args.report:
        _write(args.report, render_report(evaluations, Path(args.file).name))
    return _write_policy(args, policy or Policy(), evaluations[0]) if args.write_policy else 0


def _check(args: Namespace, policy: Policy | None) -> None:
    if policy and policy.labels.get(args.label) == IGNORE:
        raise MutedError(f"The policy ignores labels.{args.label}. To measure that label, take its rule out.")
    if args.block_false_alarms and args.block_false_alarms > args.false_alarms:
        raise MutedError("--block-false-alarms is above --false-alarms. Blocking takes the lower rate.")
    if args.write_policy and args.write_policy.exists():
        raise MutedError(f"{args.write_policy} is already there. Name a new file; --policy carries its rules over.")
    outputs = [path for path in (args.report, args.write_policy) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise MutedError("--report and --write-policy name the same file. Choose two.")
    for path in outputs:
        check_destination(path, _identity(args.file))
        if args.policy:
            check_destination(path, Path(args.policy).expanduser().stat())
    if args.report and not args.overwrite:
        check_unused(args.report)


def _identity(file: str) -> os.stat_result | None:
    if file == STANDARD_INPUT:
        return os.fstat(sys.stdin.fileno())
    place = locate(file)
    return place.stat() if isinstance(place, Path) and place.exists() else None


def _write_policy(args: Namespace, policy: Policy, evaluation: Evaluation) -> int:
    settings = [evaluation.by_rate[rate] for rate in (args.false_alarms, args.block_false_alarms) if rate]
    for setting in settings:
        if setting.threshold is None:
            _tell(f"No policy was written. {setting.name}: {setting.note}")
            return 1
    rule = {args.label or "offensive": Thresholds(*(setting.threshold for setting in settings))}
    note = f"# The thresholds of {json.dumps(next(iter(rule)))} hold for the model {json.dumps(evaluation.model)} only."
    written = replace(policy, labels={**policy.labels, **rule}, allowed=(*policy.allowed, *args.allow))
    _write(args.write_policy, f"{note}\n{written.to_toml()}")
    return 0


def _write(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
    _tell(f"Wrote {path}.")


def _tell(sentence: str) -> None:
    print(plain(sentence), file=sys.stderr)


def _rate(text: str) -> float:
    try:
        rate = float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
    except ValueError:
        rate = math.nan
    if not 1e-9 <= rate < 1:
        raise ArgumentTypeError("give a share between 0 and 1, such as 0.01, or a percentage, such as 1%")
    return rate
