"""`muted scan`: a whole file, or a folder of shards."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from muted.commands.file_options import add_layout_options, layout_from
from muted.commands.options import add_detector_options, add_policy_option, analysis_options, load_detector, load_policy
from muted.errors import MutedError
from muted.render.terminal import plain
from muted.scan import Progress, scan_file, scan_folder
from muted.scan.shard_names import SHARD_FORMATS
from muted.tables.source import STANDARD_INPUT
from muted.tables.stores import locate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A scan with -o that is stopped or killed resumes when you run the same command again."
    parser.add_argument(
        "file",
        nargs="?",
        default=STANDARD_INPUT,
        metavar="FILE",
        help="a table, a platform's export or plain text; a folder of shards; s3://BUCKET/KEY; or - for standard input",
    )
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", metavar="OUT", help="a .jsonl, .csv or .parquet file (default: JSON Lines on standard output)"
    )
    output.add_argument("--report", metavar="PAGE.html", help="also write a report: worst posts, authors, targets")
    only = output.add_mutually_exclusive_group()
    for verdict in ("flagged", "clean"):
        only.add_argument(
            f"--only-{verdict}", dest="keep", action="store_const", const=verdict, help=f"write only the {verdict} rows"
        )
    output.add_argument("--restart", action="store_true", help="discard an unfinished scan of OUT instead of resuming")
    output.add_argument("--overwrite", action="store_true", help="replace OUT and the report if they exist")
    parser.set_defaults(keep="all")
    parser.add_argument(
        "--min-share",
        type=float,
        metavar="SHARE",
        help="flag a row only if this share of its text offends, such as 0.2",
    )
    add_policy_option(parser)
    add_layout_options(parser)
    shards = parser.add_argument_group("folders of shards")
    shards.add_argument("--to", choices=SHARD_FORMATS, help="format of the files in the folder OUT (default: as read)")
    shards.add_argument("--ray", action="store_true", help="run on Ray Data: locally, or on the cluster at RAY_ADDRESS")
    shards.add_argument("--workers", type=int, metavar="N", help="Ray workers (default: one a core, or one a GPU)")
    add_detector_options(parser)


def run(args: argparse.Namespace) -> int:
    """Exit with 0 when every row has come out, whether scored or not."""
    sharded = args.ray or (args.file != STANDARD_INPUT and locate(args.file).is_dir())
    _check(args, sharded)
    output, report = _destinations(args, sharded)
    common = {name: getattr(args, name) for name in ("keep", "min_share", "restart", "overwrite")}
    common |= {"layout": layout_from(args), "report": report, "policy": load_policy(args), **analysis_options(args)}
    detector = load_detector(args)
    start = time.monotonic()
    # Rows that are printed to the terminal would tear the bar.
    with _progress_bar("file" if sharded else "row", hidden=output is sys.stdout.buffer and sys.stdout.isatty()) as bar:
        if sharded:
            summary = scan_folder(
                detector, args.file, output, to=args.to, ray=args.ray, workers=args.workers, progress=bar, **common
            )
        else:
            summary = scan_file(detector, args.file, output, progress=bar, **common)
    sys.stdout.flush()
    written = "".join(f" Wrote {path}." for path in (output, report) if isinstance(path, str))
    for line in [*summary.lines(), f"Took {time.monotonic() - start:,.1f} s.{written}"]:
        print(plain(line), file=sys.stderr)
    return 0


def _check(args: argparse.Namespace, sharded: bool) -> None:
    if args.file == STANDARD_INPUT and sys.stdin.isatty():
        raise MutedError("Name a file to scan, or pipe one in.")
    if sharded and args.output in (None, "-"):
        raise MutedError("A folder of shards is scanned into another folder. Name it with -o.")
    if args.to and not sharded:
        raise MutedError("--to is for a folder of shards. For one file, the suffix of -o sets the format.")
    if args.workers is not None and (args.workers < 1 or not args.ray):
        raise MutedError("--workers takes a number from 1, and goes with --ray.")


def _destinations(args: argparse.Namespace, sharded: bool) -> tuple[Any, str | None]:
    if args.output in (None, "-"):
        return sys.stdout.buffer, args.report
    if not sharded and not args.report and Path(args.output).suffix.lower() in (".html", ".htm"):
        return None, args.output
    return args.output, args.report


@contextmanager
def _progress_bar(unit: str, *, hidden: bool) -> Iterator[Callable[[Progress], None]]:
    if hidden or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(unit=unit, leave=False, dynamic_ncols=True) as bar:

        def show(progress: Progress) -> None:
            if progress.total != bar.total:
                bar.reset(progress.total)
                # Rows that an earlier run scored must not count towards the rate.
                bar.n = bar.last_print_n = bar.initial = progress.done
            bar.update(progress.done - bar.n)

        yield show
