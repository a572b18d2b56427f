"""The last things that a model learns, from dev data: what its scores mean, its languages and its thresholds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from muted.checkpoint.settings import Settings
from muted.detector import Muted
from muted.training.examples import Example
from muted.training.loop import predict
from muted.training.model import Model
from muted.training.tuning import MarkedPost, tune_spans

_LEAST_AUC = 0.85
# The first release read these, so every detector does.
_FIRST_LANGUAGES = ("en", "de", "es", "fr", "pt", "ja")
_CHOICES = [round(0.05 * step, 2) for step in range(2, 17)]
# The penalty falls on the features and next to none on the logit, so scores are rescaled freely but hardly reordered.
_INVERSE_PENALTY, _LOGIT_SCALE = 0.01, 100.0
# A hateful sentence drowns in a longer window of harmless text.
_CHECKER_WINDOW = 128
# With calibrated probabilities, this counts a false accusation as two misses.
_CHECKER_THRESHOLD = 0.67


def calibrate_labels(model: Model, dev: Sequence[Example]) -> None:
    """Fit the output layer to dev data in which each label is as common in one language as in any other.

    So a threshold means the same in every language, in stock `transformers` too, and no language need be detected.
    """
    output, seen = model.classifier.classifier.out_proj, []
    with output.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].cpu())):
        logits = predict(model, dev)
    features, truth = torch.cat(seen).numpy(), np.array([example.labels for example in dev], float)
    sources, languages = np.array([(example.source, example.language) for example in dev]).T
    for label, labels in enumerate(truth.T):
        rows = np.concatenate([np.zeros(0, int), *_groups_with_both_sides(labels, sources, languages)])
        if not len(rows):
            continue
        inputs, positive = np.column_stack([_LOGIT_SCALE * logits[rows, label], features[rows]]), labels[rows] >= 0.5
        fitted = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cholesky")
        fitted.fit(inputs.astype(float), positive, sample_weight=_levelling_weights(positive, languages[rows]))
        slope, rest = _LOGIT_SCALE * fitted.coef_[0, 0], output.weight.new_tensor(fitted.coef_[0, 1:])
        output.weight.data[label] = slope * output.weight.data[label] + rest
        output.bias.data[label] = slope * output.bias.data[label] + fitted.intercept_[0]


def _groups_with_both_sides(labels: np.ndarray, sources: np.ndarray, languages: np.ndarray) -> list[np.ndarray]:
    """The rows whose label is known, of each source and language that has positive and negative ones."""
    groups = defaultdict(list)
    for row in np.flatnonzero(~np.isnan(labels)):
        groups[sources[row], languages[row]].append(row)
    return [np.array(rows) for rows in groups.values() if len(set(labels[rows] >= 0.5)) == 2]


def _levelling_weights(positive: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """Each language gets the overall share of positives, and counts for the square root of its size."""
    weights = np.zeros(len(positive))
    for language in set(languages):
        own = languages == language
        for side in (positive, ~positive):
            weights[own & side] = own.sum() ** 0.5 * side.mean() / (own & side).sum()
    return weights / weights.mean()


def calibrate_detector(folder: Path, dev: Sequence[Example]) -> None:
    """Choose the settings through the same code that users run."""
    detector = Muted.from_pretrained(folder)
    settings = Settings.load(folder)
    labelled = [example for example in dev if example.labels[0] is not None]
    # A post that was not read was not caught.
    scores = np.array([result.score or 0.0 for result in detector.analyze_many(post.text for post in labelled)])
    labels = np.array([example.labels[0] for example in labelled], float)
    sources, languages = np.array([(example.source, example.language) for example in labelled]).T
    aucs, macro_f1s = defaultdict(list), defaultdict(list)
    for rows in _groups_with_both_sides(labels, sources, languages):
        language, truth = languages[rows[0]].partition("-")[0], labels[rows] >= 0.5
        aucs[language].append(roc_auc_score(truth, scores[rows]))
        macro_f1s[language].append([f1_score(truth, scores[rows] >= choice, average="macro") for choice in _CHOICES])
    print("AUC on dev data:", ", ".join(f"{code} {fmean(own):.3f}" for code, own in aucs.items()), flush=True)
    read = [code for code in settings.languages if code in _FIRST_LANGUAGES or fmean(aucs[code] or [0]) >= _LEAST_AUC]
    best = np.sum([figures for code in read for figures in macro_f1s[code]], axis=0).argmax()
    settings = replace(settings, languages=tuple(read), threshold=_CHOICES[best])
    settings.save(folder)
    if detector.checkpoint.tagged and (marked := marked_posts(dev, read)):
        tune_spans(Muted.from_pretrained(folder), marked).save(folder)


def marked_posts(dev: Sequence[Example], languages: Sequence[str]) -> list[MarkedPost]:
    return [
        MarkedPost(example.text, example.source, example.spans, [(span, target) for span, target, _ in example.pairs])
        for example in dev
        if example.spans and example.language in languages
    ]


def calibrate_classes(model: Model, dev: Sequence[Example]) -> None:
    """Fit the checker's logits to dev pairs by multinomial regression, and fold that into its output layer."""
    classes = np.array([example.labels for example in dev]).argmax(axis=1)
    fitted = LogisticRegression().fit(predict(model, dev).astype(float), classes)
    output = model.classifier.classifier.out_proj
    mixing = output.weight.new_tensor(fitted.coef_)
    output.weight.data = mixing @ output.weight.data
    output.bias.data = mixing @ output.bias.data + output.bias.new_tensor(fitted.intercept_)


def set_checker_rule(folder: Path) -> None:
    replace(Settings.load(folder), window=_CHECKER_WINDOW, threshold=_CHECKER_THRESHOLD).save(folder)
