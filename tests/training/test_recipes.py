import json
import os
import shutil
import socket
import subprocess
import sys
from string import ascii_lowercase

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer, pipeline

from muted import Muted, StereotypeChecker
from muted.checkpoint.settings import Settings
from muted.cli import main
from muted.corpora.record import LABELS
from muted.runtime.network import Network
from muted.training import stages
from muted.training.backbone import load_backbone
from muted.training.calibrate import calibrate_detector
from muted.training.checker import CheckerRecipe
from muted.training.detector import DetectorRecipe
from muted.training.examples import Example, write_examples
from muted.training.hints import HINTS_FILE


def tiny_options(backbone, work, output):
    return f"--student {backbone} --layers 0,2 --neurons 48 --work {work} -o {output} --effort 0.5".split()


def write_files(folder, **files):
    """Fills a recipe's data folder, which spares a test the corpora."""
    folder.mkdir(parents=True)
    for name, examples in files.items():
        write_examples(folder / f"{name}.jsonl", examples)


@pytest.fixture(scope="module")
def data(tmp_path_factory, written, tokenizer, lexicon):
    odd = [Example(text, "unlabelled", "de", [None] * 7) for text in ("du Trottel", " ", "word " * 400)]
    folder = tmp_path_factory.mktemp("detector") / "data"
    write_files(folder, train=written[::3] + odd, dev=written[1::6])
    tokenizer.save(str(folder / "tokenizer.json"))
    lexicon.save(folder)
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory, backbone, data):
    folder = tmp_path_factory.mktemp("detector")
    shutil.copytree(data, folder / "work/data")
    assert main(["train", "detector", *tiny_options(backbone, folder / "work", folder / "model")]) == 0
    return folder


def test_every_stage_leaves_its_model_and_no_resume_state(trained):
    made = {path.name for path in (trained / "work").iterdir()}
    assert made == {"recipe.json", "data", "start", "teacher", "student-start", "student"}


def test_the_student_has_fewer_layers_and_the_teachers_embedding_table(trained):
    accurate, fast = (Network.load(trained / name).classifier for name in ("model", "model-fast"))
    assert (accurate.config.num_hidden_layers, fast.config.num_hidden_layers) == (3, 2)
    assert torch.equal(accurate.get_input_embeddings().weight, fast.get_input_embeddings().weight)


def test_both_detectors_get_the_prose_model(trained):
    assert all(Muted.from_pretrained(trained / name).checkpoint.prose for name in ("model", "model-fast"))


def test_the_result_holds_nothing_that_only_training_needs(trained):
    assert (trained / "work/teacher" / HINTS_FILE).exists()
    assert not (trained / "model" / HINTS_FILE).exists()


def test_a_new_language_is_listed_only_if_the_model_reads_it_well(trained, tmp_path):
    folder = shutil.copytree(trained / "model", tmp_path / "model")
    Settings(languages=("en", "it", "nl", "sv")).save(folder)
    texts = sorted(["you fool", "you people"], key=lambda text: Muted.from_pretrained(folder).analyze(text).score)
    orders = {"en": texts[::-1], "it": texts, "nl": texts[::-1]}
    dev = [Example(text, "", code, [label]) for code, order in orders.items() for label, text in enumerate(order)]
    calibrate_detector(folder, dev)
    assert Settings.load(folder).languages == ("en", "it")


@pytest.mark.parametrize("name", ["model", "model-fast"])
def test_the_result_runs_in_onnx_torch_and_stock_transformers_alike(trained, name):
    text = "You Are a proper wazzock, お前"
    fast, exact = (Muted.from_pretrained(trained / name, backend=end).analyze(text) for end in ("onnx", "torch"))
    labels = pipeline("text-classification", str(trained / name), top_k=None, device="cpu")([text])[0]
    stock = {label["label"]: label["score"] for label in labels}
    stock["offensive"] = max(score for label, score in stock.items() if label != "sexual")
    assert (fast.method, tuple(fast.scores)) == ("tagger", LABELS)
    assert stock == pytest.approx(exact.scores, abs=2e-3)
    assert fast.scores == pytest.approx(exact.scores, abs=0.02)
    assert [word.heat for word in fast.words] == pytest.approx([word.heat for word in exact.words], abs=0.02)


def test_other_options_or_an_existing_output_are_refused(trained, backbone, capsys):
    options = tiny_options(backbone, trained / "work", trained / "other")
    assert main(["train", "detector", *options, "--seed", "1"]) == 2
    assert "other options" in capsys.readouterr().err
    assert main(["train", "detector", *options, "--fast-output", str(trained / "model")]) == 2
    assert "exists already" in capsys.readouterr().err
    assert main(["train", "detector", *tiny_options(backbone, trained / "work", trained / "model")]) == 2
    assert "exists already" in capsys.readouterr().err


def test_stages_of_other_code_or_data_are_refused_and_kept(tmp_path, backbone, monkeypatch, capsys):
    monkeypatch.setattr(stages, "_PACKAGE", tmp_path / "package")
    (posts := tmp_path / "package/corpora/written/posts.tsv").parent.mkdir(parents=True)
    posts.write_text("-\thello\n")
    DetectorRecipe(tmp_path / "work").claim()
    DetectorRecipe(tmp_path / "work").claim()
    claimed = (tmp_path / "work/recipe.json").read_bytes()
    posts.write_text("-\tgoodbye\n")
    assert main(["train", "detector", "--work", str(tmp_path / "work"), "-o", str(tmp_path / "model")]) == 2
    assert "code or data" in capsys.readouterr().err
    assert (tmp_path / "work/recipe.json").read_bytes() == claimed


def test_the_recipe_runs_on_two_processes_with_a_larger_teacher_and_no_spans(tmp_path, backbone, data):
    shutil.copytree(data, tmp_path / "work/data")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}".split()
    options = [*tiny_options(backbone, tmp_path / "work", tmp_path / "model"), "--teacher", str(backbone)]
    command = [sys.executable, *launcher, "-m", "muted", "train", "detector", *options, "--without-spans"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    run = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600, check=False)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("The model is in") == 1
    assert (tmp_path / "work/larger-teacher").is_dir()
    assert Muted.from_pretrained(tmp_path / "model-fast").default_method == "attention"


def write_checker_examples(work, written):
    pairs = [
        Example(example.text, "train", "en", [float(number % 3 == n) for n in range(3)], second="cats are lazy")
        for number, example in enumerate([example for example in written if example.language == "en"][:90])
    ]
    posts = [Example(pair.text, "hs-train", "en", (1 - pair.labels[0], pair.labels[0])) for pair in pairs]
    files = dict.fromkeys(["train", "hard-train", "dev", "hard-dev", "triples-dev"], pairs)
    write_files(work / "examples", **files, **{"hs-train": posts, "hs-dev": posts})


def test_the_checker_starts_from_a_trained_detector_cut_to_english(tmp_path, trained, written):
    write_checker_examples(tmp_path / "work", written)
    options = f"--student {trained / 'model'} --vocabulary 900 --work {tmp_path / 'work'} -o {tmp_path / 'model'}"
    assert main(["train", "checker", *options.split(), "--effort", "0.5"]) == 0
    (detector, own_pieces), (start, pieces) = (
        load_backbone(str(folder)) for folder in (trained / "model", tmp_path / "work/start")
    )
    assert pieces.get_vocab_size() == 900 < own_pieces.get_vocab_size()
    ids, own_ids = (torch.tensor([each.encode("you people").ids]) for each in (pieces, own_pieces))
    torch.testing.assert_close(start(ids).last_hidden_state, detector(own_ids).last_hidden_state)
    checker = StereotypeChecker.from_pretrained(tmp_path / "model")
    assert (checker.checkpoint.settings.languages, checker.checkpoint.tagged) == (("en",), False)
    assert checker.check("my cat sleeps", "cats are lazy").label


def test_the_checker_starts_from_an_english_bert_and_reads_a_pair_as_it_did(tmp_path, written):
    write_checker_examples(tmp_path / "work", written)
    letters = [prefix + letter for prefix in ("", "##") for letter in ascii_lowercase]
    pieces = ["[PAD]", "[unused0]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "zugzwang", *letters, "cats", "are", "lazy"]
    tokenizer = BertTokenizer({piece: row for row, piece in enumerate(pieces)})
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    bert = BertModel(BertConfig(**shape, vocab_size=len(pieces), initializer_range=0.1)).eval()
    for part in (bert, tokenizer):
        part.save_pretrained(tmp_path / "bert")
    folder = CheckerRecipe(tmp_path / "work", str(tmp_path / "bert"), vocabulary=len(pieces) - 2).pretrained()
    start, cut = load_backbone(str(folder))
    assert set(cut.get_vocab()) == {"<s>", "<pad>", "</s>", "<unk>", "<mask>", *letters, "cats", "are", "lazy"}
    pair = cut.encode("My cat sleeps", "cats are lazy")
    torch.testing.assert_close(
        start(torch.tensor([pair.ids]), token_type_ids=torch.tensor([pair.type_ids])).last_hidden_state,
        bert(**tokenizer("My cat sleeps", "cats are lazy", return_tensors="pt")).last_hidden_state,
    )


def test_the_checker_and_its_baseline(tmp_path, backbone, written):
    write_checker_examples(tmp_path / "work", written)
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

    baseline = CheckerRecipe(tmp_path / "work", str(backbone), (0, 2), 48, effort=0.5).run_baseline()
    assert set(Muted.from_pretrained(baseline).analyze("hello", language="en").scores) == {"not_hate", "hate"}
    assert "hs-train" in json.loads((baseline / "dev.json").read_bytes())
