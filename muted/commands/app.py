"""`muted app`: start the web app."""

import os
import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from threading import Event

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
    parser.add_argument("--public", action="store_true", help="refuse every model but those; for use behind a proxy")
    add_policy_option(parser)


def run(args: Namespace) -> int:
    require("app", "gradio", "spacy", "torch", "transformers", "cachetools")
    from muted.ui.server import serving

    # A container stops its process with SIGTERM, and the uploads must be deleted then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = {"host": args.host, "port": args.port, "public": args.public, "policy": load_policy(args)}
    with suppress(KeyboardInterrupt), serving(args.models, **options) as app:
        print(f"Muted is running at {app.local_url} (Ctrl+C stops it)", flush=True)
        Event().wait()
    return 0
