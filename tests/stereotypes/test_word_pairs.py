import csv
from collections import Counter
from random import Random

import pytest

from muted import StereotypeChecker
from muted.corpora.stereotypes.rows import default_folder, write_rows
from muted.evaluating.word_pairs.command import main
from muted.evaluating.word_pairs.correlation import WordPair, correlated_pairs
from muted.evaluating.word_pairs.saliency import Example, salient_examples
from muted.evaluating.word_pairs.study import proxy, write_questionnaire
from muted.stereotypes.results import LABELS

PAIRS = [
    WordPair("nap", "lazy", 0.9, Counter(entailment=5)),
    WordPair("nap", "diligent", 0.8, Counter(contradiction=4, neutral=1)),
]


def row(post, stereotype, label):
    return {"post": post, "stereotype": stereotype, "label": label}


def test_only_correlated_pairs_seen_more_than_three_times_are_kept():
    examples = [
        Example({"nap": level, "against": -level, "flat": 1.0}, {"lazy": 2 * level}, "entailment") for level in range(4)
    ]
    [pair] = correlated_pairs(examples)
    assert (pair.post_word, pair.stereotype_word, pair.only_class) == ("nap", "lazy", "entailment")
    assert pair.correlation == pytest.approx(1)
    assert correlated_pairs(examples[:3]) == []
    [pair] = correlated_pairs([*examples, Example({"nap": 9}, {"lazy": 18}, "neutral")])
    assert pair.only_class is None


def test_a_common_pair_outranks_a_fluke():
    assert WordPair("a", "b", 0.8, Counter(neutral=50)).strength > WordPair("a", "c", 1.0, Counter(neutral=4)).strength


def test_the_proxy_counts_only_rows_that_hold_a_pair():
    rows = [
        row("Robots NAP all day", "robots are lazy", "entailment"),
        row("robots nap", "robots are diligent", "contradiction"),
        row("I had a nap", "robots are lazy", "neutral"),
        row("hello", "robots are lazy", "neutral"),
    ]
    assert proxy(PAIRS, rows) == pytest.approx({"n": 4, "covered": 3 / 4, "accuracy": 2 / 3, "majority": 1 / 3})
    assert proxy([], rows)["accuracy"] is None


def test_the_questionnaire_holds_no_formula_and_overwrites_no_answers(tmp_path):
    path = tmp_path / "study.csv"
    rows = [row("=1+1 nap", "robots are lazy", "entailment"), row("hello", "robots are lazy", "neutral")]
    assert write_questionnaire(path, PAIRS, rows, 6, Random(0)) == 1
    _, item = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert item == ["1", "'=1+1 nap", "robots are lazy", "entailment", "nap / lazy", ""]
    with pytest.raises(FileExistsError):
        write_questionnaire(path, PAIRS, rows, 6, Random(0))


def test_saliency_is_by_word_on_both_sides(make_classifier):
    checker = StereotypeChecker.from_pretrained(make_classifier(labels=LABELS), device="cpu")
    [example] = salient_examples(checker, [row("Robots nap, nap!", "so lazy", "neutral"), row("", "x", "neutral")])
    assert (list(example.post), list(example.stereotype)) == (["robots", "nap"], ["so", "lazy"])
    assert sum(example.post.values()) == pytest.approx(2)
    assert example.post["robots"] != example.post["nap"]


def test_the_command_prints_tables_and_writes_the_questionnaire(make_classifier, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    default_folder().mkdir(parents=True)
    rng, words = Random(0), "robots nap lazy kettle diligent sofa biscuit idle garden violin".split()  # noqa: SIM905
    rows = [row(" ".join(rng.sample(words, 4)), " ".join(rng.sample(words, 2)), rng.choice(LABELS)) for _ in range(80)]
    for name in ("train", "test"):
        write_rows(default_folder() / f"{name}.jsonl", rows)
    main(["--model", str(make_classifier(labels=LABELS)), "--questionnaire", str(tmp_path / "q.csv"), "--items", "6"])
    printed = capsys.readouterr().out
    assert "in 80 training examples" in printed
    assert "Proxy" in printed
    assert "Wrote 6 items" in printed
