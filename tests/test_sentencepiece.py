"""Many classifiers on the Hub have no tokenizer.json. The `torch` extra installs what converts their own file."""

import json

import sentencepiece

from muted import Muted


def test_a_classifier_with_only_a_sentencepiece_file_loads(make_classifier):
    folder = make_classifier("xlm-roberta")
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "XLMRobertaTokenizer"}))
    with (folder / "sentencepiece.bpe.model").open("wb") as file:
        sentences = iter(["the quick brown fox jumps over the lazy dog"] * 10)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=sentences, model_writer=file, vocab_size=30, minloglevel=2
        )
    result = Muted.from_pretrained(folder).analyze("the lazy dog", language="en")
    assert result.score is not None
    assert [result.text[word.start : word.end] for word in result.words] == ["the", "lazy", "dog"]
