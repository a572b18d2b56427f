import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from muted.corpora import download, fetch
from muted.errors import MutedError

CONTENT = b"text,label\nhello,0\n" * 500


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/missing":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/good": CONTENT, "/altered": CONTENT.upper(), "/cut": CONTENT[:5000]}[self.path])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves the files demo/good, demo/altered, demo/cut and demo/missing to an empty cache."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Files)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    sources = {
        f"demo/{name}": {
            "url": f"http://127.0.0.1:{server.server_port}/{name}",
            "sha256": hashlib.sha256(CONTENT).hexdigest(),
        }
        for name in ("good", "altered", "cut", "missing")
    }
    monkeypatch.setattr(download, "sources", lambda: sources)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("MUTED_DATA", raising=False)
    yield server
    server.shutdown()
    server.server_close()


def cached_files():
    return [path for path in download.cache_folder("corpora").rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(server):
    assert fetch("demo/good").read_bytes() == CONTENT
    assert cached_files() == [fetch("demo/good")]
    assert server.requests == ["/good"]


def test_a_damaged_copy_in_the_cache_is_replaced(server):
    fetch("demo/good").write_bytes(b"damaged")
    assert fetch("demo/good").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "message"), [("altered", "checksum"), ("cut", "Could not download"), ("missing", "Could not download")]
)
def test_a_bad_download_is_one_clear_line_and_leaves_nothing(server, name, message):
    with pytest.raises(MutedError, match=message) as error:
        fetch(f"demo/{name}")
    assert "\n" not in str(error.value)
    assert cached_files() == []


def test_muted_data_is_used_where_it_has_the_file(server, monkeypatch, tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo/missing").write_bytes(CONTENT)
    monkeypatch.setenv("MUTED_DATA", str(tmp_path))
    assert fetch("demo/missing") == tmp_path / "demo/missing"
    assert fetch("demo/good").read_bytes() == CONTENT
    assert server.requests == ["/good"]


def test_an_unknown_file_is_an_error():
    with pytest.raises(MutedError, match="No corpus has a file"):
        fetch("../secrets")


def test_every_source_is_pinned_to_a_commit():
    assert all(re.match(r"https://.*/[0-9a-f]{40}/", source["url"]) for source in download.sources().values())


def test_the_checksums_are_those_of_the_files(corpora_dir):
    for name, source in download.sources().items():
        assert hashlib.sha256(fetch(name).read_bytes()).hexdigest() == source["sha256"], name
