import fcntl
import gzip
import json
import os
import pty
import struct
import subprocess
import sys
import termios
import threading
from contextlib import suppress

import pytest

from muted.cli import main

CONTENT = 'id,text\n007,You are an idiot.\n8,"Thanks, that fixed it."\n9,\n'


@pytest.mark.parametrize(
    ("content", "row"),
    [
        (CONTENT.encode("utf-16"), 4),
        (gzip.compress(b'{"text": "You are an idiot."}\n{"text": "Thanks, that fixed it."}\n{"text": null}\n'), 3),
        (b'[{"text": "You are an idiot."}, {"text": "Thanks, that fixed it."}, {"text": null}]', 3),
        (b"You are an idiot.\nThanks, that fixed it.\n \n", 3),
    ],
)
def test_a_pipe_gives_rows_on_standard_output_and_the_summary_beside_it(run, content, row):
    done = run("-", input=content)
    assert [json.loads(line)["muted"]["offensive"] for line in done.stdout.splitlines()] == [True, False, None]
    assert done.stderr.startswith(b"3 rows: 1 flagged, 1 clean, 1 not scored.\nNot scored, 1 row (first: row %d " % row)
    assert done.returncode == 0


def test_a_pipe_can_be_written_to_a_file(run, read, tmp_path):
    run("-o", tmp_path / "out.csv", "--only-clean", input=CONTENT.encode(), check=True)
    assert [row.fields["id"] for row in read(tmp_path / "out.csv")] == ["8"]


def test_an_endless_pipe_is_streamed_and_a_reader_may_leave(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command("-"), bufsize=0, **pipes) as process:

        def feed():
            with suppress(BrokenPipeError):
                while True:
                    process.stdin.write("Schöne Grüße\n".encode() * 1000)

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        assert json.loads(process.stdout.readline())["text"] == "Schöne Grüße"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")
        feeder.join()


def test_a_terminal_gets_a_progress_bar(save, command, tmp_path):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run(command(save(CONTENT), "-o", tmp_path / "out.csv"), stderr=theirs, check=True)
    assert b"0/3" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_csv_and_json_lines_need_no_heavy_library(save, tmp_path):
    script = "import sys; from muted.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    arguments = ["scan", save(CONTENT), "-o", tmp_path / "out.jsonl", "--report", tmp_path / "report.html"]
    loaded = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True).stdout.split()
    assert "muted.scan.job" in loaded
    assert not {"torch", "transformers", "spacy", "pandas", "pyarrow", "openpyxl", "chardet", "ray"} & set(loaded)


def test_an_html_output_is_the_report(save, tmp_path, capsys):
    assert main(["scan", str(save(CONTENT)), "-o", str(tmp_path / "report.html")]) == 0
    assert "Worst posts" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv is not there"),
        (["posts.csv", "--column", "blurb"], "no column 'blurb'. Its columns are: 'id', 'text'"),
        (["posts.csv", "--encoding", "klingon"], "no encoding 'klingon'"),
        (["posts.csv", "--delimiter", ";;"], "one character"),
        (["posts.csv", "--threshold", "2", "-o", "out.csv"], "between 0 and 1"),
        (["posts.csv", "--ray", "-o", "out"], "not a folder"),
        (["posts.csv", "--min-share", "20"], "such as 0.2"),
        (["posts.csv", "-o", "gs://bucket/out.csv"], "only s3://"),
        (["."], "Name it with -o"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(save, tmp_path, monkeypatch, capsys, arguments, message):
    path = save(CONTENT)
    monkeypatch.chdir(tmp_path)
    assert main(["scan", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(tmp_path.iterdir()) == [path]
