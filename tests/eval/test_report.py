import json
import re

import pytest
from huggingface_hub import ModelCard

from eval import results_io
from eval.models import TOXIC_BERT, digest
from eval.report.__main__ import ROOT, generated_files
from eval.sentences.sets import PUBLIC_SET
from muted.checkpoint.locate import CHECKER, DETECTOR, DETECTORS, FAST_DETECTOR, locate
from muted.checkpoint.settings import Settings
from muted.corpora import CORPORA


def test_the_committed_files_match_the_results():
    for name, content in generated_files().items():
        assert (ROOT / name).read_text(encoding="utf-8") == content, f"{name} is stale: run python -m eval.report"


@pytest.mark.parametrize("name", ["spans", "sentences"])
@pytest.mark.parametrize("model", DETECTORS)
def test_the_results_are_those_of_the_shipped_weights(model, name):
    results = results_io.load(name)
    assert results["split"] == "test"
    assert results["models"][model]["weights"] == digest(locate(model)), f"run python -m eval.{name}"


@pytest.mark.parametrize("model", DETECTORS)
def test_a_shipped_detector_was_measured_on_whole_test_sets(model):
    spans, sentences = results_io.load("spans"), results_io.load("sentences")
    for corpus, figures in spans["models"][model]["rows"]["tagger"].items():
        assert figures["posts"] == spans["data"][corpus]["posts"]
    assert sentences["models"][model]["sets"]["offendes/es"]["posts"] == 13_606


@pytest.mark.parametrize("model", DETECTORS)
def test_a_shipped_detector_lists_no_new_language_under_the_least_auc(model):
    sets = results_io.load("sentences")["models"][model]["sets"]
    for code in set(Settings.load(locate(model)).languages) - {"en", "de", "es", "fr", "pt", "ja"}:
        assert sets[f"{PUBLIC_SET.get(code, 'written')}/{code}"]["auc"] >= 0.85, code


@pytest.mark.parametrize("model", [*DETECTORS, CHECKER])
def test_the_hub_can_read_a_card(model):
    card = ModelCard.load(ROOT / f"model_cards/{model}.md")
    assert (card.data.library_name, card.data.model_name) == ("transformers", model)
    assert card.data.eval_results
    assert all(0 < result.metric_value <= 1 for result in card.data.eval_results)
    assert "Not measured" not in card.text


def test_a_figure_at_default_settings_stands_once_and_a_loss_to_toxic_bert_shows(monkeypatch):
    stored = {name: results_io.load(name) for name in ("spans", "sentences")}
    for model, f1 in ((DETECTOR, 0.0123), (TOXIC_BERT, 0.5)):
        stored["spans"]["models"][model]["rows"]["default settings"]["tsd"]["argument"] = f1
    monkeypatch.setattr(results_io, "load", lambda name: stored.get(name, {}))
    files = generated_files()
    for name in ("docs/results.md", f"model_cards/{DETECTOR}.md"):
        assert files[name].count("| 0.012 |") == 1
    assert "| Toxic Spans | 2,000 | 0.500 | -0.488" in files["docs/results.md"]
    assert json.loads(files["muted/ui/static/figures.json"])[0]["muted"] == "0.01"
    assert "`python -m eval.speed`" in files["docs/results.md"].partition("Not run: ")[2]


def test_each_shipped_detector_gets_its_own_card_and_its_place_in_each_cell(monkeypatch):
    stored = {name: results_io.load(name) for name in ("spans", "sentences")}
    for model, f1 in zip(DETECTORS, (0.12, 0.04), strict=True):
        stored["sentences"]["models"][model]["sets"]["olid/en"]["macro_f1"] = f1
    monkeypatch.setattr(results_io, "load", lambda name: stored.get(name, {}))
    files = generated_files()
    accurate, fast = cards = [ModelCard(files[f"model_cards/{model}.md"]) for model in DETECTORS]
    for model, card in zip(DETECTORS, cards, strict=True):
        assert card.data.language == list(Settings.load(locate(model)).languages)
        assert "| `threat` | A threat" in card.text
    assert ("A 12-layer" in accurate.text, "A 12-layer" in fast.text) == (True, False)
    assert ("distilled" in accurate.text, "distilled" in fast.text) == (False, True)
    assert f"`{DETECTOR}` / `{FAST_DETECTOR}`, in that order" in files["docs/results.md"]
    for text, cell in ((files["docs/results.md"], "0.120 / 0.040"), (accurate.text, "0.120"), (fast.text, "0.040")):
        assert f"| OLID (English) | 860 (240) | {cell} |" in text


def test_the_data_page_credits_every_corpus():
    lines = (ROOT / "docs/data.md").read_text(encoding="utf-8").splitlines()
    for name, corpus in CORPORA.items():
        assert any(f"`{name}`" in line and corpus.credit in line and corpus.licence in line for line in lines), name


def test_the_notice_credits_every_corpus():
    lines = (ROOT / "NOTICE").read_text(encoding="utf-8").splitlines()
    for name, corpus in CORPORA.items():
        credit = re.sub(r", (partial )?cop(y|ies)$", "", corpus.credit)
        assert any(credit in line and corpus.licence in line for line in lines), name
