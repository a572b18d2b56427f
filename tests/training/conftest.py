from collections import Counter

import pytest
import torch
from transformers import BertConfig, BertModel

from muted.runtime.settings import Settings
from muted.text.language import LANGUAGES
from muted.text.lexicon import Lexicon
from muted.training.examples import Example, write_examples
from muted.training.vocabulary import make_tokenizer
from muted.training.written import written_examples, written_threats


@pytest.fixture(scope="session")
def written():
    return [example for language in LANGUAGES for example in written_examples(language)]


@pytest.fixture(scope="session")
def tokenizer(written):
    words = Counter(f"▁{word}" for example in written for word in example.text.lower().split() if word.isascii())
    characters = sorted({"▁", *"".join(example.text.lower() for example in written).replace(" ", "")})
    return make_tokenizer(dict.fromkeys([word for word, _ in words.most_common(2000)] + characters, -5.0))


@pytest.fixture(scope="session")
def backbone(tmp_path_factory, tokenizer):
    """Like multilingual MiniLM: a BERT with XLM-R's kind of vocabulary."""
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    folder = tmp_path_factory.mktemp("backbone")
    BertModel(BertConfig(**shape, vocab_size=tokenizer.get_vocab_size(), initializer_range=0.1)).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="session")
def write_data(tokenizer):
    """Fills a recipe's data folder, which spares a test the corpora."""

    def write(folder, files):
        for name, examples in files.items():
            write_examples(folder / f"{name}.jsonl", examples)
        tokenizer.save(str(folder / "tokenizer.json"))
        Lexicon.from_frequencies({"you": 7.0, "idiot": 4.0}).save(folder)
        Settings(window=256).save(folder)

    return write


@pytest.fixture(scope="session")
def detector_files(written):
    return {
        "gold": written[::8],
        "span-gold": [example._replace(source="tbo") for example in written[1::16]],
        "dev": written[2::32],
        "substituted": [example._replace(source="substituted", marks=None, links=()) for example in written[3::64]],
        "parallel": [Example("Guten Morgen", "parallel", "de", twin="Good morning")] * 300,
        "composed": [Example(text, "asides", "de", (1.0, 0.0)) for text in ("du Trottel", " ", "word " * 400)] * 5,
        "drills": [example._replace(source="threats") for example in written_threats()[::20]],
        "projected": [example._replace(source="projected", labels=(None, None)) for example in written[4::64]],
    }
