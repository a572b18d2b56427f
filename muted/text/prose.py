"""Whether a passage reads like edited prose or like an abusive post, by its tokens alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

PROSE_FILE = "prose.safetensors"


@dataclass(frozen=True, eq=False)
class ProseModel:
    """A linear model: `bias`, plus the sum of the `weights` of a passage's tokens over the root of their number."""

    weights: np.ndarray  # [vocabulary]
    bias: float

    @classmethod
    def load(cls, path: Path) -> "ProseModel":
        stored = load_file(path)
        return cls(stored["weights"], float(stored["bias"][0]))

    def save(self, folder: Path) -> None:
        stored = {"weights": self.weights.astype(np.float16), "bias": np.array([self.bias], np.float16)}
        save_file(stored, folder / PROSE_FILE)

    def log_odds(self, ids: Sequence[int], starts: Sequence[int]) -> np.ndarray:
        """That each passage of `ids` is prose. One runs from its start to the next."""
        sums = np.add.reduceat(self.weights[ids].astype(np.float64), starts)
        return sums / np.sqrt(np.diff([*starts, len(ids)])) + self.bias
