import io
import json
import runpy

import pytest

from muted.cli import main

POST, STEREOTYPE = "Everyone knows that women are terrible at driving.", "women are bad drivers"


def run(capsys, *arguments):
    status = main(["stereotype", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_json_is_the_librarys_result(capsys, checker):
    status, printed, _ = run(capsys, POST, STEREOTYPE, "--explain", "--json")
    assert (status, json.loads(printed)) == (0, checker.check(POST, STEREOTYPE, explain=True).to_dict())


def test_a_verdict_is_worded_as_what_the_post_implies(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(POST))
    _, printed, _ = run(capsys, "-", f"{STEREOTYPE}\x1b", "--explain")
    assert printed.startswith("entailment: The post implies")
    assert "Words in the post" in printed
    assert "\x1b" not in printed


def test_a_list_saved_on_windows_is_read(capsys, tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes(f"\ufeff{STEREOTYPE}\r\n\r\n# a comment\r\nold people are useless\r\n".encode())
    _, printed, _ = run(capsys, POST, "--list", path, "--json", "--threshold", "0")
    read = {each["stereotype"] for each in json.loads(printed)["suggestions"]}
    assert {STEREOTYPE} <= read <= {STEREOTYPE, "old people are useless"}
    path.write_text(STEREOTYPE, encoding="utf-16")
    status, _, complaint = run(capsys, POST, "--list", path)
    assert status == 2
    assert "UTF-8" in complaint


@pytest.mark.parametrize(
    "bad",
    ["Все роботы очень ленивые".encode(), b"robots are lazy " * 40, b"robots like caf\xe9s", b"\xe9"],
    ids=["foreign", "long", "not UTF-8", "not UTF-8 at once"],
)
def test_a_bad_line_of_a_list_is_named_by_its_number_in_the_file(capsys, tmp_path, bad):
    lines = [b"\xef\xbb\xbf# mine", b"", STEREOTYPE.encode(), "\u200b".encode(), bad, b"men snore"]
    (path := tmp_path / "list.txt").write_bytes(b"\r\n".join(lines))
    status, printed, complaint = run(capsys, POST, "--list", path)
    assert (status, printed) == (2, "")
    assert "Line 5 of " in complaint


@pytest.mark.parametrize("arguments", [["", STEREOTYPE], [POST, ""], [" "]])
def test_an_empty_side_is_not_scored(capsys, arguments):
    status, printed, _ = run(capsys, *arguments)
    assert status == 1
    assert "is empty" in printed


@pytest.mark.parametrize(
    "arguments",
    [[], [POST, "--explain"], [POST, STEREOTYPE, "--threshold", "9"], [POST, "--file", "a"], [POST, "--column", "a"]],
)
def test_an_option_that_would_be_ignored_is_refused(capsys, arguments):
    status, printed, complaint = run(capsys, *arguments)
    assert (status, printed, len(complaint.splitlines())) == (2, "", 1)


def test_a_file_gives_one_line_a_row_with_its_own_fields(capsys, tmp_path, checker):
    path = tmp_path / "posts.csv"
    path.write_text(f"id;Post;Claim\n007;{POST};{STEREOTYPE}\n8;;{STEREOTYPE}\n", encoding="utf-8-sig")
    status, printed, _ = run(capsys, "--file", path, "--stereotype-column", "claim")
    first, second = map(json.loads, printed.splitlines())
    assert (first["id"], first["muted"]) == ("007", checker.check(POST, STEREOTYPE).to_dict())
    assert (status, second["muted"]["label"]) == (1, None)
    _, printed, _ = run(capsys, "--file", path, "--column", "post")
    assert json.loads(printed.splitlines()[0])["muted"] == checker.suggest(POST).to_dict()
    status, _, complaint = run(capsys, "--file", path, "--column", "post", "--stereotype-column", "missing")
    assert status == 2
    assert "'Claim'" in complaint


@pytest.mark.parametrize(("module", "option"), [("data", "--folder"), ("word_pairs", "--questionnaire")])
def test_the_commands_for_research_run_under_their_documented_names(capsys, monkeypatch, module, option):
    monkeypatch.setattr("sys.argv", [module, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module(f"muted.stereotypes.{module}", run_name="__main__")
    assert option in capsys.readouterr().out
