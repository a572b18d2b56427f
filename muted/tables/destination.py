"""Where output may go, and putting it there whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from muted.errors import MutedError


def check_destination(path: Path, source: os.stat_result) -> None:
    """Refuse before the scan what would fail after it, or destroy the input under another of its names."""
    if path.exists() and os.path.samestat(path.stat(), source):
        raise MutedError(f"{path} is the input itself, which is never overwritten. Choose another name.")
    if path.exists() and not path.is_file():
        raise MutedError(f"{path} is not a plain file. Choose another name.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise MutedError(f"The folder {path.parent} is not there. Make it first.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise MutedError(f"{path} cannot be written. Choose another place.")


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block succeeds. A link at `path` is written through."""
    path = path.resolve()
    draft = draft or path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
