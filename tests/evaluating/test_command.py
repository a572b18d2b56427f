import json
from pathlib import Path

import pytest

from muted import Policy
from muted.cli import main
from muted.policy import Thresholds
from tests.stub_detector import SEVEN, TWO, stub_detector

ROWS = [
    *((f"Thanks for part {number}.", 0) for number in range(57)),
    ("You are silly.", 0),
    ("<script>alert(1)</script> That was damn good.", 0),
    *((f"You idiot, number {number}.", 1) for number in range(8)),
    ("Such a silly person.", 1),
    ("Nobody likes you.", 1),
    ("วันนี้อากาศดีมากและฉันอยากไปเดินเล่นที่สวน", 1),
]


@pytest.fixture(autouse=True)
def labelled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "muted.commands.evaluate.load_detector", lambda args: stub_detector(TWO if args.model == "two" else SEVEN)
    )
    Path("posts.csv").write_text("text;label\n" + "".join(f"{text};{label}\n" for text, label in ROWS), "utf-8")


def test_figures_leave_out_unread_posts_and_count_them(capsys):
    assert main(["evaluate", "posts.csv", "--json"]) == 0
    [model] = json.loads(capsys.readouterr().out)["models"]
    assert (model["offensive"], model["clean"], model["unread_offensive"], model["unread_clean"]) == (10, 59, 1, 0)
    own = model["settings"][0]["figures"]
    assert [own[name]["value"] for name in ("precision", "recall", "false_alarms")] == [8 / 9, 8 / 10, 1 / 59]


def test_one_kind_is_not_measured_against_a_column_of_several(capsys):
    Path("kinds.csv").write_text("text,label\nThey are vermin,hate\nYou idiot,offensive\nThanks,clean\n")
    assert main(["evaluate", "kinds.csv"]) == 0
    assert main(["evaluate", "kinds.csv", "--label", "hate"]) == 2
    assert "classes hate and offensive" in capsys.readouterr().err


def test_the_table_says_when_the_file_is_too_small(capsys):
    assert main(["evaluate", "posts.csv"]) == 0
    shown = capsys.readouterr().out
    assert "80.0% (49.0-94.3)" in shown
    assert "too small: this needs 299 clean posts, and 59 were scored" in shown


def test_the_written_policy_does_what_the_table_says_and_keeps_the_old_rules(capsys):
    Path("old.toml").write_text('[labels]\nthreat = "block"\n[words]\nallowed = ["damn"]')
    assert main(["evaluate", "posts.csv", "--policy", "old.toml", "--write-policy", "new.toml"]) == 0
    assert Policy.load("new.toml") == Policy({"threat": "block", "offensive": Thresholds(0.401)}, allowed=("damn",))
    capsys.readouterr()
    assert main(["evaluate", "posts.csv", "--policy", "new.toml", "--json"]) == 0
    held = json.loads(capsys.readouterr().out)["models"][0]["settings"][-2]["figures"]
    assert (held["false_alarms"]["value"], held["recall"]["value"]) == (0, 9 / 11)


def test_thresholds_are_chosen_on_the_score_that_the_policy_will_see():
    Path("old.toml").write_text('[labels]\nprofanity = "ignore"')
    assert (
        main(["evaluate", "posts.csv", "--policy", "old.toml", "--allow", "silly", "--write-policy", "new.toml"]) == 0
    )
    texts = ["You idiot.", "That was damn good.", "You are silly."]
    results = stub_detector().analyze_many(texts, policy="new.toml")
    assert [result.decision.action for result in results] == ["review", "allow", "allow"]


def test_no_threshold_is_chosen_for_a_label_that_the_policy_takes_out_of_the_scores(capsys):
    Path("old.toml").write_text('[labels]\nprofanity = "ignore"')
    assert main(["evaluate", "posts.csv", "--policy", "old.toml", "--label", "profanity"]) == 2
    assert "labels.profanity" in capsys.readouterr().err


def test_a_policy_that_does_not_fit_one_model_costs_no_run(monkeypatch, capsys):
    monkeypatch.setattr("muted.commands.evaluate.evaluate", lambda *_, **__: pytest.fail("It ran a model."))
    Path("old.toml").write_text('[labels]\nthreat = "block"')
    assert main(["evaluate", "posts.csv", "--policy", "old.toml", "--model", "seven", "--model", "two"]) == 2
    assert "labels.threat" in capsys.readouterr().err


@pytest.mark.parametrize(("file", "told"), [("none.csv", "is not there"), ("ftp://posts.csv", "only s3://")])
def test_the_file_is_found_as_scan_finds_it(file, told, capsys):
    assert main(["evaluate", file, "--report", "page.html"]) == 2
    assert told in capsys.readouterr().err


def test_no_policy_is_written_from_too_few_posts(capsys):
    assert main(["evaluate", "posts.csv", "--block-false-alarms", "1%", "--write-policy", "new.toml"]) == 1
    assert "too small" in capsys.readouterr().err
    assert not Path("new.toml").exists()


@pytest.mark.parametrize(
    "options",
    [
        ["--report", "posts.csv", "--overwrite"],
        ["--report", "old.toml"],
        ["--write-policy", "old.toml"],
        ["--policy", "old.toml", "--report", "old.toml", "--overwrite"],
    ],
)
def test_no_input_is_overwritten(options):
    Path("old.toml").write_text("# Mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["evaluate", "posts.csv", *options]) == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("rate", ["5", "0", "nan", "1,5%"])
def test_a_wrong_rate(rate, capsys):
    with pytest.raises(SystemExit):
        main(["evaluate", "posts.csv", "--false-alarms", rate])
    assert "such as 1%" in capsys.readouterr().err


def test_the_report_has_each_models_curves_and_mistakes_as_text():
    assert main(["evaluate", "posts.csv", "--model", "seven", "--model", "two", "--report", "page.html"]) == 0
    page = Path("page.html").read_text("utf-8")
    assert (page.count("<polyline"), page.count("<article>"), page.count("<mark")) == (8, 6, 2)
    assert "<script" not in page
    assert page.index("Nobody likes you") < page.index("Such a ")
