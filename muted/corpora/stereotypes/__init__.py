"""The Stereotype Intent Entailment data, built from Social Bias Frames. docs/stereotypes.md describes the files."""

from pathlib import Path
from typing import Any

from muted.corpora.stereotypes.rows import default_folder, read_rows
from muted.errors import require

__all__ = ["build", "default_folder", "load_rows"]


def build(folder: Path | str | None = None, *, seed: int = 0) -> Path:
    """Write every file into `folder`, and return it. The first run takes about ten minutes on one core."""
    require("train", "torch", "transformers", "nltk", "lemminflect", "pyarrow")
    from muted.corpora.stereotypes.building import write_files

    folder = Path(folder or default_folder())
    write_files(folder, seed)
    return folder


def load_rows(name: str, folder: Path | str | None = None) -> list[dict[str, Any]]:
    """The rows of NAME.jsonl, such as "test" or "hard-dev". The data is built first if the file is missing."""
    path = Path(folder or default_folder()) / f"{name}.jsonl"
    if not path.exists():
        build(path.parent)
    return read_rows(path)
