"""The private folder that holds visitors' uploads and results for a short while."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from muted.errors import MutedError
from muted.serve import limits


class Storage:
    def __init__(self, root: Path) -> None:
        self.uploads = root.resolve() / "uploads"
        # Gradio serves only what lies under its upload folder.
        self.results = self.uploads / "results"
        self.results.mkdir(parents=True, exist_ok=True)

    def new_result_folder(self) -> Path:
        """A folder whose name cannot be guessed, and which only the visitor who asked is told."""
        folder = self.results / secrets.token_urlsafe(24)
        folder.mkdir()
        return folder

    def is_result(self, path: str) -> bool:
        return _lies_in(path, self.results)

    def is_upload(self, path: str) -> bool:
        return _lies_in(path, self.uploads) and not self.is_result(path)

    def is_full(self) -> bool:
        return sum(status.st_size for _, status in self._entries()) > limits.STORED_BYTES

    def renew(self, upload: Path) -> None:
        """Count the upload's age from now, so that it is not deleted in the middle of its scan."""
        try:
            os.utime(upload)
        except FileNotFoundError:
            raise MutedError(f"Uploads are deleted after {limits.KEEP_MINUTES} minutes. Upload it again.") from None

    def delete_older_than(self, seconds: float) -> None:
        """Gradio's own cleaning knows only the files that reached a component, and leaves their folders."""
        for path, status in self._entries():
            if time.time() - status.st_mtime >= seconds and path != self.results:
                # A folder that holds a newer file stays.
                with suppress(OSError):
                    path.rmdir() if path.is_dir() else path.unlink()

    def _entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Every file and folder, a folder after its contents. Jobs add and remove files meanwhile."""
        entries = []
        with suppress(FileNotFoundError):
            for path in self.uploads.rglob("*"):
                with suppress(FileNotFoundError):
                    entries.append((path, path.lstat()))
        return reversed(entries)


def _lies_in(path: str, folder: Path) -> bool:
    # By its spelling alone: a visitor's string never makes the server touch the disk outside `folder`.
    return Path(path).is_relative_to(folder) and ".." not in Path(path).parts
