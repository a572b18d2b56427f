"""How the ONNX back end shares windows out between threads."""

import threading
import time
from itertools import count, islice

import pytest

from muted import Muted
from muted.checkpoint.locate import FAST_DETECTOR


class Numbered(int):
    """A window that is its own output."""

    ids = range(20)


def windows(numbers):
    return list(map(Numbered, numbers))


@pytest.fixture
def runtime(monkeypatch):
    def run(window, names):
        time.sleep(0.0005)
        runtime.runs.append(threading.get_ident())
        if window < 0:
            raise ValueError("broken")
        return window

    runtime = Muted.from_pretrained(FAST_DETECTOR, threads=3).runtime
    runtime.runs = []
    monkeypatch.setattr(runtime, "_run", run)
    return runtime


@pytest.mark.parametrize("threads", [1, 3])
def test_outputs_keep_their_order_and_the_caller_is_one_of_the_threads(runtime, threads):
    numbers, runtime.threads = count(), threads
    groups = [windows(islice(numbers, size)) for size in [0, 3, 200, 0, 1, 7] * 3]
    assert list(runtime.stream(groups)) == groups
    assert threading.get_ident() in runtime.runs
    assert len(set(runtime.runs)) == threads


def test_a_failure_in_any_thread_reaches_the_caller(runtime):
    with pytest.raises(ValueError, match="broken"):
        list(runtime.stream([windows(range(-1, 100)), windows([1])]))


def test_a_stream_that_is_left_drops_the_rest_of_its_work(runtime):
    stream = runtime.stream([windows(range(64)), windows(range(50_000))])
    next(stream)
    stream.close()
    assert len(runtime.runs) < 50_000
