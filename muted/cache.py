"""Where Muted keeps what it can make again: corpora, data sets and the stages of training."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "muted" / name
