"""The last changes to the detector's weights. They need no training."""

import torch

from muted.training.trainee import Trainee
from muted.training.written import rude_words

_LEAST_HINT = 2.0


@torch.no_grad()
def average(trainee: Trainee, earlier: Trainee, share: float) -> None:
    """Move `share` of the way back to an earlier stage's weights, which regains part of what the later one forgot."""
    for own, theirs in zip(trainee.network.parameters(), earlier.network.parameters(), strict=True):
        own.lerp_(theirs, share)


@torch.no_grad()
def raise_japanese_words(trainee: Trainee) -> None:
    """With no corpus behind it, a listed word has a faint hint, which a harmless frame around it would outweigh."""
    if trainee.hints is None:
        return
    vocabulary = trainee.encoder.tokenizer.get_vocab()
    tokens = [vocabulary[word] for word in rude_words("ja") if word in vocabulary]
    lacking = (_LEAST_HINT - trainee.hints.log_odds[:, tokens, 0].mean(dim=0)).clamp(min=0)
    trainee.network.classifier.get_input_embeddings().weight[tokens] += lacking[:, None] * trainee.hints.directions[0]
