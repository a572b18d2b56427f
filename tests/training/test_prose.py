import numpy as np
import pytest

from muted.corpora.leakage import fingerprint
from muted.corpora.written import reserved_sentences, written_prose
from muted.text.prose import PROSE_FILE, ProseModel
from muted.training.prose import fit_prose
from tests.stub_detector import stub_detector


def test_the_fitted_model_tells_unseen_prose_from_a_post_and_survives_saving(written, tmp_path):
    tokenizer = stub_detector().checkpoint.encoder.tokenizer
    table = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 8))
    fitted = fit_prose(tokenizer, table, written_prose()[::4], written)
    fitted.save(tmp_path)
    texts = "The minister said on Monday that the bridge had been closed for repairs.", "you are such a stupid idiot"
    first, second = (tokenizer.encode(text, add_special_tokens=False).ids for text in texts)
    prose, post = ProseModel.load(tmp_path / PROSE_FILE).log_odds(first + second, [0, len(first)])
    assert prose > 0 > post
    assert post == pytest.approx(fitted.log_odds(second, [0])[0], abs=0.01)


def test_the_written_prose_holds_no_sentence_that_the_tests_try():
    assert set(map(fingerprint, reserved_sentences())).isdisjoint(fingerprint(text) for text, _ in written_prose())
