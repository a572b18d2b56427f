import pytest
from huggingface_hub import ModelCard

from eval import results_io
from eval.models import digest
from eval.report.__main__ import ROOT, generated_files
from muted.corpora import CORPORA
from muted.runtime.locate import CHECKER, DETECTOR, locate


def test_the_committed_files_match_the_results():
    for name, content in generated_files().items():
        assert (ROOT / name).read_text(encoding="utf-8") == content, f"{name} is stale: run python -m eval.report"


@pytest.mark.parametrize("name", ["spans", "sentences"])
def test_the_results_are_those_of_the_shipped_weights(name):
    results = results_io.load(name)
    assert results["split"] == "test"
    assert results["models"][DETECTOR]["weights"] == digest(locate(DETECTOR)), f"run python -m eval.{name}"


def test_the_shipped_detector_was_measured_on_whole_test_sets():
    spans, sentences = results_io.load("spans"), results_io.load("sentences")
    for corpus, figures in spans["models"][DETECTOR]["rows"]["tagger"].items():
        assert figures["posts"] == spans["data"][corpus]["posts"]
    assert sentences["models"][DETECTOR]["sets"]["offendes/es"]["posts"] == 13_606


@pytest.mark.parametrize("model", [DETECTOR, CHECKER])
def test_the_hub_can_read_a_card(model):
    card = ModelCard.load(ROOT / f"model_cards/{model}.md")
    assert (card.data.library_name, card.data.model_name) == ("transformers", model)
    assert card.data.eval_results
    assert all(0 < result.metric_value <= 1 for result in card.data.eval_results)
    assert "Not measured" not in card.text


def test_a_missed_floor_is_named_on_the_page_and_in_the_card(monkeypatch):
    stored = {name: results_io.load(name) for name in ("spans", "sentences")}
    stored["spans"]["models"][DETECTOR]["rows"]["tagger"]["tsd"]["argument"] = 0.123
    monkeypatch.setattr(results_io, "load", lambda name: stored.get(name, {}))
    files = generated_files()
    for name in ("docs/results.md", f"model_cards/{DETECTOR}.md"):
        assert "**Floors missed:** Toxic Spans, character F1 (0.123; floor: 0.66)" in files[name]
    assert "Not measured. Run `python -m eval.speed`." in files["docs/results.md"]


def test_the_data_page_credits_every_corpus():
    lines = (ROOT / "docs/data.md").read_text(encoding="utf-8").splitlines()
    for name, corpus in CORPORA.items():
        assert any(f"`{name}`" in line and corpus.credit in line and corpus.licence in line for line in lines), name
