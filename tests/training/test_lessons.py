from collections import Counter

import pytest
import torch

from muted.text.lexicon import Lexicon
from muted.text.normalise import Normaliser
from muted.training.curriculum import draw
from muted.training.examples import Example
from muted.training.hints import FOLDS, Clue, Hints, UnseenHints, fit_log_odds
from muted.training.slips import find_slips
from muted.training.teaching import blend, for_teacher, with_spans
from muted.training.vocabulary import choose_vocabulary


def test_no_example_is_drawn_twice_before_all_are_drawn_once():
    examples = [Example(f"{source} {number}", source, "en") for source in "abc" for number in range(100)]
    first, second = draw(examples, {"a": (0.3, 0.5), "b": (1.5, 0.5)}, effort=1, seed=0)
    assert Counter(example.source for example in first) == {"a": 30, "b": 150}
    times = Counter(example.text for example in first + second)
    assert {(text[0], count) for text, count in times.items()} == {("a", 1), ("b", 2)}


def test_a_hint_for_a_fold_knows_nothing_of_that_fold(tokenizer):
    clues = [Clue("you clown", (1,), 0)] * 20
    clues += [Clue(text, (label,), fold) for fold in range(FOLDS) for text, label in [("you", 0), ("people", 1)] * 20]
    log_odds = fit_log_odds(tokenizer, clues)
    clown, people = (tokenizer.get_vocab()[token] for token in ("▁clown", "▁people"))
    assert log_odds[0, clown] == 0
    assert (log_odds[1:, clown] > 1).all()
    assert (log_odds[:, people] > 1).all()

    hints = Hints.write_into(torch.randn(len(log_odds[0]), 16, generator=torch.Generator().manual_seed(0)), log_odds)
    undone = UnseenHints(hints)(torch.tensor([[clown]]), torch.tensor([0]))[0, 0]
    torch.testing.assert_close(undone, -log_odds[:, clown].mean(dim=0) @ hints.directions)


@pytest.mark.parametrize(
    ("typed", "read"),
    [("you idoit", "you idiot"), ("you idiit", "you idiot"), ("an idiom", "an idiom"), ("the tuble", "the tuble")],
)
def test_only_a_slip_of_a_rude_word_is_mended(typed, read, tmp_path):
    frequencies = {"you": 7.0, "an": 6.5, "the": 7.5, "idiot": 4.2, "idiom": 3.0, "table": 5.0}
    Lexicon.from_frequencies(frequencies, find_slips(["idiot"], frequencies)).save(tmp_path)
    steps = Normaliser(Lexicon.load(tmp_path))(typed)
    assert (steps[-1].text if steps else typed) == read


def test_a_listed_word_is_one_token_and_unseen_words_still_break_into_pieces(tokenizer):
    chosen = choose_vocabulary(tokenizer, {"en": ["you are kind"]}, 1500, ["wazzock"])
    assert chosen.encode("Wazzock", add_special_tokens=False).tokens == ["▁wazzock"]
    assert chosen.token_to_id("<unk>") not in chosen.encode("zyzzyva").ids


def test_a_clean_post_takes_no_spans_from_a_model():
    found = Example("you teapot", "", "en", (0.9, 0.8), [(4, 10, 0.9)], [(4, 10, 0.5, [])])
    clean, rude = (blend(Example("you teapot", "", "en", (label, None)), found) for label in (0.0, 1.0))
    assert (clean.labels, clean.marks, clean.links) == ((0, 0), [], ())
    assert (rude.labels, rude.marks, rude.links) == ((1, 0.8), found.marks, found.links)


def test_unsure_spans_and_targets_are_raised_only_outside_english():
    def learnt(language):
        given = Example("du alte Kanne", "", language, (1.0, None))
        links = [(3, 7, 0.5, []), (8, 13, 0.5, [(0, 2, 0.2)])]
        found = given._replace(labels=(0.4, 0.1), marks=[(3, 7, 0.1), (8, 13, 0.45)], links=links)
        [example] = with_spans([given], [found])
        return example.marks, example.links

    assert learnt("en") == ([(3, 7, 0.1), (8, 13, 0.45)], [(8, 13, 0.5, [(0, 2, 0.2)])])
    assert learnt("de") == ([(3, 7, 0.2), (8, 13, 0.9)], [(8, 13, 0.5, [(0, 2, 0.6)])])


def test_the_teacher_reads_each_offensive_text_without_spans_once():
    rude, clean = (Example(text, "", "en", (label, None)) for text, label in [("you teapot", 1.0), ("hello", 0.0)])
    marked = Example("you kettle", "", "en", (1.0, None), [(4, 10, 1.0)])
    assert for_teacher([rude, clean, marked, rude]) == [rude]
    assert list(with_spans([rude, clean, marked], [])) == [rude, clean, marked]
