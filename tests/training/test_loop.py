from random import Random

import pytest
import torch

from muted import MutedError
from muted.training import loop, stages
from muted.training.augment import Augmenter
from muted.training.batches import Batches, plan_steps
from muted.training.detector import SPANS
from muted.training.examples import Example
from muted.training.labelling import predict
from muted.training.loop import Schedule, train
from muted.training.losses import LabelLoss
from muted.training.relations import RelationLoss
from muted.training.trainee import Trainee


@pytest.fixture(scope="module")
def start(tmp_path_factory, backbone, write_data):
    folder = tmp_path_factory.mktemp("loop")
    write_data(folder, {})
    return stages.cut(folder / "start", str(backbone), folder)


class Killed(Exception):
    pass


def test_a_killed_run_resumes_to_the_same_weights(start, written, tmp_path, monkeypatch):
    def run(state, fail_after=None, seed=0):
        trainee = Trainee(start, SPANS)
        loss, calls = LabelLoss(trainee.network, SPANS), []

        def count(*_):
            calls.append(None)
            if len(calls) == fail_after:
                raise Killed

        loss.register_forward_pre_hook(count)
        train(loss, trainee, written[:96], Schedule(2, 16, 1e-3, seed), state, "test")
        return trainee.network.state_dict(), len(calls)

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    whole, all_calls = run(tmp_path / "whole")
    with pytest.raises(Killed):
        run(tmp_path / "killed", fail_after=7)
    with pytest.raises(MutedError, match="other data or settings"):
        run(tmp_path / "killed", seed=1)
    resumed, later_calls = run(tmp_path / "killed")
    assert 0 < later_calls < all_calls
    torch.testing.assert_close(resumed, whole)


def test_a_model_learns_labels_spans_and_a_target_for_each(start, tmp_path):
    marks = [(10, 15, 1.0), (29, 33, 1.0)]
    links = [(10, 15, 1.0, [(0, 3, 1.0)]), (29, 33, 0.0, [(20, 23, 1.0)])]
    rude = Example("you are a moron and she is a fool", "", "en", (1.0, 0.0), marks, links)
    polite = Example("have a nice day", "", "en", (0.0, 0.0), [])
    trainee = Trainee(start, SPANS)
    schedule = Schedule(60, 4, 5e-3, augment=False)
    train(LabelLoss(trainee.network, SPANS), trainee, [rude, polite] * 2, schedule, tmp_path / "state", "test")
    found, clean = predict(trainee, [rude, polite], "test")
    assert found.labels[0] > 0.5 > clean.labels[0]
    assert [mark[:2] for mark in found.marks if mark[2] > 0.5] == [(10, 15), (29, 33)]
    assert [[mark[:2] for mark in link[3] if mark[2] > 0.5] for link in found.links] == [[(0, 3)], [(20, 23)]]


def test_the_relation_loss_is_zero_only_for_the_teacher_itself(start, backbone, written, tmp_path):
    trainee = Trainee(start, SPANS)
    part = Batches(written[:8], plan_steps(written[:8], 1, 8, 0, pad=False), trainee.encoder, 2048, False)[0][0]
    batch = {name: torch.from_numpy(array) for name, array in part.items()}

    def loss(student):
        encoders = (Trainee(folder, SPANS).network.classifier.base_model for folder in (student, start))
        return RelationLoss(*encoders).eval()(batch).item()

    assert loss(start) == pytest.approx(0, abs=1e-5)
    assert loss(stages.cut(tmp_path / "short", str(backbone), start, [0])) > 0.01


def test_augmentation_keeps_marks_on_their_words(start, written):
    augment = Augmenter(written, Trainee(start, SPANS).lexicon, padding=True)
    example = Example(
        "@USER honestly 馬鹿 again.", "", "en", (1.0, None), [(15, 17, 1.0)], [(15, 17, None, [(0, 5, 1)])]
    )
    edited = [augment(example, Random(seed), padding=seed % 90) for seed in range(300)]
    assert len({variant.text for variant in edited}) > 250
    for variant in edited:
        [(start, end, _)], [(_, _, _, [(first, last, _)])] = variant.marks, variant.links
        assert variant.text[start:end] == "馬鹿"
        assert variant.text[first] == "@"
        assert " " not in variant.text[first:last]
