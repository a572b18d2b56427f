"""Folders of written data, which a clone holds as they are and a wheel packed. See hatch_build.py."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def unpacked(folder: Path) -> Iterator[Path]:
    if folder.is_dir():
        yield folder
        return
    with TemporaryDirectory(prefix="muted-") as files, tarfile.open(f"{folder}.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                Path(files, Path(member.name).name).write_bytes(file.read())
        yield Path(files)
