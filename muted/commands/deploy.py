"""`muted deploy`: the web app, as one commit to a Space."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from muted.commands.options import add_policy_option, load_policy
from muted.hub import check_repo_id, describe, require_token, upload
from muted.render.terminal import plain
from muted.ui import DEFAULT_MODELS
from muted.ui.space import POLICY_FILE, assemble, find_clone


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", help="the Space, as OWNER/NAME; it is made if it is missing")
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        default=DEFAULT_MODELS,
        help=f"the only models that visitors may use, the default first (default: {' '.join(DEFAULT_MODELS)})",
    )
    add_policy_option(parser)
    parser.add_argument("--public", action="store_true", help="let anyone see it (default: a private Space)")
    parser.add_argument("--folder", type=Path, help="keep the assembled Space in this new folder")
    parser.add_argument("--dry-run", action="store_true", help="list the files and stop; needs no token or network")


def run(args: argparse.Namespace) -> int:
    if not args.dry_run:
        require_token()
    check_repo_id(args.space)
    with TemporaryDirectory(prefix="muted-space-") as scratch:
        folder = args.folder or Path(scratch)
        assemble(find_clone(), folder, args.models, load_policy(args))
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        print(plain(describe(files)), flush=True)
        if args.dry_run:
            print(f"Dry run: nothing was sent to {args.space} ({'public' if args.public else 'private'}).")
            return 0
        url = upload(
            files,
            args.space,
            message="Deploy Muted",
            repo_type="space",
            private=not args.public,
            replaces=["muted/*", POLICY_FILE],
        )
    print(f"Deployed: {plain(url)}")
    return 0
