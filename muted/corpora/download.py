"""Find a corpus file under $MUTED_DATA, or download it and verify its checksum."""

import json
import os
from functools import cache
from pathlib import Path

from muted.cache import cache_folder
from muted.errors import MutedError, require

TIMEOUT_SECONDS = 60


@cache
def sources() -> dict[str, dict[str, str]]:
    """The URL and SHA-256 of every file, by "corpus/file"."""
    return json.loads(Path(__file__).with_name("sources.json").read_bytes())


def fetch(name: str) -> Path:
    """The path of the file "corpus/file". A download that fails or differs leaves no file behind."""
    if name not in sources():
        raise MutedError(f"No corpus has a file {name!r}.")
    data = os.environ.get("MUTED_DATA")
    if data and (local := Path(data).expanduser() / name).is_file():
        return local
    return _download(name, **sources()[name])


def _download(name: str, url: str, sha256: str) -> Path:
    require("train", "pooch")
    import pooch

    path = cache_folder("corpora") / name
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", fname=path.name, path=path.parent, downloader=downloader)
    except OSError as error:  # The errors of `requests` are OSErrors too.
        raise MutedError(
            f"Could not download {url} to {path.parent} ({type(error).__name__}). "
            f"Try again, or save the file as $MUTED_DATA/{name}."
        ) from error
    except ValueError as error:
        raise MutedError(f"The file at {url} does not have the expected checksum, so it was discarded.") from error
    return path
