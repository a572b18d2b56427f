"""What linear models learn about each token, written into the embedding table before training.

On a CPU the network can read only part of the data, and once. A linear model reads all of it in seconds, in every
language, and its weights tell the network which tokens matter from the first step.
"""

from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder
from tokenizers import Tokenizer

from muted.training.examples import Example

HINTS_FILE = "hints.safetensors"
FOLDS = 4
LISTED = "word lists"
"""The source of single words. They are in every fold, as nothing else could tell of them."""

_INVERSE_PENALTY = 0.4
_LOWEST, _HIGHEST = -2.0, 4.0
# English would otherwise decide what a token means in every language.
_ENGLISH_WEIGHT, _OTHER_WEIGHT, _LISTED_WEIGHT = 0.7, 1.5, 25.0
# Without this, a long text would be sure to hold enough tokens to tip any scale.
_USUAL_TOKENS = 40
# How far one unit of log-odds moves an embedding, as a share of its length.
_ALONG_SPARE, _ALONG_MEANING = 0.12, 0.06


def fold_of(text: str) -> int:
    return crc32(text.encode(errors="replace")) % FOLDS


def fit_log_odds(tokenizer: Tokenizer, examples: Sequence[Example], columns: Sequence[int]) -> torch.Tensor:
    """[folds, tokens, columns of the labels]. Each fold's weights come from the examples of the other folds."""
    size = tokenizer.get_vocab_size()
    listed = np.array([example.source == LISTED for example in examples])
    # Each source has an intercept, so that no token stands for a corpus or a language.
    # The word lists have none, as it would explain them away.
    sources = OneHotEncoder().fit_transform([[f"{example.source} {example.language}"] for example in examples])
    bags = _bags(tokenizer, [example.text for example in examples])
    features = sparse.hstack([bags, sources.multiply(~listed[:, None])], "csr")
    labels = np.array([example.labels for example in examples], float)[:, columns]
    folds = np.where(listed, -1, [fold_of(example.text) for example in examples])
    weights = np.where([example.language == "en" for example in examples], _ENGLISH_WEIGHT, _OTHER_WEIGHT)
    # A listed word of several pieces tells little about any one of them.
    weights = np.where(listed & (bags.getnnz(axis=1) == 1), _LISTED_WEIGHT, weights)
    log_odds = torch.zeros(FOLDS, size, len(columns))
    for fold, hint in np.ndindex(FOLDS, len(columns)):
        rows = (folds != fold) & ~np.isnan(labels[:, hint])
        positive = labels[rows, hint] >= 0.5
        if positive.any() and not positive.all():
            model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.5, random_state=0)
            model.fit(features[rows], positive, sample_weight=weights[rows])
            log_odds[fold, :, hint] = torch.from_numpy(model.coef_[0, :size])
    return log_odds.clamp(_LOWEST, _HIGHEST)


def _bags(tokenizer: Tokenizer, texts: Sequence[str]) -> sparse.csr_matrix:
    chunks = (texts[start : start + 10_000] for start in range(0, len(texts), 10_000))
    encodings = (each for chunk in chunks for each in tokenizer.encode_batch_fast(chunk, add_special_tokens=False))
    bags = [np.array(sorted(set(encoding.ids)), np.int32) for encoding in encodings]
    sizes = np.array([len(bag) for bag in bags])
    values = np.repeat(np.sqrt(_USUAL_TOKENS / np.maximum(_USUAL_TOKENS, sizes)), sizes)
    bounds = np.concatenate([[0], sizes.cumsum()])
    return sparse.csr_matrix((values, np.concatenate(bags), bounds), (len(bags), tokenizer.get_vocab_size()))


def write_hints(table: torch.Tensor, log_odds: torch.Tensor, folder: Path) -> None:
    """Move each row of `table` by its mean hints, and store in `folder` how each fold's depart from those.

    A hint has a direction that the table hardly used, where nothing blurs it. It also moves a token toward those that
    share it, whose meaning the pretrained layers know.
    """
    mean, centred, length = log_odds.mean(dim=0), table - table.mean(dim=0), table.norm(dim=1).median()
    # Layer normalisation removes the direction in which all coordinates rise alike, so that one is not spare.
    level = centred - centred.mean(dim=1, keepdim=True)
    spare = torch.linalg.eigh(level.T @ level).eigenvectors.T[1 : 1 + mean.shape[1]]
    meaning = torch.nn.functional.normalize((mean * mean.abs()).T @ centred)
    directions = length * (_ALONG_SPARE * spare + _ALONG_MEANING * meaning)
    table += mean @ directions - centred @ spare.T @ spare
    save_file({"departures": log_odds - mean, "directions": directions.contiguous()}, folder / HINTS_FILE)


class HeldOutHints(torch.nn.Module):
    """What turns a text's embeddings into those with hints that were fitted without it.

    Hints fit the texts that they came from too well. Trained on those, the network would trust them blindly.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        stored = load_file(folder / HINTS_FILE)
        self.departures = torch.nn.Buffer(stored["departures"], persistent=False)
        self.directions = torch.nn.Buffer(stored["directions"], persistent=False)

    def forward(self, ids: torch.Tensor, folds: torch.Tensor) -> torch.Tensor:
        return self.departures[folds, ids] @ self.directions
