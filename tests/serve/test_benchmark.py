import asyncio

import psutil

from eval import serving
from muted.serve.access import Access

POSTS = ["Thanks!", "You idiot.", "วันนี้อากาศดีมากและฉันอยากไป"]


def test_the_benchmark_notices_errors_and_crossed_answers(start, api):
    open_api = start(access=Access())
    expected = serving.library_scores(open_api.detector, POSTS)
    cases = [(open_api, expected, 0), (open_api, expected[1:] + expected[:1], 9), (api, expected, 9)]
    for server, scores, wrong in cases:
        caller = serving.Caller(server.port, POSTS, scores)
        asyncio.run(caller.without_pause(6, psutil.Process()))
        assert len(asyncio.run(caller.at_rate(3, 1000))) == 3
        assert caller.wrong == wrong


def test_each_goal_can_be_missed():
    good = {"server_per_second": 61, "library_per_second": 100, "steady_per_second": 33, "p99_ms": 199, "median_ms": 9}
    good |= {"memory_mb": [200, 300, 300, 310], "peak_mb": 449, "wrong": 0}
    bad = good | {"server_per_second": 59, "p99_ms": 200, "memory_mb": [200, 300, 310, 320], "peak_mb": 450, "wrong": 1}
    assert [{reached for *_, reached in serving.checks(figures)} for figures in (good, bad)] == [{True}, {False}]
