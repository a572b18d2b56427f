"""Other people's classifiers: their label conventions, their architectures, and what goes wrong in loading them."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from muted import Muted, MutedError
from muted.cli import main

TEXT = "you are a fool"


@pytest.mark.parametrize(
    ("labels", "problem", "offensive"),
    [
        (("clean", "toxic"), None, ["toxic"]),
        (("offensive", "not offensive"), None, ["offensive"]),
        (("NOT_HATE", "HATE"), None, ["HATE"]),
        (("non-toxic", "toxic"), None, ["toxic"]),
        (("is_not_toxic", "is_toxic"), None, ["is_toxic"]),
        (("counter_hate", "hate"), None, ["hate"]),
        (("LABEL_0",), None, ["LABEL_0"]),
        (("insult", "threat", "female"), "multi_label_classification", ["insult", "threat"]),
        (("hate speech", "normal", "offensive"), None, ["hate speech", "offensive"]),
    ],
)
def test_the_score_is_the_stock_pipelines(make_classifier, labels, problem, offensive):
    folder = make_classifier("bert", labels, problem)
    [stock] = pipeline("text-classification", str(folder), top_k=None, device="cpu")([TEXT])
    expected = {label["label"]: label["score"] for label in stock}
    result = Muted.from_pretrained(folder, device="cpu").analyze(TEXT)
    assert result.scores == pytest.approx(expected, abs=1e-5)
    assert result.score == pytest.approx(max(map(expected.get, offensive)), abs=1e-5)


def test_labels_that_tell_nothing_must_be_named(make_classifier):
    folder = make_classifier("bert", ("LABEL_0", "LABEL_1"))
    with pytest.raises(MutedError, match=r"LABEL_0, LABEL_1.*--label"):
        Muted.from_pretrained(folder)
    result = Muted.from_pretrained(folder, label="LABEL_0").analyze(TEXT)
    assert result.score == result.scores["LABEL_0"]


@pytest.mark.parametrize("architecture", ["bert", "roberta", "xlm-roberta", "distilbert", "deberta", "deberta-v2"])
def test_architectures_give_spans(make_classifier, architecture):
    detector = Muted.from_pretrained(make_classifier(architecture))
    for text in (TEXT, f"{TEXT} " * 80):
        assert detector.analyze(text, threshold=0, targets="attention").spans


def test_heat_is_the_papers_attention(make_classifier):
    folder = make_classifier()
    model = AutoModelForSequenceClassification.from_pretrained(folder, attn_implementation="eager")
    tokens = AutoTokenizer.from_pretrained(folder)(TEXT, return_tensors="pt")
    with torch.no_grad():
        row = model(**tokens, output_attentions=True).attentions[-1][0].mean(dim=0)[0].tolist()
    expected = [max(row[at] for at, word in enumerate(tokens.word_ids()) if word == index) for index in range(4)]
    result = Muted.from_pretrained(folder, device="cpu").analyze(TEXT, method="attention-absolute")
    assert [word.heat for word in result.words] == pytest.approx(expected, abs=1e-4)


def test_a_model_loaded_with_sdpa_gives_spans_and_is_left_alone(make_classifier):
    folder = make_classifier()
    model = AutoModelForSequenceClassification.from_pretrained(folder, attn_implementation="sdpa")
    detector = Muted.from_model(model, AutoTokenizer.from_pretrained(folder))
    assert detector.analyze(TEXT, threshold=0, targets="attention").spans
    assert model.config._attn_implementation == "sdpa"


def test_a_loaded_model_that_is_no_classifier_is_refused(make_classifier):
    folder = make_classifier()
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    with pytest.raises(MutedError, match="not a text classifier"):
        Muted.from_model(model.base_model, AutoTokenizer.from_pretrained(folder))


def test_letters_that_the_model_does_not_know_are_never_clean(toxic_bert):
    assert toxic_bert.analyze("ｙｏｕ ａｒｅ ａｎ ｉｄｉｏｔ").offensive is None


@pytest.mark.parametrize("text", ["Ты тупой урод", "お前は本当に馬鹿だな。", "Du bist wirklich das Allerletzte hier"])
def test_a_vocabulary_of_one_language_gets_the_guard(toxic_bert, text):
    assert toxic_bert.languages == ("en",)
    assert toxic_bert.analyze(text).offensive is not False


@pytest.mark.parametrize(
    ("metadata", "languages"),
    [
        ("language: de", ("de",)),
        ("language: [pt-BR, no]", ("pt", "no")),
        ("language: [multilingual, en]", ()),
        ("[", ()),
    ],
)
def test_a_models_card_names_its_languages(make_classifier, metadata, languages):
    folder = make_classifier()
    (folder / "README.md").write_text(f"---\n{metadata}\n---\n")
    assert Muted.from_pretrained(folder).languages == languages


def test_the_shares_of_a_softmax_add_up_in_a_long_text(make_classifier):
    result = Muted.from_pretrained(make_classifier(), device="cpu").analyze("a fool, no? " * 150, threshold=1)
    assert [sum(each.scores.values()) for each in (result, *result.passages)] == pytest.approx(
        [1] * (1 + len(result.passages))
    )


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_missing_file_is_named(make_classifier, file):
    folder = make_classifier()
    (folder / file).unlink()
    with pytest.raises(MutedError, match=file):
        Muted.from_pretrained(folder)


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_model_that_is_no_classifier_gives_one_line(make_classifier, capsys):
    folder = make_classifier()
    edit_config(folder, architectures=["BertForMaskedLM"])
    capsys.readouterr()
    assert main(["check", TEXT, "--model", str(folder)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "not a text classifier" in line


def test_a_repositorys_own_code_is_never_run(make_classifier, tmp_path):
    folder = make_classifier()
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    auto_map = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    edit_config(folder, model_type="own", auto_map=auto_map)
    with pytest.raises(MutedError):
        Muted.from_pretrained(folder)
    assert not (tmp_path / "ran").exists()


def test_offline_with_an_empty_cache(make_classifier, tmp_path):
    def check(*options):
        environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
        command = [sys.executable, "-m", "muted", "check", "Thanks", "--threshold", "1", *options]
        return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)

    assert check().returncode == 0
    assert check("--model", str(shutil.copytree(make_classifier(), tmp_path / "local"))).returncode == 0
    refused = check("--model", "someone/classifier")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (2, 1)
    assert "config.json" in refused.stderr
