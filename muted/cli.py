"""The `muted` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from muted.errors import MutedError
from muted.render.terminal import plain

COMMANDS = {
    "check": "Show the offensive words of one text, and their targets.",
    "scan": "Analyse every row of a file.",
    "evaluate": "Measure models on your own labelled file, and choose thresholds.",
    "stereotype": "Check whether a post implies a stereotype.",
    "attack": "Show which small edits fool a classifier.",
    "serve": "Start the HTTP API, which also speaks Perspective's and OpenAI's formats.",
    "app": "Start the web app.",
    "train": "Run a training recipe, or adapt the detector to your own labelled file.",
    "publish": "Push a checkpoint and its card to the Hugging Face Hub.",
    "deploy": "Upload the web app as a Hugging Face Space.",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="muted", description="Find offensive words, and whom they target.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, so that none slows the start of another.
        if arguments[:1] == [name]:
            import_module(f"muted.commands.{name}").add_arguments(subparser)
    args = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return import_module(f"muted.commands.{args.command}").run(args)
    except BrokenPipeError:
        # The reader has left, as `head` does; Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except UnicodeDecodeError as error:
        print(f"muted: The input is not valid {error.encoding.upper()}. Save it in that encoding.", file=sys.stderr)
        return 2
    except (MutedError, OSError) as error:
        print(f"muted: {plain(_message(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _message(error: Exception) -> str:
    return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
