"""`muted check`: one text."""

import argparse
import json
import os
import sys

from muted.commands.options import (
    add_detector_options,
    add_policy_option,
    analysis_options,
    given_text,
    load_detector,
    load_policy,
)
from muted.render.terminal import render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", help="the text, or - to read it from standard input")
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_policy_option(parser)
    add_detector_options(parser)


def run(args: argparse.Namespace) -> int:
    """Exit with 0 for a scored text, offensive or not, and with 1 for one that could not be scored."""
    text = given_text(args.text)
    policy = load_policy(args)
    result = load_detector(args).analyze(text, policy=policy, **analysis_options(args))
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print(json.dumps(result.to_dict()) if args.json else render(result, colour=colour))
    return 1 if result.error else 0
