"""What the server refuses. Every address and file named here is one that the test itself set up."""

import gzip
import json
import re
import secrets
import threading
from html import unescape
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from muted.serve import limits
from muted.ui.gate import Gate
from muted.ui.server import is_public
from muted.ui.storage import Storage

POSTS = b"text\nThose referees are idiots.\nThanks for the help.\n"


def upload(http, content, name="posts.csv"):
    return http.post("gradio_api/upload", files={"files": (name, content)})


def press_scan(site, http, path, model="muted-xlmr-4l"):
    """Send what the File tab's button sends. Gives the answer's HTML, or the error."""
    [index] = [index for index, event in site.app.fns.items() if event.name == "scan"]
    file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
    session = secrets.token_hex()
    data = [file, model, ".csv", "all", None, [], "", "", "", ""]
    http.post("gradio_api/queue/join", json={"data": data, "fn_index": index, "session_hash": session})
    stream = http.get("gradio_api/queue/data", params={"session_hash": session}).text
    messages = [json.loads(line.removeprefix("data: ")) for line in stream.split("\n\n") if line]
    [output] = [message["output"] for message in messages if message["msg"] == "process_completed"]
    return unescape(output.get("error") or output["data"][0])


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
    first, second = (links(press_scan(site, http, path))[0] for _ in range(2))
    assert first != second
    download = http.get(first)
    assert "Thanks for the help." in download.text
    assert download.headers["content-disposition"].startswith("attachment")
    assert http.get(f"gradio_api/file={path}").status_code == 404
    assert http.get(f"gradio_api/file={site.storage.results}").status_code == 404
    assert "Upload the file itself" in press_scan(site, http, first.partition("=")[2])


def test_expired_uploads_results_and_sessions_are_gone(site, http):
    [path] = upload(http, POSTS).json()
    link, _ = links(press_scan(site, http, path))
    assert "Thanks" in http.get(link).text
    assert site.app.state_holder.session_data
    site.storage.delete_older_than(0)
    site.app.forget_idle_sessions(0)
    assert list(site.storage.uploads.rglob("*")) == [site.storage.results]
    assert len(site.app.state_holder.session_data) <= 1, "only a session whose call is still closing may stay"
    assert "Scan the file again" in http.get(link).text
    assert "Upload it again" in press_scan(site, http, path)


def test_no_link_is_fetched_and_no_path_opened(site, http, other_server, tmp_path):
    url, asked = other_server
    (tmp_path / "own.csv").write_bytes(POSTS)
    for address in (url, tmp_path / "own.csv"):
        assert "fetches no links and opens no paths" in press_scan(site, http, address)
        assert "Only results can be downloaded" in http.get(f"gradio_api/file={address}").text
    assert "nothing at this address" in http.get(f"gradio_api/proxy={url}").text
    assert asked == []


def test_the_model_list_holds_for_files(site, http, make_classifier):
    [path] = upload(http, POSTS).json()
    assert "not in the list of choices" in press_scan(site, http, path, model=str(make_classifier()))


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
    assert refusal in press_scan(site, http, path)
    assert set(site.storage.results.iterdir()) == results


def test_a_scan_stops_at_the_time_limit(site, http, monkeypatch):
    monkeypatch.setattr(limits, "SCAN_MINUTES", 0)
    assert "Split the file" in press_scan(site, http, upload(http, POSTS).json()[0])


def test_a_full_disk_refuses_uploads_and_scans(site, http, monkeypatch):
    [path] = upload(http, POSTS).json()
    monkeypatch.setattr(limits, "STORED_BYTES", 1)
    assert limits.NO_ROOM in upload(http, POSTS).text
    assert limits.NO_ROOM in press_scan(site, http, path)


def test_the_list_applies_anywhere_but_on_loopback(monkeypatch):
    monkeypatch.delenv("SPACE_ID", raising=False)
    assert [is_public(host) for host in ("127.0.0.1", "localhost", "::1")] == [False] * 3
    assert [is_public(host) for host in ("0.0.0.0", "::", "", "muted.example")] == [True] * 4
    monkeypatch.setenv("SPACE_ID", "tester/muted")
    assert is_public("127.0.0.1")


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 200), ({"Host": "muted.example"}, 403), ({"X-Forwarded-For": "192.0.2.1"}, 403)]
)
def test_an_app_that_takes_any_model_answers_its_own_machine_only(tmp_path, headers, status):
    gate = Gate(PlainTextResponse("page"), Storage(tmp_path), public=False)
    assert TestClient(gate, base_url="http://127.0.0.1").get("/", headers=headers).status_code == status
