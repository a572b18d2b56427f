"""Measure posts amid clean text, and clean documents. On dev data, also choose the checkpoint's `long_text`."""

import argparse
from collections.abc import Callable
from functools import partial

from eval.measuring import Figures, argument_parser, run
from eval.passages import data, markdown
from eval.passages.figures import measure
from muted.checkpoint.locate import DETECTORS
from muted.detector import Muted


def prepare(args: argparse.Namespace) -> tuple[Figures, Callable[[Muted], Figures]]:
    posts, documents = data.posts(args.split, args.limit), data.documents(args.split, args.limit)
    news, further = data.news(args.split), data.further_documents(args.split, args.limit)
    return {}, partial(measure, posts=posts, news=news, documents=documents, further=further, tune=args.split == "dev")


def main(argv: list[str] | None = None) -> None:
    args = argument_parser("passages", __doc__, list(DETECTORS)).parse_args(argv)
    run("passages", args, prepare, markdown, whole=True)


if __name__ == "__main__":
    main()
