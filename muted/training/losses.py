"""What fine-tuning minimises: the sentence labels and, where a model has token heads, spans, harm and targets."""

from contextlib import nullcontext

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.hooks import RemovableHandle

from muted.runtime.base import HARM, LINKS, SPAN
from muted.runtime.network import Network
from muted.training.hints import Hints, UnseenHints
from muted.training.trainee import Task

Tensors = dict[str, torch.Tensor]

_SPAN_WEIGHT = 0.6
_TARGET_WEIGHT = 0.15
_HARM_WEIGHT = 0.08


def word_tags(tags: torch.Tensor, pieces: torch.Tensor) -> torch.Tensor:
    """[batch, words, columns]: the mean over each word's pieces, as at inference."""
    positions = torch.arange(tags.shape[1], device=tags.device)
    belongs = ((positions >= pieces[..., :1]) & (positions < pieces[..., 1:])).float()
    return (belongs / belongs.sum(dim=-1, keepdim=True).clamp(min=1)) @ tags.float()


def link_logits(words: torch.Tensor) -> torch.Tensor:
    queries, keys = words[..., LINKS:].chunk(2, dim=-1)
    return queries @ keys.mT


class LabelLoss(nn.Module):
    """Summed over the batch, since a step comes in parts. Labels may be soft; negative ones are unknown."""

    def __init__(self, network: Network, task: Task, hints: Hints | None = None) -> None:
        super().__init__()
        self.network = network
        self.task = task
        self.unseen_hints = UnseenHints(hints) if hints else None

    def forward(self, batch: Tensors) -> torch.Tensor:
        embeddings = self.network.classifier.get_input_embeddings()(batch["ids"])
        if self.unseen_hints:
            embeddings = embeddings + self.unseen_hints(batch["ids"], batch["folds"])
        with nullcontext() if self.task.tagged else _first_token_only(self.network):
            output = self.network(inputs_embeds=embeddings, token_type_ids=batch["types"], attention_mask=batch["mask"])
        with torch.autocast(batch["ids"].device.type, enabled=False):
            logits = output["logits"].float()
            if self.task.independent:
                loss = _known(logits, batch["labels"]).sum()
            else:
                loss = -(batch["labels"] * logits.log_softmax(dim=-1)).sum()
            return loss + self._token_loss(output["tags"], batch) if self.task.tagged else loss

    def _token_loss(self, tags: torch.Tensor, batch: Tensors) -> torch.Tensor:
        words = word_tags(tags, batch["pieces"])
        posts, rows = batch["linked"].unbind(dim=1)
        # A long span would otherwise outweigh a one-word insult.
        weights = (posts[:, None] == posts).sum(dim=1).rsqrt()
        targets = _known(link_logits(words)[posts, rows], batch["targets"]).sum(dim=1)
        harm = _known(words[posts, rows, HARM], batch["harm"])
        spans = _known(words[..., SPAN], batch["spans"]).sum(dim=1) * (batch["spans"] >= 0).sum(dim=1).add(4) ** -0.25
        return _SPAN_WEIGHT * spans.sum() + (weights * (_TARGET_WEIGHT * targets + _HARM_WEIGHT * harm)).sum()


def _first_token_only(network: Network) -> RemovableHandle:
    """Sentence labels come from the first token, so the rest can skip most of the last layer: a sixth of all work."""
    after_attention = network.classifier.base_model.encoder.layer[-1].attention.output
    return after_attention.register_forward_pre_hook(lambda _, inputs: tuple(states[:, :1] for states in inputs))


def _known(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none") * (labels >= 0)
