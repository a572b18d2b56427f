import os
import string
from pathlib import Path

import pytest
from hypothesis import settings

import muted
from eval.models import TOXIC_BERT_REVISION

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
TINY_DISTILBERT = {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64}


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail a test that would skip, unless it needs a GPU")


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time of their making, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--forbid-skips") and not item.get_closest_marker("gpu"):
        report.outcome, report.longrepr = "failed", f"A skip is not allowed here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def toxic_bert():
    return muted.Muted.from_pretrained("unitary/toxic-bert", revision=TOXIC_BERT_REVISION, device="cpu")


@pytest.fixture(scope="session")
def shipped():
    return muted.Muted.from_pretrained()


@pytest.fixture(scope="session")
def corpora_dir():
    if not os.environ.get("MUTED_DATA"):
        pytest.skip("needs the corpora: set MUTED_DATA")
    return Path(os.environ["MUTED_DATA"])


def character_tokenizer(architecture):
    import transformers

    characters = string.ascii_lowercase + string.digits + string.punctuation
    if architecture in ("roberta", "xlm-roberta"):
        specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        if architecture == "xlm-roberta":
            pieces = [(piece, -1.0) for piece in [*specials, "▁", *characters, *string.ascii_uppercase]]
            return transformers.XLMRobertaTokenizer(vocab=pieces)
        from tokenizers.pre_tokenizers import ByteLevel

        pieces = [*specials, *sorted(ByteLevel.alphabet())]
        return transformers.RobertaTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=[])
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{letter}" for letter in characters)]
    return transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})


@pytest.fixture(scope="session")
def make_classifier(tmp_path_factory):
    """Makes the folder of a tiny classifier with random weights."""

    def make(architecture="bert", labels=("clean", "toxic"), problem_type=None):
        import torch
        import transformers

        tokenizer = character_tokenizer(architecture)
        config = transformers.AutoConfig.for_model(
            architecture,
            **(TINY_DISTILBERT if architecture == "distilbert" else TINY),
            vocab_size=len(tokenizer),
            pad_token_id=tokenizer.pad_token_id,
            id2label=dict(enumerate(labels)),
            problem_type=problem_type,
            initializer_range=0.3,
        )
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp(architecture)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make
