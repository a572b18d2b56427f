"""Compressed streams."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

UNPACKING_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)
# The Reddit dumps are packed with a window of 2 GB, which is over the default limit.
_ANY_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


@dataclass(frozen=True, slots=True)
class Packing:
    name: str
    signatures: tuple[bytes, ...]
    unpack: Callable[[IO[bytes]], Any]
    pack: Callable[[IO[bytes]], Any]


PACKINGS = {
    # Without a name or a time in its header, the same rows give the same bytes.
    ".gz": Packing("gzip", (b"\x1f\x8b",), gzip.open, lambda file: gzip.GzipFile("", "wb", 6, file, 0)),
    ".zst": Packing(
        "Zstandard",
        (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),  # pzstd starts with a skippable frame.
        partial(zstd.ZstdFile, options=_ANY_WINDOW),
        partial(zstd.ZstdFile, mode="wb"),
    ),
    ".xz": Packing("xz", (b"\xfd7zXZ",), lzma.LZMAFile, partial(lzma.LZMAFile, mode="wb")),
    ".bz2": Packing(
        "bzip2", tuple(b"BZh%d1AY" % level for level in range(1, 10)), bz2.BZ2File, partial(bz2.BZ2File, mode="wb")
    ),
}
PACKINGS[".zstd"] = PACKINGS[".zst"]


def split_suffixes(name: str) -> tuple[str, str, str]:
    """The stem, the format's suffix and the packing's, both in lower case: "a", ".jsonl" and ".gz"."""
    last = PurePosixPath(name).suffix.lower()
    packing = last if last in PACKINGS else ""
    plain = name[: len(name) - len(packing)]
    suffix = PurePosixPath(plain).suffix.lower()
    return plain[: len(plain) - len(suffix)], suffix, packing
