"""`muted app`: start the web app."""

import os
import signal
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from muted.commands.options import add_policy_option, load_policy
from muted.errors import require
from muted.ui import DEFAULT_MODELS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        # A Space says where to listen through Gradio's variable.
        default=os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1"),
        help="the address to listen on; any but loopback implies --public (default: %(default)s)",
    )
    parser.add_argument("--port", type=int, help="default: the first free port from 7860")
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        default=os.environ.get("MUTED_MODELS", "").replace(",", " ").split() or DEFAULT_MODELS,
        help=f"the models to offer, the default first (default: $MUTED_MODELS, or {' '.join(DEFAULT_MODELS)})",
    )
    parser.add_argument("--public", action="store_true", help="answer other machines too, as behind a proxy")
    parser.add_argument(
        "--any-model", action="store_true", help="let the page load any folder or Hub model; never behind a proxy"
    )
    add_policy_option(parser)


def run(args: Namespace) -> int:
    require("app", "gradio", "spacy", "torch", "transformers", "cachetools")
    from muted.ui.server import serving

    # A container stops its process with SIGTERM, and the uploads must be deleted then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = {"host": args.host, "port": args.port, "public": args.public, "any_model": args.any_model}
    with suppress(KeyboardInterrupt), serving(args.models, policy=load_policy(args), **options) as app:
        print(f"Muted is running at {app.local_url} (Ctrl+C stops it)", flush=True)
        # On Windows before Python 3.14, Ctrl+C interrupts a sleep but not the wait for a lock or an event.
        while True:
            time.sleep(3600)
    return 0
