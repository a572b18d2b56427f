"""The bytes of a file or a pipe, readable from the start more than once."""

import gzip
import hashlib
import io
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from muted.errors import MutedError
from muted.tables.table import Limits

STANDARD_INPUT = "-"
_GZIP = b"\x1f\x8b"


@contextmanager
def open_source(path: str | os.PathLike[str], limits: Limits) -> Iterator["Source"]:
    with ExitStack() as stack:
        if path == STANDARD_INPUT:
            yield Source("standard input", sys.stdin.buffer, limits, stack)
            return
        path = Path(path)
        if not path.exists() or path.is_dir():
            raise MutedError(f"{path} is {'a folder' if path.exists() else 'not there'}. Give the path of a file.")
        yield Source(path.name, stack.enter_context(path.open("rb")), limits, stack)


class Source:
    """A pipe is replayed from memory while its layout is being found, and then streamed once or stored."""

    def __init__(self, name: str, file: IO[bytes], limits: Limits, stack: ExitStack) -> None:
        self.name = name
        self.limits = limits
        self.status = os.fstat(file.fileno())
        self.stored = stat.S_ISREG(self.status.st_mode)
        self._file = file
        self._stack = stack
        # A log that grows during the scan is read as far as it reached at the start, in every pass.
        self._size = self.status.st_size
        self._replay = bytearray()
        self._recording = True

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def store(self) -> None:
        """Copy a pipe to an unnamed temporary file, for work that needs a second pass or random access."""
        if not self.stored:
            copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
            copy.write(self._replay)
            shutil.copyfileobj(self._file, copy)
            self._file, self._size, self.stored = copy, copy.tell(), True

    def last_pass(self) -> None:
        self._recording = False

    def digest(self) -> str:
        return hashlib.file_digest(self.raw(), "sha256").hexdigest()

    def raw(self) -> io.BufferedReader:
        return io.BufferedReader(_Cursor(self._read_at, self._size))

    def unpacked(self) -> io.BufferedReader:
        packed = self.raw().read(len(_GZIP)) == _GZIP
        stream = gzip.GzipFile(fileobj=self.raw()) if packed else self.raw()

        def read_on(position: int, count: int) -> bytes:
            try:
                chunk = stream.read1(count)
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise MutedError(f"{self.name} is a damaged or cut-off gzip file. Get a whole copy.") from None
            self.limits.check_size(self.name, position + len(chunk))
            return chunk

        return io.BufferedReader(_Cursor(read_on))

    def _read_at(self, position: int, count: int) -> bytes:
        if self.stored:
            self._file.seek(position)
            return self._file.read(max(0, min(count, self._size - position)))
        if position < len(self._replay):
            return bytes(self._replay[position : position + count])
        chunk = os.read(self._file.fileno(), count)
        if self._recording:
            self._replay += chunk
        return chunk


class _Cursor(io.RawIOBase):
    """A stream with a position of its own. It can seek if it has a size."""

    def __init__(self, read_at: Callable[[int, int], bytes], size: int | None = None) -> None:
        self._read_at = read_at
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._size is not None

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size or 0)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        chunk = self._read_at(self._position, len(buffer))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)
