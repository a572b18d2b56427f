"""Task-agnostic distillation of self-attention relations: MiniLMv2 (Wang et al. 2021)."""

import math
from typing import Any

import torch
from torch import nn

from muted.training.losses import Tensors

# MiniLMv2 has 48. On a CPU, so many small products would take as long as all the rest.
_MOST_RELATION_HEADS = 12
_STATE_WEIGHT = 4.0


class RelationLoss(nn.Module):
    """The divergence of the query-query, key-key and value-value relations in the two encoders' last layers.

    A student as wide as its teacher also learns the last layer's output. Relations do not tell it that a sentence and
    its translation lie side by side there.
    """

    def __init__(self, student: Any, teacher: Any) -> None:
        super().__init__()
        self.student = student
        self.teacher = teacher.requires_grad_(False)
        common = math.gcd(student.config.hidden_size, teacher.config.hidden_size)
        self.heads = max(heads for heads in range(1, _MOST_RELATION_HEADS + 1) if common % heads == 0)
        self.same_width = student.config.hidden_size == teacher.config.hidden_size
        last = student.encoder.layer[-1]
        for after_projections in (last.attention.output, last.intermediate, last.output):
            after_projections.requires_grad_(self.same_width)

    def forward(self, batch: Tensors) -> torch.Tensor:
        mask = batch["mask"]
        with torch.no_grad():
            taught_states, taught = self._read(self.teacher.eval(), batch)
        states, relations = self._read(self.student, batch)
        by_token = _STATE_WEIGHT * (1 - torch.cosine_similarity(states, taught_states, -1)) if self.same_width else 0
        for own, theirs in zip(relations, taught, strict=True):
            by_token = by_token + (theirs.exp() * (theirs - own)).sum(dim=-1).mean(dim=1)
        return ((mask * by_token).sum(dim=1) / mask.sum(dim=1)).sum()

    def _read(self, encoder: Any, batch: Tensors) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """The last states, and log-probabilities [batch, heads, tokens, tokens] for queries, keys and values."""
        *_, hidden, last = encoder(batch["ids"], attention_mask=batch["mask"], output_hidden_states=True).hidden_states
        attention = encoder.encoder.layer[-1].attention.self
        relations = []
        for projection in (attention.query, attention.key, attention.value):
            vectors = projection(hidden).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            scores = (vectors @ vectors.mT).float() / math.sqrt(vectors.shape[-1])
            relations.append(scores.masked_fill(~batch["mask"][:, None, None, :], -1e4).log_softmax(dim=-1))
        return last.float(), relations
