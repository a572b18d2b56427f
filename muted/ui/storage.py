"""The private folder that holds visitors' uploads and results for a short while."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from muted.errors import MutedError
from muted.serve import limits


class Storage:
    def __init__(self, root: Path) -> None:
        self.uploads = root.resolve() / "uploads"
        # Gradio serves only what lies under its upload folder.
        self.results = self.uploads / "results"
        self.remembered = self.results / "remembered"
        self.results.mkdir(parents=True, exist_ok=True)

    def new_result_folder(self) -> Path:
        """A folder whose name cannot be guessed, and which only the visitor who asked is told."""
        folder = self.results / secrets.token_urlsafe(24)
        folder.mkdir()
        return folder

    def is_result(self, path: str) -> bool:
        return _lies_in(path, self.results) and not _lies_in(path, self.remembered)

    def upload(self, path: str) -> Path:
        """The upload that a visitor names. Its age counts from now, so that it is not deleted during its scan."""
        if not _lies_in(path, self.uploads) or _lies_in(path, self.results):
            raise MutedError("Upload the file itself: this app fetches no links and opens no paths.")
        try:
            os.utime(path)
        except FileNotFoundError:
            raise MutedError(f"Uploads are kept for {limits.KEEP_MINUTES} minutes at most. Upload it again.") from None
        return Path(path)

    def make_room(self, arriving: int = 0) -> None:
        """Delete the oldest files past the limit. Refusing new ones would let abandoned files shut everyone out."""
        # Counted apart, so that a flood of uploads costs nobody a result.
        room = {False: limits.STORED_BYTES - arriving, True: limits.STORED_BYTES}
        for path, status in sorted(self._entries(), key=lambda entry: -entry[1].st_mtime):
            if S_ISREG(status.st_mode):
                is_result = path.is_relative_to(self.results)
                room[is_result] -= status.st_size
                if room[is_result] < 0:
                    with suppress(OSError):
                        path.unlink()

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
