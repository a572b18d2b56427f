from collections import Counter
from random import Random

import numpy as np
import pytest
import torch

from muted import Muted
from muted.training import loop
from muted.training.augment import Augmenter
from muted.training.backbone import keep_layers
from muted.training.batches import Batches, reading_order
from muted.training.calibrate import calibrate_labels
from muted.training.examples import Example, read_examples, write_examples
from muted.training.loop import Schedule, predict, train
from muted.training.losses import DistillationLoss, LabelLoss
from muted.training.model import Model
from muted.training.stages import fit

CLEAN, INSULT, UNKNOWN = [0.0] * 7, [1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0], [None] * 6


class Killed(Exception):
    pass


def test_examples_are_read_at_their_rates_and_more_epochs_only_add_to_the_order():
    examples = [Example(f"{rate} {n}", "", "en", CLEAN, rate=rate) for rate in (0.0, 0.5, 2.0) for n in range(100)]
    short, long = (reading_order(examples, epochs, 0).tolist() for epochs in (0.7, 2))
    assert long[: len(short)] == short
    assert {(examples[index].rate, times) for index, times in Counter(long).items()} == {(0.5, 1), (2.0, 4)}
    assert len(long) == 500


def test_examples_come_back_from_their_file_as_they_were(tmp_path):
    example = Example("you\u2028fool\r", "tbo", "en", (1.0, None), ((4, 8),), (((4, 8), (0, 3), None),))
    write_examples(tmp_path / "examples.jsonl", [example])
    assert read_examples(tmp_path / "examples.jsonl") == [example]


def test_a_text_scores_in_a_packed_row_as_it_does_alone_in_stock_transformers(start, task, written):
    model, examples = Model(start, task).eval(), written[::60]
    batch = Batches(examples, model.tokenizer, len(examples), longest=512)[0]
    alone = torch.cat([model.classifier(torch.tensor([model.tokenizer.encode(e.text).ids])).logits for e in examples])
    assert len(batch["ids"]) < len(examples) / 2
    assert alone.std(dim=0).min() > 2e-4
    torch.testing.assert_close(model(batch).logits, alone, atol=1e-6, rtol=0)


def test_a_killed_run_resumes_to_the_same_weights(start, task, written, tmp_path, monkeypatch):
    def run(state, fail_after=None):
        model = Model(start, task, dropout=0.1)
        loss, calls = LabelLoss(model), []

        def count(*_):
            calls.append(None)
            if len(calls) == fail_after:
                raise Killed

        loss.register_forward_pre_hook(count)
        batches = Batches(written[:192], model.tokenizer, 16, augment=Augmenter(written))
        train(loss, batches, Schedule(1, 16, 1e-3), state, lambda: None)
        return model.state_dict(), len(calls)

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    whole, all_calls = run(tmp_path / "whole")
    with pytest.raises(Killed):
        run(tmp_path / "killed", fail_after=7)
    resumed, later_calls = run(tmp_path / "killed")
    assert (all_calls, later_calls) == (12, 6)
    torch.testing.assert_close(resumed, whole)


def test_a_model_learns_labels_spans_and_a_target_for_each(start, task, tmp_path):
    pairs = [((10, 15), (0, 3), True), ((29, 33), (20, 23), False)]
    rude = Example("you are a moron and she is a fool", "", "en", INSULT, [(10, 15), (29, 33)], pairs, rate=2)
    polite = Example("have a nice day", "", "en", CLEAN, rate=2)
    fit(tmp_path / "model", LabelLoss(Model(start, task)), [rude, polite], [], Schedule(120, 4, 5e-3), None)
    detector = Muted.from_pretrained(tmp_path / "model")
    found = detector.analyze(rude.text, language="en")
    assert found.scores["insult"] > 0.5 > found.scores["threat"]
    assert [(span.text, span.target.text) for span in found.spans] == [("moron", "you"), ("fool", "she")]
    assert detector.analyze(polite.text, language="en").offensive is False


def test_relations_add_nothing_to_the_loss_only_for_the_teacher_itself(start, task, written):
    teacher, copy, short = (Model(start, task) for _ in range(3))
    keep_layers(short.classifier.base_model, [0])
    batch = Batches(written[:8], teacher.tokenizer, 8)[0]

    def added(student):
        losses = [DistillationLoss(student, teacher, trust=0.5, relations=on).eval()(batch) for on in (True, False)]
        return (losses[0] - losses[1]).item()

    assert added(copy) == pytest.approx(0, abs=1e-5)
    assert added(short) > 0.01


def test_calibration_makes_scores_mean_the_same_in_a_language_whose_dev_posts_are_mostly_clean(start, task, written):
    """Nothing in these texts tells their label, so any difference between the languages would be the corpora's."""
    dev = [
        Example(example.text, "", language, [float(number % period == 0), *UNKNOWN])
        for language, script, period in [("en", str.isascii, 2), ("ru", lambda text: not text.isascii(), 10)]
        for number, example in enumerate([example for example in written if script(example.text)][:300])
    ]
    model = Model(start, task)
    model.classifier.classifier.out_proj.weight.data *= 30
    model.classifier.classifier.out_proj.bias.data += 4
    before = predict(model, dev)
    calibrate_labels(model, dev)
    after = predict(model, dev)
    scores = torch.tensor(after[:, 0]).sigmoid()
    assert [scores[:300].mean(), scores[300:].mean()] == pytest.approx([0.3, 0.3], abs=0.04)
    np.testing.assert_array_equal(after[:, 1:], before[:, 1:])


def test_augmentation_keeps_marks_on_their_words_and_the_offence_in_the_labels(written):
    augment = Augmenter(example._replace(pairs=()) for example in written)
    example = Example("@USER honestly 馬鹿 again.", "", "en", INSULT, [(15, 17)], [((15, 17), (0, 5), None)])
    edited = [augment(example, Random(seed)) for seed in range(300)]
    assert len({variant.text for variant in edited}) > 150
    for variant in edited:
        [(start, end)], [(_, (first, last), _)] = variant.spans, variant.pairs
        assert (variant.text[start:end], variant.text[first], variant.labels) == ("馬鹿", "@", INSULT)
        assert " " not in variant.text[first:last]
