"""What the server refuses. Every address and file named here is one that the test itself set up."""

import gzip
import json
import re
import socket
import threading
from html import unescape
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from muted.errors import MutedError
from muted.serve import limits
from muted.ui.gate import Gate
from muted.ui.server import is_public, serving
from muted.ui.storage import Storage

POSTS = b"text\nThose referees are idiots.\nThanks for the help.\n"


def upload(http, content, name="posts.csv"):
    return http.post("gradio_api/upload", files={"files": (name, content)})


def press_scan(http, path, **fields):
    """Send what the File tab's button sends. Gives the answer's HTML."""
    fields = {"model": "stub", "suffix": ".csv", "keep": "all", "columns": [], "switches": []} | fields
    stream = http.post("answers/file", json=fields | {"upload": str(path)}, headers={"X-Visitor": "tester"}).text
    return unescape(json.loads(stream.split("data: ")[-1])["html"])


def links(answer):
    return re.findall(r'href="\./([^"]+)"', answer)


@pytest.fixture
def other_server():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/posts.csv", asked
        server.shutdown()


def test_each_scan_has_its_own_link_and_nothing_else_is_served(site, http):
    [path] = upload(http, POSTS).json()
    first, second = (links(press_scan(http, path))[0] for _ in range(2))
    assert first != second
    download = http.get(first)
    assert "Thanks for the help." in download.text
    assert download.headers["content-disposition"].startswith("attachment")
    assert http.get(f"gradio_api/file={path}").status_code == 404
    assert http.get(f"gradio_api/file={site.storage.results}").status_code == 404
    assert "Upload the file itself" in press_scan(http, first.partition("=")[2])


def test_expired_uploads_results_and_sessions_are_gone(site, http, client):
    client.predict("Hello", api_name="/analyze")
    [path] = upload(http, POSTS).json()
    link, _ = links(press_scan(http, path))
    assert "Thanks" in http.get(link).text
    assert site.app.state_holder.session_data
    site.storage.delete_older_than(0)
    site.app.forget_idle_sessions(0)
    assert site.answers._memories
    site.answers.forget_idle_visitors(0)
    assert not site.answers._memories
    assert list(site.storage.uploads.rglob("*")) == [site.storage.results]
    assert len(site.app.state_holder.session_data) <= 1, "only a session whose call is still closing may stay"
    assert "Scan the file again" in http.get(link).text
    assert "Upload it again" in press_scan(http, path)


def test_no_link_is_fetched_and_no_path_opened(site, http, other_server, tmp_path):
    url, asked = other_server
    (tmp_path / "own.csv").write_bytes(POSTS)
    for address in (url, tmp_path / "own.csv"):
        assert "fetches no links and opens no paths" in press_scan(http, address)
        assert "Only results can be downloaded" in http.get(f"gradio_api/file={address}").text
        call = {"data": [{"path": str(address), "meta": {"_type": "gradio.FileData"}}]}
        event = http.post("gradio_api/call/analyze", json=call).json()["event_id"]
        assert "fetches no links" in http.get(f"gradio_api/call/analyze/{event}").text
    assert "nothing at this address" in http.get(f"gradio_api/proxy={url}").text
    assert asked == []


def test_the_model_list_holds_for_files(site, http, make_classifier):
    [path] = upload(http, POSTS).json()
    assert "not offered here" in press_scan(http, path, model=str(make_classifier()))


def test_too_large_an_upload_or_call_is_refused(site, http):
    stored = set(site.storage.uploads.rglob("*"))
    refusal = upload(http, bytes(limits.UPLOAD_BYTES + limits.MEGABYTE))
    assert (refusal.status_code, "limit of 10 MB" in refusal.text) == (413, True)
    assert set(site.storage.uploads.rglob("*")) == stored
    assert http.post("gradio_api/call/analyze", json={"data": ["a" * limits.CALL_BYTES]}).status_code == 413


@pytest.mark.parametrize(
    ("name", "content", "refusal"),
    [
        ("rows.csv", b"text\n" + b"hi\n" * (limits.ROWS + 1), "over the limit of 10,000 rows"),
        ("packed.csv.gz", gzip.compress(b"text\n" + (b"a " * 50_000 + b"\n") * 501, 1), "50 MB when unpacked"),
    ],
    ids=["rows", "unpacked"],
)
def test_too_large_a_file_is_refused_and_leaves_no_result(site, http, name, content, refusal):
    results = set(site.storage.results.iterdir())
    [path] = upload(http, content, name).json()
    assert refusal in press_scan(http, path)
    assert set(site.storage.results.iterdir()) == results


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("a.xlsx", b"PK\x03\x04 cut off", {}),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1 cut off", {}),
        ("a.parquet", b"PAR1 cut off", {}),
        ("a.json", b'[{"text": "a"', {}),
        ("a.xml", b"<rss><a>", {}),
        ("a.csv.gz", gzip.compress(POSTS)[:-9], {}),
        ("a.csv", b"", {}),
        ("a.csv", POSTS, {"encoding": "none"}),
        ("a.csv", POSTS + b"a", {"encoding": "utf-32"}),
        ("a.csv", POSTS, {"format": "word"}),
        ("a.csv", POSTS, {"delimiter": "many"}),
        ("a.csv", POSTS, {"columns": ["other"]}),
    ],
)
def test_a_refusal_names_no_flag_exception_or_folder(site, http, name, content, fields):
    answer = press_scan(http, upload(http, content, name).json()[0], **fields)
    assert 'role="alert"' in answer
    assert not re.search(r"--\w|Error|Exception|codec|`|muted-app-|server failed", answer)


def test_a_refusal_says_what_to_do_on_the_page(site, http):
    answer = re.sub("<.*?>", "", press_scan(http, upload(http, b"fool\nidiot\n").json()[0]))
    assert "enter it as “Text column” under Options; if not, tick “No header row” under Options." in answer


def test_a_path_of_the_server_is_kept_from_the_visitor(site, http):
    [path] = upload(http, POSTS).json()
    answer = press_scan(http, Path(path).parent)
    assert ("Upload it again" in answer, "muted-app-" in answer) == (True, False)


def test_a_scan_stops_at_the_time_limit(site, http, monkeypatch):
    monkeypatch.setattr(limits, "SCAN_MINUTES", 0)
    assert "Split the file" in press_scan(http, upload(http, POSTS).json()[0])


def test_abandoned_uploads_make_room_for_new_ones_and_cost_nobody_a_result(site, http, monkeypatch):
    site.storage.delete_older_than(0)
    link, _ = links(press_scan(http, upload(http, POSTS).json()[0]))
    monkeypatch.setattr(limits, "STORED_BYTES", 100_000)
    for number in range(130):
        assert upload(http, bytes([number]) * 5000).status_code == 200
    kept = list(site.storage.uploads.glob("*/posts.csv"))
    assert 50_000 < sum(path.stat().st_size for path in kept) <= limits.STORED_BYTES
    assert "Thanks" in http.get(link).text
    assert links(press_scan(http, upload(http, POSTS).json()[0]))


UPLOAD_START = (
    b"POST /gradio_api/upload HTTP/1.1\r\nHost: a\r\nContent-Type: multipart/form-data; boundary=b\r\n"
    b'Content-Length: 9000000\r\n\r\n--b\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n'
)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo", UPLOAD_START + bytes(2_000_000)], ids=len)
def test_a_stalled_connection_is_closed_and_leaves_no_file(site, http, monkeypatch, sent):
    monkeypatch.setattr(limits, "CLIENT_SECONDS", 0.5)
    stored = set(site.storage.uploads.rglob("*"))
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=20) as connection:
        connection.sendall(sent)
        answer = connection.makefile("rb").read()
    assert answer[9:12] == (b"408" if sent.startswith(b"POST") else b"")
    assert set(site.storage.uploads.rglob("*")) == stored


def test_a_public_app_refuses_to_take_any_model():
    with pytest.raises(MutedError, match="List the models"), serving(public=True, any_model=True):
        pass


def test_an_app_is_public_anywhere_but_on_loopback(monkeypatch):
    monkeypatch.delenv("SPACE_ID", raising=False)
    assert [is_public(host) for host in ("127.0.0.1", "localhost", "::1")] == [False] * 3
    assert [is_public(host) for host in ("0.0.0.0", "::", "", "muted.example")] == [True] * 4
    monkeypatch.setenv("SPACE_ID", "tester/muted")
    assert is_public("127.0.0.1")


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 200), ({"Host": "muted.example"}, 403), ({"X-Forwarded-For": "192.0.2.1"}, 403)]
)
def test_an_app_that_is_not_public_answers_its_own_machine_only(tmp_path, headers, status):
    gate = Gate(PlainTextResponse("page"), Storage(tmp_path), public=False)
    assert TestClient(gate, base_url="http://127.0.0.1").get("/", headers=headers).status_code == status
