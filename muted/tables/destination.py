"""Where output may go, and putting it there whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from muted.errors import MutedError
from muted.tables.stores import Location, S3Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_destination(path: Location, source: os.stat_result | S3Path | None) -> None:
    """Refuse before the scan what would fail after it, or destroy the input under another of its names."""
    if _is_same_file(path, source):
        raise MutedError(f"{path} is the input itself, which is never overwritten. Choose another name.")
    if path.exists() and not path.is_file():
        raise MutedError(f"{path} is not a plain file. Choose another name.")
    if isinstance(path, S3Path):
        path.check_bucket()
        return
    folder = path.resolve().parent
    if not folder.is_dir():
        raise MutedError(f"The folder {path.parent} is not there. Make it first.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise MutedError(f"{path} cannot be written. Choose another place.")


def _is_same_file(path: Location, source: os.stat_result | S3Path | None) -> bool:
    if isinstance(path, Path) and isinstance(source, os.stat_result):
        return path.exists() and os.path.samestat(path.stat(), source)
    return path == source


def check_unused(path: Location) -> None:
    """An empty file, such as `mktemp` makes, has nothing to lose."""
    if path.size() if isinstance(path, S3Path) else path.exists() and path.stat().st_size:
        raise MutedError(f"{path} is there already. Add --overwrite to replace it, or choose another name.")


@contextmanager
def naming_full_disk(place: object, advice: str) -> Iterator[None]:
    """The system's own error names no file."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise MutedError(f"There is no room to write {place} ({os.strerror(error.errno)}). {advice}") from error


@contextmanager
def replacing(path: Location, draft: Path | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block succeeds. A link at `path` is written through."""
    if isinstance(path, S3Path):
        with tempfile.TemporaryFile() as unnamed:
            yield unnamed
            unnamed.seek(0)
            path.upload(unnamed)
        return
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
