"""The files of a checkpoint. The two shipped detectors have some in common, and the package stores those once."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from muted.checkpoint.locate import DETECTOR, FAST_DETECTOR, SHIPPED, locate
from muted.errors import MutedError
from muted.text.lexicon import LEXICON_FILE, Lexicon
from muted.text.prose import PROSE_FILE

EMBEDDINGS_FILE = "model-00001-of-00002.safetensors"
SHARED_FILES = (EMBEDDINGS_FILE, "tokenizer.json", LEXICON_FILE, PROSE_FILE)


def files_of(folder: Path) -> dict[str, Path]:
    """By name, wherever each lies."""
    return _borrowed(folder) | {path.name: path for path in folder.iterdir() if path.is_file()}


def required_file(folder: Path, name: str) -> Path:
    if (path := files_of(folder).get(name)) is None:
        raise MutedError(f"{folder} has no {name}. Give the folder of a whole model.")
    return path


@cache
def shipped_lexicon() -> Lexicon:
    """The detectors' everyday words, for work that must be the same whichever model is used."""
    return Lexicon.load(locate(FAST_DETECTOR))


@contextmanager
def as_one_folder(folder: Path) -> Iterator[Path]:
    """For `transformers`, which reads nothing from outside a model's folder."""
    if not _borrowed(folder):
        yield folder
        return
    # Copies, since Windows lets few users make links. It also keeps a file that is still mapped from being deleted.
    with TemporaryDirectory(prefix="muted-", ignore_cleanup_errors=True) as whole:
        for name, path in files_of(folder).items():
            shutil.copyfile(path, Path(whole, name))
        yield Path(whole)


def _borrowed(folder: Path) -> dict[str, Path]:
    # Not only in this installation: the folder of a clone may be given to a Muted that was installed from it.
    if not folder.match(f"{SHIPPED.name}/{DETECTOR}"):
        return {}
    lent = (folder.with_name(FAST_DETECTOR) / name for name in SHARED_FILES if not (folder / name).exists())
    return {path.name: path for path in lent if path.is_file()}
