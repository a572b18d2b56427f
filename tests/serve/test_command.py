import json
import os
import socket
import subprocess
import sys
import time

import httpx
import pytest

from muted.cli import main

KEY, PRIVATE = "key-5be0", "private-5be0"
# The server must run where these are not installed.
WITHOUT_HEAVY_EXTRAS = (
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'gradio', 'transformers', 'spacy']));"
    "from muted.cli import main; sys.exit(main())"
)


def test_it_serves_the_shipped_model_logs_nothing_private_and_finishes_on_sigterm(shipped, tmp_path):
    (keys := tmp_path / "keys.txt").write_text(f"# The forum\n{KEY}\n", encoding="utf-8-sig", newline="\r\n")
    command = [sys.executable, "-c", WITHOUT_HEAVY_EXTRAS, "serve", "--port", "0", "--api-keys-file", str(keys)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = httpx.URL(server.stdout.readline().split()[4])
            assert url.host == "127.0.0.1"
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                assert http.post("/v1/analyze", json={"text": PRIVATE}).status_code == 401
                for body in (PRIVATE, json.dumps({"text": [PRIVATE]}), json.dumps({"text": PRIVATE})):
                    for path in ("/v1/analyze", "/batch", f"/{PRIVATE}"):
                        http.post(f"{path}?key={KEY}", content=body)
            with socket.create_connection((url.host, url.port), timeout=60) as connection:
                connection.sendall(f"{PRIVATE} {KEY}\r\n\r\n".encode())
                assert connection.recv(12) == b"HTTP/1.1 400"
            body = b'{"text": "You are an idiot."}'
            with socket.create_connection((url.host, url.port), timeout=60) as connection:
                head = f"POST /v1/analyze?key={KEY} HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n"
                connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
                assert connection.recv(100).startswith(b"HTTP/1.1 100")
                server.terminate()
                time.sleep(0.5)
                connection.sendall(body)
                answer = json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])
            log = server.communicate(timeout=60)[0]
        finally:
            server.kill()
    assert answer["scores"] == shipped.analyze("You are an idiot.").scores
    assert server.returncode == 0
    assert "5be0" not in log


@pytest.fixture
def never_listens(monkeypatch):
    monkeypatch.setattr(os, "environ", {key: value for key, value in os.environ.items() if key != "MUTED_API_KEYS"})
    monkeypatch.setattr("muted.serve.listening.listen", lambda *_: pytest.fail("It went on to listen."))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_beyond_loopback_it_needs_keys(never_listens, capsys, host):
    assert main(["serve", "--host", host]) == 2
    assert "--no-api-keys" in capsys.readouterr().err


def test_a_policy_that_does_not_fit_the_model_stops_the_start(never_listens, capsys, tmp_path):
    (path := tmp_path / "forum.toml").write_text('[labels]\nspam = "block"')
    assert main(["serve", "--policy", str(path)]) == 2
    assert "labels.spam" in capsys.readouterr().err


def test_threads_follow_the_cpu_quota(never_listens, monkeypatch):
    started = []
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    monkeypatch.setattr("muted.serve.api.build_api", lambda service, _: started.append(service) or sys.exit())
    with pytest.raises(SystemExit):
        main(["serve"])
    assert started[0].models.detector().runtime.threads == 1
