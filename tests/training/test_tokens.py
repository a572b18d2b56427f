import pytest
import torch
from transformers import AutoModel

from muted.training.backbone import cut_backbone, narrow
from muted.training.examples import Example
from muted.training.hints import FOLDS, HeldOutHints, fit_log_odds, fold_of, write_hints
from muted.training.lexicon import find_slips
from muted.training.vocabulary import choose_vocabulary


def test_a_hint_for_a_fold_knows_nothing_of_that_fold(tokenizer, tmp_path):
    def posts(word, label, folds):
        texts = (word + " " * spaces for spaces in range(80))
        return [Example(text, "", "en", [label]) for text in texts if fold_of(text) in folds]

    examples = posts("you clown", 1, [0]) + posts("you", 0, range(FOLDS)) + posts("people", 1, range(FOLDS))
    log_odds = fit_log_odds(tokenizer, examples, [0])
    clown, people = (tokenizer.get_vocab()[token] for token in ("▁clown", "▁people"))
    assert log_odds[0, clown] == 0
    assert (log_odds[1:, clown] > 1).all()
    assert (log_odds[:, people] > 1).all()

    write_hints(torch.randn(len(log_odds[0]), 16, generator=torch.Generator().manual_seed(0)), log_odds, tmp_path)
    hints = HeldOutHints(tmp_path)
    undone = hints(torch.tensor([[clown]]), torch.tensor([[0]]))[0, 0]
    torch.testing.assert_close(undone, -log_odds[:, clown].mean(dim=0) @ hints.directions)


@pytest.mark.parametrize(("typed", "meant"), [("idoit", "idiot"), ("idiit", "idiot"), ("idiom", None), ("tuble", None)])
def test_only_a_slip_of_a_rude_word_is_listed(typed, meant):
    assert find_slips(["idiot"], {"idiot": 4.2, "idiom": 3.0, "table": 5.0}).get(typed) == meant


def test_a_listed_word_is_one_token_and_unseen_words_still_break_into_pieces(tokenizer):
    chosen = choose_vocabulary(tokenizer, {"en": ["you are kind"]}, 1500, ["wazzock"])
    assert chosen.encode("Wazzock", add_special_tokens=False).tokens == ["▁wazzock"]
    assert chosen.token_to_id("<unk>") not in chosen.encode("zyzzyva").ids


def test_a_cut_bert_computes_what_the_bert_did(backbone, tokenizer):
    ids = torch.tensor([tokenizer.encode("you are a fine person").ids])
    cut = cut_backbone(str(backbone), tokenizer)
    assert cut.config.model_type == "xlm-roberta"
    torch.testing.assert_close(cut(ids).last_hidden_state, AutoModel.from_pretrained(backbone)(ids).last_hidden_state)


def test_narrowing_keeps_the_output_better_than_dropping_neurons(backbone, tokenizer, written):
    ids = torch.tensor([tokenizer.encode("you are a fine person").ids])
    whole, narrowed, dropped = (cut_backbone(str(backbone), tokenizer) for _ in range(3))
    narrow(narrowed, tokenizer, [example.text for example in written[::10]], 40)
    for layer in dropped.encoder.layer:
        layer.output.dense.weight.data[:, 40:] = 0
    errors = [(model(ids)[0] - whole(ids)[0]).norm() for model in (narrowed, dropped)]
    assert narrowed.encoder.layer[0].intermediate.dense.weight.shape[0] == 40
    assert errors[0] < errors[1] / 2
