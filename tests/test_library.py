"""The library as other programs use it: wrong arguments, pools, forks and `datasets`."""

import inspect
import pickle
import subprocess
import sys

import datasets
import pandas as pd
import pytest

from muted import Muted, Result, StereotypeChecker
from tests.stub_detector import stub_detector

TABLE = {"text": ["You idiot", "Thanks"]}


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, datasets.Dataset.from_dict])
def test_a_table_is_refused_and_its_column_is_read(kind):
    with pytest.raises(TypeError, match=r"data\['text'\]"):
        stub_detector().analyze_many(kind(TABLE))
    assert [result.offensive for result in stub_detector().analyze_many(kind(TABLE)["text"])] == [True, False]


@pytest.mark.parametrize("value", [["You idiot"], {"text": "You idiot"}, pd.DataFrame(TABLE), pd.Series(["a"]), b"a"])
def test_one_text_is_one_text(value):
    with pytest.raises(TypeError, match="Expected"):
        stub_detector().analyze(value)
    with pytest.raises(TypeError, match="Expected"):
        list(stub_detector().analyze_many([value]))


def test_analyze_shows_the_keywords_of_analyze_many():
    one, many = (list(inspect.signature(each).parameters.values())[2:] for each in (Muted.analyze, Muted.analyze_many))
    assert one == many


def test_pickling_keeps_changed_thresholds():
    detector = Muted.from_pretrained()
    detector.threshold, detector.span_thresholds["tagger"] = 0.0, 0.0
    copy = pickle.loads(pickle.dumps(detector))
    assert copy.analyze("Thanks a lot").masked == detector.analyze("Thanks a lot").masked == "************"
    assert detector.checkpoint.settings.span_thresholds["tagger"] > 0


def test_the_checker_can_be_pickled():
    checker = StereotypeChecker.from_pretrained()
    checker.threshold = 0.123
    copy, pair = pickle.loads(pickle.dumps(checker)), ("Women can't park.", "women are bad drivers")
    assert (copy.threshold, copy.check(*pair)) == (0.123, checker.check(*pair))


def test_results_fit_the_published_features_after_clean_rows():
    detector, texts = stub_detector(), ["Thanks"] * 4 + ["", "You idiot", "สวัสดีครับ"]
    posts = datasets.Dataset.from_dict({"text": texts})
    scored = posts.map(
        lambda row: detector.analyze(row["text"]).to_dict(), features=detector.features, writer_batch_size=2
    )
    assert [Result.from_dict(row) for row in scored] == list(detector.analyze_many(texts))


FORKS = """
import os, signal, threading, time
from muted import Muted

detector = Muted.from_pretrained(threads=1)
run, lock = detector.runtime.session.run, threading.Lock()

def locking_run(*arguments):
    with lock:  # Native code holds its locks too briefly to be caught every time.
        time.sleep(0.02)
        return run(*arguments)

detector.runtime.session.run = locking_run
busy = threading.Thread(target=lambda: [detector.analyze("You fool") for _ in iter(int, 1)], daemon=True)
busy.start()
codes = []
for _ in range(6):
    time.sleep(0.03)
    if not (child := os.fork()):
        signal.alarm(10)
        os._exit(0 if detector.analyze("You fool").score else 1)
    codes.append(os.waitpid(child, 0)[1])
os._exit(any(codes))
"""


def test_a_child_forked_while_another_thread_analyses_does_not_hang():
    assert subprocess.run([sys.executable, "-c", FORKS], check=False, timeout=120).returncode == 0
