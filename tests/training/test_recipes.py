import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, pipeline

from muted import Muted, StereotypeChecker
from muted.cli import main
from muted.runtime.settings import HEADS_FILE
from muted.training.backbone import cut_backbone, narrow
from muted.training.detector import SPANS
from muted.training.examples import Example, read_examples
from muted.training.finishing import raise_japanese_words
from muted.training.hints import HINTS_FILE
from muted.training.lessons import draw_lessons
from muted.training.stereotypes import CheckerRecipe
from muted.training.teaching import for_teacher, with_spans
from muted.training.trainee import Trainee
from muted.training.written import rude_words


def tiny_options(backbone, work, output):
    return [*f"--student {backbone} --layers 0,2 --neurons 48 --work {work} -o {output}".split()]


def teachers(backbone):
    return ["--teacher", str(backbone), "--relations-teacher", str(backbone)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, backbone, write_data, detector_files):
    folder = tmp_path_factory.mktemp("detector")
    write_data(folder / "work/data", detector_files)
    options = tiny_options(backbone, folder / "work", folder / "model")
    assert main(["train", "detector", *options, *teachers(backbone), "--effort", "0.5"]) == 0
    return folder


def test_a_cut_bert_computes_what_the_bert_did(backbone, tokenizer):
    ids = torch.tensor([tokenizer.encode("you are a fine person").ids])
    cut = cut_backbone(str(backbone), tokenizer)
    assert cut.config.model_type == "xlm-roberta"
    torch.testing.assert_close(cut(ids).last_hidden_state, AutoModel.from_pretrained(backbone)(ids).last_hidden_state)


def test_narrowing_keeps_the_output_better_than_dropping_neurons(backbone, tokenizer):
    ids = torch.tensor([tokenizer.encode("you are a fine person").ids])
    whole, narrowed, dropped = (cut_backbone(str(backbone), tokenizer) for _ in range(3))
    narrow(narrowed, tokenizer, 40)
    for layer in dropped.encoder.layer:
        layer.output.dense.weight.data[:, 40:] = 0
    errors = [(model(ids)[0] - whole(ids)[0]).norm() for model in (narrowed, dropped)]
    assert narrowed.encoder.layer[0].intermediate.dense.weight.shape[0] == 40
    assert errors[0] < errors[1] / 2


def test_every_stage_leaves_its_model_and_no_resume_state(trained):
    made = {path.name for path in (trained / "work").iterdir()}
    assert {"relations", "sentences", "teacher", "taught.jsonl", "spans", "hardened", "averaged"} <= made
    assert not [name for name in made if "state" in name or name.endswith(".part")]
    assert Muted.from_pretrained(trained / "work/sentences").default_method == "attention"


def test_the_teacher_adds_spans_and_leaves_known_labels(trained):
    lessons = draw_lessons(trained / "work/data", 0.5, 0)[1]
    taught = {example.text: example for example in with_spans(lessons, read_examples(trained / "work/taught.jsonl"))}
    assert (taught["du Trottel"].labels, taught["Guten Morgen"].labels) == ((1, 0), (0, 0))
    assert taught["du Trottel"].marks
    assert taught["Guten Morgen"].marks == []
    assert all(None not in example.labels for example in taught.values() if example.source == "tbo")


def test_the_result_holds_nothing_that_only_training_needs(trained):
    assert (trained / "work/spans" / HINTS_FILE).exists()
    assert not (trained / "model" / HINTS_FILE).exists()


def test_the_result_runs_in_onnx_torch_and_stock_transformers_alike(trained):
    text = "You Are a proper wazzock, お前"
    fast, exact = (Muted.from_pretrained(trained / "model", backend=name).analyze(text) for name in ("onnx", "torch"))
    stock = pipeline("text-classification", str(trained / "model"), top_k=None, device="cpu")([text])[0]
    assert fast.method == "tagger"
    assert {label["label"]: label["score"] for label in stock} == pytest.approx(exact.scores, abs=2e-3)
    assert fast.scores == pytest.approx(exact.scores, abs=0.02)
    assert [word.heat for word in fast.words] == pytest.approx([word.heat for word in exact.words], abs=0.02)


def test_other_options_or_an_existing_output_are_refused(trained, backbone, capsys):
    assert main(["train", "detector", *tiny_options(backbone, trained / "work", trained / "other")]) == 2
    assert "other options" in capsys.readouterr().err
    assert main(["train", "detector", *tiny_options(backbone, trained / "work", trained / "model")]) == 2
    assert "exists already" in capsys.readouterr().err


def test_the_recipe_runs_on_two_processes(tmp_path, backbone, write_data, detector_files):
    write_data(tmp_path / "work/data", detector_files)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}".split()
    options = [*tiny_options(backbone, tmp_path / "work", tmp_path / "model"), *teachers(backbone)]
    command = [sys.executable, *launcher, "-m", "muted", "train", "detector", *options, "--effort", "0.3"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    run = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600, check=False)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("The model is in") == 1
    texts = [example.text for example in read_examples(tmp_path / "work/taught.jsonl")]
    assert texts == [example.text for example in for_teacher(draw_lessons(tmp_path / "work/data", 0.3, 0)[1])]


def test_the_checker_and_its_baseline(tmp_path, backbone, write_data, written):
    pairs = [
        Example(example.text, "train", "en", [float(number % 3 == n) for n in range(3)], second="cats are lazy")
        for number, example in enumerate(written[:90])
    ]
    posts = [Example(pair.text, "hs-train", "en", (1 - pair.labels[0], pair.labels[0])) for pair in pairs]
    files = dict.fromkeys(["train", "hard-train", "stances", "dev", "hard-dev"], pairs)
    files |= {"hs-train": posts, "hs-dev": posts, "harmless-dev": posts[:3]}
    write_data(tmp_path / "work/examples", files)
    assert main(["train", "checker", *tiny_options(backbone, tmp_path / "work", tmp_path / "model")]) == 0
    pair = "my cat sleeps", "cats are lazy"
    fast, exact = (
        StereotypeChecker.from_pretrained(tmp_path / "model", backend=name).check(*pair, language="en").probabilities
        for name in ("onnx", "torch")
    )
    stock = pipeline("text-classification", str(tmp_path / "model"), top_k=None, device="cpu")
    labels = stock({"text": pair[0], "text_pair": pair[1]})
    assert {label["label"]: label["score"] for label in labels} == pytest.approx(exact, abs=2e-3)
    assert fast == pytest.approx(exact, abs=0.02)

    recipe = CheckerRecipe(tmp_path / "work", str(backbone), (0, 2), 48)
    assert set(Muted.from_pretrained(recipe.run_baseline()).analyze("hello", language="en").scores) == {
        "not_hate",
        "hate",
    }
    assert "hs-train" in json.loads((recipe.run_baseline() / "dev.json").read_bytes())


def test_the_final_weights_lie_between_those_of_stages_3_and_4(trained):
    files = (trained / "work" / stage / HEADS_FILE for stage in ("spans", "hardened", "averaged"))
    before, after, final = (load_file(path)["weight"].float() for path in files)
    assert not torch.equal(before, after)
    torch.testing.assert_close(final, 0.3 * before + 0.7 * after, atol=2e-5, rtol=1e-3)


def test_only_listed_japanese_words_get_a_stronger_hint(trained):
    trainee = Trainee(trained / "work/hardened", SPANS)
    table = trainee.network.classifier.get_input_embeddings().weight
    before, tokenizer = table.detach().clone(), trainee.encoder.tokenizer
    raise_japanese_words(trainee)
    moved = {tokenizer.id_to_token(token) for token in ((table - before) @ trainee.hints.directions[0]).gt(0).nonzero()}
    assert moved
    assert moved <= set(rude_words("ja"))
