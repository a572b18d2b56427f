"""What linear models learn about each token, written into the embedding table.

On a CPU the network can read only part of the data, and once. A linear model reads all of it in seconds, in every
language, and its weights tell the network which tokens matter from the first step.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

HINTS_FILE = "hints.safetensors"
FOLDS = 4
EVERY_FOLD = -1

_INVERSE_PENALTY = 0.4
_LOWEST, _HIGHEST = -2.0, 4.0
# Without this, a long text would be sure to hold enough tokens to tip any scale.
_USUAL_TOKENS = 40
# How far one unit of log-odds moves an embedding, as a share of its length.
_ALONG_SPARE, _ALONG_MEANING = 0.12, 0.06


class Clue(NamedTuple):
    """A text with a label for each hint, or None where that is unknown."""

    text: str
    labels: Sequence[float | None]
    fold: int
    source: str | None = None
    """Each source has an intercept, so that no token stands for a corpus or a language."""
    weight: float = 1.0


def fold_of(text: str) -> int:
    return crc32(text.encode(errors="replace")) % FOLDS


def fit_log_odds(tokenizer: Tokenizer, clues: Sequence[Clue]) -> torch.Tensor:
    """[folds, tokens, hints]. Each fold's weights come from the clues of the other folds."""
    size = tokenizer.get_vocab_size()
    sources = sorted({clue.source for clue in clues if clue.source})
    own_source = sparse.csr_matrix([[clue.source == source for source in sources] for clue in clues])
    features = sparse.hstack([_bags(tokenizer, (clue.text for clue in clues)), own_source], "csr")
    labels = np.array([clue.labels for clue in clues], float)
    folds, weights = np.array([clue.fold for clue in clues]), np.array([clue.weight for clue in clues])
    log_odds = torch.zeros(FOLDS, size, labels.shape[1])
    for fold, hint in np.ndindex(FOLDS, labels.shape[1]):
        rows = (folds != fold) & ~np.isnan(labels[:, hint])
        positive = labels[rows, hint] >= 0.5
        if positive.any() and not positive.all():
            model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.3, random_state=0)
            model.fit(features[rows], positive, sample_weight=weights[rows])
            log_odds[fold, :, hint] = torch.from_numpy(model.coef_[0, :size])
    return log_odds.clamp(_LOWEST, _HIGHEST)


def _bags(tokenizer: Tokenizer, texts: Iterable[str]) -> sparse.csr_matrix:
    readable = [text.encode(errors="replace").decode() for text in texts]
    encodings = tokenizer.encode_batch_fast(readable, add_special_tokens=False)
    bags = [np.unique(np.array(encoding.ids, np.int32)) for encoding in encodings]
    sizes = np.array([len(bag) for bag in bags])
    values = np.repeat(np.sqrt(_USUAL_TOKENS / np.maximum(_USUAL_TOKENS, sizes)), sizes)
    bounds = np.concatenate([[0], sizes.cumsum()])
    return sparse.csr_matrix((values, np.concatenate(bags), bounds), (len(bags), tokenizer.get_vocab_size()))


@dataclass(frozen=True)
class Hints:
    log_odds: torch.Tensor  # [folds, tokens, hints]
    directions: torch.Tensor  # [hints, width]

    @classmethod
    def write_into(cls, table: torch.Tensor, log_odds: torch.Tensor) -> "Hints":
        """Move each row of `table` by its mean hints.

        A hint has a direction that the table hardly used, where nothing blurs it. It also moves a token toward those
        that share it, whose meaning the pretrained layers know.
        """
        mean, centred, length = log_odds.mean(dim=0), table - table.mean(dim=0), table.norm(dim=1).median()
        # Layer normalisation removes the direction in which all coordinates rise alike, so that one is not spare.
        level = centred - centred.mean(dim=1, keepdim=True)
        spare = torch.linalg.eigh(level.T @ level).eigenvectors.T[1 : 1 + mean.shape[1]]
        meaning = torch.nn.functional.normalize((mean * mean.abs()).T @ centred)
        directions = length * (_ALONG_SPARE * spare + _ALONG_MEANING * meaning)
        table += mean @ directions - centred @ spare.T @ spare
        return cls(log_odds, directions)

    @classmethod
    def load(cls, folder: Path) -> "Hints | None":
        return cls(**load_file(folder / HINTS_FILE)) if (folder / HINTS_FILE).exists() else None

    def save(self, folder: Path) -> None:
        save_file({"log_odds": self.log_odds, "directions": self.directions.contiguous()}, folder / HINTS_FILE)


class UnseenHints(torch.nn.Module):
    """What turns a text's embeddings into those with hints that were fitted without it.

    Hints fit the texts that they came from too well. Trained on those, the network would trust them blindly.
    """

    def __init__(self, hints: Hints) -> None:
        super().__init__()
        self.departures = torch.nn.Buffer(hints.log_odds - hints.log_odds.mean(dim=0))
        self.directions = torch.nn.Buffer(hints.directions)

    def forward(self, ids: torch.Tensor, folds: torch.Tensor) -> torch.Tensor:
        return self.departures[folds[:, None], ids] @ self.directions
