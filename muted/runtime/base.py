"""What every back end gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from muted.text.encoding import Window

# Columns of `Output.tags`. The rest is a query and a key of equal width: the product of one token's query with
# another's key is the logit that the second is in the target of the first.
SPAN, HARM, LINKS = 0, 1, 2


@dataclass(frozen=True, slots=True)
class Output:
    """The model's output for one window."""

    logits: np.ndarray  # [labels]
    tags: np.ndarray | None = None  # [tokens, columns], from a checkpoint with token heads
    attention: np.ndarray | None = None  # [tokens, tokens]: last layer, mean over heads; on request


class Runtime(ABC):
    @abstractmethod
    def stream(self, groups: Iterable[Sequence[Window]], *, attention: bool = False) -> Iterator[list[Output]]:
        """The outputs for each group of windows, in order, reading only a bounded way ahead."""

    def forward(self, windows: Sequence[Window], *, attention: bool = False) -> list[Output]:
        [outputs] = self.stream([windows], attention=attention)
        return outputs

    def saliency(self, windows: Sequence[Window], classes: Sequence[int]) -> list[np.ndarray]:
        """For each token, the L2 norm of its word embedding times the gradient of the logit of the window's class."""
        raise NotImplementedError


def chunked(groups: Iterable[Sequence[Window]], windows: int) -> Iterator[list[Sequence[Window]]]:
    """Whole groups, until they hold that many windows. An empty one counts too, so that reading ahead has an end."""
    chunk: list[Sequence[Window]] = []
    count = 0
    for group in groups:
        chunk.append(group)
        if (count := count + max(1, len(group))) >= windows:
            yield chunk
            chunk, count = [], 0
    if chunk:
        yield chunk


def regrouped(outputs: dict[int, Output], groups: Sequence[Sequence[Window]]) -> Iterator[list[Output]]:
    """Hands over `outputs`, which are numbered by their window's place among all those of `groups`."""
    in_order = (outputs.pop(index) for index in range(len(outputs)))
    return ([next(in_order) for _ in group] for group in groups)
