import io
import json

import pytest

from muted import Muted
from muted.cli import main
from tests.stub_detector import stub_detector


@pytest.fixture(autouse=True)
def stub(monkeypatch):
    """It stands in for the default model only."""
    stub, load = stub_detector(), Muted.from_pretrained
    monkeypatch.setattr(Muted, "from_pretrained", lambda name, **options: load(name, **options) if name else stub)
    return stub


def test_json_is_the_librarys_result(stub, capsys):
    assert main(["check", "--json", "You idiot \ud83d"]) == 0
    assert json.loads(capsys.readouterr().out) == stub.analyze("You idiot \ud83d").to_dict()


def test_escape_codes_in_the_text_do_not_reach_the_terminal(capsys):
    assert main(["check", "\x1b]0;title\x07\x1b[2J you idiot"]) == 0
    shown = capsys.readouterr().out
    assert "idiot" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_a_text_from_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Thanks, that fixed it."))
    assert main(["check", "-", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["offensive"] is False


def test_an_unscored_text_is_no_success(capsys):
    assert main(["check", " "]) == 1
    assert "empty" in capsys.readouterr().out


@pytest.mark.parametrize(
    "options", [["--threshold", "7"], ["--model", "./nowhere"], ["--model", "not a name"], ["--model", "~nobodyhere/m"]]
)
def test_a_wrong_option_gives_one_line(capsys, options):
    assert main(["check", "Thanks", *options]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_standard_input_is_utf_8_under_any_code_page(monkeypatch, capsys):
    text = "Você é um otário. 馬鹿"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-8-sig")), encoding="cp1252"))
    assert main(["check", "-", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == text


def test_quotations_and_a_locale_are_options(capsys):
    assert main(["check", "> you idiot\n\nThanks, that fixed it.", "--no-quotations", "--language", "en-GB"]) == 0
    assert "Not offensive" in capsys.readouterr().out


@pytest.mark.parametrize("command", [["serve", "--api-keys-file"], ["stereotype", "Hello", "--list"]])
def test_a_missing_file_is_named_in_plain_words(command, tmp_path, capsys):
    assert main([*command, str(missing := tmp_path / "missing.txt")]) == 2
    assert capsys.readouterr().err == f"muted: {missing}: No such file or directory.\n"
