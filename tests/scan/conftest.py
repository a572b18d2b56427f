import io
import json
import subprocess
import sys

import pytest

from muted.scan import Layout, Limits, scan_file
from muted.tables.readers import read_table
from muted.tables.source import open_source


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file, exactly as given."""

    def save(content, name="posts.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def read():
    """The rows of a file, without a model."""

    def read(path, **layout):
        with open_source(path, Limits()) as source:
            return list(read_table(source, Layout(**layout)).rows())

    return read


@pytest.fixture
def scan(shipped):
    """The rows of a file as JSON Lines output gives them."""

    def scan(path, **options):
        output = io.BytesIO()
        scan_file(shipped, path, output, **options)
        return [json.loads(line) for line in output.getvalue().decode().splitlines()]

    return scan


@pytest.fixture(scope="session")
def command():
    """The arguments that run `muted scan` in a process of its own."""
    return lambda *arguments: [sys.executable, "-m", "muted", "scan", *map(str, arguments)]


@pytest.fixture(scope="session")
def run(command):
    return lambda *arguments, **options: subprocess.run(
        command(*arguments), capture_output=True, timeout=120, **options
    )
