"""The options of every command that reads a file of posts."""

import argparse

from muted.tables import Layout
from muted.tables.readers import FORMATS


def add_layout_options(parser: argparse.ArgumentParser) -> None:
    """The options that the readers' messages name."""
    reading = parser.add_argument_group("reading (found from the file where that is evident)")
    reading.add_argument(
        "--column", action="append", metavar="NAME", help="the column that holds the text; repeat it for several"
    )
    reading.add_argument("--format", choices=FORMATS)
    reading.add_argument("--encoding", help="such as utf-8, windows-1252 or cp932")
    reading.add_argument("--delimiter", metavar="CHARACTER", help=r"such as ';' or '\t'")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument("--no-header", action="store_true", help="the first row is data; columns are column_1, ...")
    reading.add_argument(
        "--quotes", action=argparse.BooleanOptionalAction, help='whether " encloses cells, or is always text'
    )


def layout_from(args: argparse.Namespace) -> Layout:
    delimiter = "\t" if args.delimiter in (r"\t", "tab") else args.delimiter
    column = args.column and (args.column[0] if len(args.column) == 1 else tuple(args.column))
    return Layout(column, args.format, args.encoding, delimiter, args.sheet, not args.no_header, args.quotes)
