"""`muted serve`: the HTTP API."""

import os
import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from muted.commands.options import add_detector_options, add_policy_option, analysis_options, load_detector, load_policy
from muted.errors import MutedError, require

KEYS_VARIABLE = "MUTED_API_KEYS"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="any but loopback needs API keys (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: %(default)s)")
    parser.add_argument("--threads", type=int, help="default: the cores that the container's CPU quota allows")
    keys = parser.add_mutually_exclusive_group()
    keys.add_argument("--api-keys-file", metavar="FILE", help=f"one key a line (default: those in ${KEYS_VARIABLE})")
    keys.add_argument("--no-api-keys", action="store_true", help="answer anyone who can reach the server")
    add_policy_option(parser)
    add_detector_options(parser)


def run(args: Namespace) -> int:
    require("serve", "cachetools", "fastapi", "fastapi_offline", "loky", "prometheus_client", "uvicorn")
    from loky import cpu_count

    from muted.serve import limits
    from muted.serve.access import Access, is_loopback
    from muted.serve.api import build_api
    from muted.serve.listening import listen, make_server, url_of
    from muted.serve.models import Models
    from muted.serve.service import Service

    access = Access(_keys(args), anyone=args.no_api_keys)
    if access.local_only and not is_loopback(args.host):
        raise MutedError(
            f"Listening on {args.host or 'every address'} needs API keys. Set {KEYS_VARIABLE} or give --api-keys-file; "
            "or give --no-api-keys to answer anyone who can reach it."
        )
    if args.threads is not None and args.threads < 1:
        raise MutedError("--threads takes a number from 1.")
    threads = args.threads or cpu_count()
    # For a model that runs on torch, which reads this when it is imported.
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    policy = load_policy(args)
    detector = load_detector(args, threads)
    models = Models([detector.name], load=lambda _: detector)
    service = Service(models, limits.api_queues(threads), policy, analysis_options(args))
    service.warm_up()
    server = make_server(build_api(service, access))
    # uvicorn raises the signal again once it has finished. That is an orderly end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listen(args.host, args.port) as listener:
        print(f"Muted is serving at {url_of(listener)} (Ctrl+C stops it)", flush=True)
        server.run([listener])
    return 0


def _keys(args: Namespace) -> list[str]:
    """Never from the command line, which every user of the machine can read."""
    if args.api_keys_file is None:
        keys = os.environ.get(KEYS_VARIABLE, "").replace(",", " ").split()
        if keys and args.no_api_keys:
            raise MutedError(f"{KEYS_VARIABLE} is set, and so is --no-api-keys. Drop one of them.")
        return keys
    lines = map(str.strip, Path(args.api_keys_file).read_text(encoding="utf-8-sig").splitlines())
    if not (keys := [line for line in lines if line and not line.startswith("#")]):
        raise MutedError(f"{args.api_keys_file} holds no key. Put one on each line.")
    return keys
