from dataclasses import replace

from eval.normaliser import flagged, without
from eval.passages import markdown
from eval.passages.figures import measure
from muted.corpora import Record
from muted.training.tuning import with_settings
from tests.stub_detector import stub_detector

NEWS = ["The council met on Tuesday to discuss the budget.", "Road works will start soon."]


def fresh_detector():
    stub = stub_detector()
    return with_settings(stub, replace(stub.checkpoint.settings, long_text=512))


def figures(posts, filler, documents):
    records = [Record(text, "made-up", "dev", "en") for text in posts]
    texts = {"posts": {"posts": records}, "news": {"en": [filler]}, "documents": documents}
    return measure(fresh_detector(), **texts, further={"other": ["Thanks", "You idiot"]}, tune=True)


def test_lost_posts_and_flagged_documents_are_counted_and_named():
    clean = {"kind": [" ".join(NEWS), "They are vermin.", "สวัสดีครับ"]}
    measured = figures(["They are vermin", "Now shut the door", "Thanks"], NEWS, clean)
    assert measured["caught"]["posts"] == {"posts": 3, "alone": 2, "50": 2, "200": 2, "2000": 1}
    assert measured["clean"]["kind"] == {"documents": 3, "flagged": 1, "unscored": 1, "greatest_share": 1.0}
    shown = markdown({"models": {"stub": measured | {"backend": "none"}}})
    assert "| `stub` | 2 | 100.0% | 100.0% | 50.0% | 3 | 33.3% | 1 | 100.0% |" in shown
    assert "| `stub` | other | 2 | 50.0% | 0 | 100.0% |" in shown


def test_a_step_of_the_normaliser_can_be_left_out():
    detector, texts = fresh_detector(), ["you 1d10t", "you i d i o t"]
    assert flagged(without(detector, None), texts) == [True, True]
    assert flagged(without(detector, "stand-ins and repeats"), texts) == [False, True]
