"""A model in training: its forward pass over packed rows, and the checkpoint folders it is read from and saved to."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModelForSequenceClassification

from muted.checkpoint.settings import HEADS_FILE, SETTINGS_FILE, Settings
from muted.runtime.base import LINKS
from muted.runtime.network import LINK_WIDTH, token_heads
from muted.text.lexicon import LEXICON_FILE, Lexicon
from muted.text.prose import PROSE_FILE
from muted.training.batches import Batch
from muted.training.hints import HINTS_FILE, HeldOutHints
from muted.training.vocabulary import SPECIAL_TOKENS

_COPIED_FILES = ("tokenizer.json", "tokenizer_config.json", LEXICON_FILE, PROSE_FILE, SETTINGS_FILE, HINTS_FILE)
# Smaller than the embedding table, which thus gets a file of its own that two models can share.
_SHARD_BYTES = 48 * 2**20


@dataclass(frozen=True)
class Task:
    labels: tuple[str, ...]
    independent: bool
    """Whether each label has its own sigmoid, or all share a softmax."""
    tagged: bool = False


class Prediction(NamedTuple):
    logits: torch.Tensor  # [texts, labels]
    tags: torch.Tensor | None  # [rows, tokens, columns]
    states: tuple[torch.Tensor, ...]  # of the embeddings and of each layer: [rows, tokens, width]


class Model(nn.Module):
    """The checkpoint in `origin`, with new heads for whatever of `task` it has none for.

    The embedding table is frozen. That keeps the languages aligned and the steps cheap, and lets models share it.
    """

    def __init__(self, origin: Path, task: Task, seed: int = 0, dropout: float = 0.0) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.origin, self.task = origin, task
        self.classifier: Any = AutoModelForSequenceClassification.from_pretrained(
            origin,
            id2label=dict(enumerate(task.labels)),
            label2id={label: index for index, label in enumerate(task.labels)},
            problem_type="multi_label_classification" if task.independent else "single_label_classification",
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
            dtype=torch.float32,
            # On a CPU, the fused kernel's backward pass takes four times as long in bfloat16.
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
        )
        self.classifier.get_input_embeddings().requires_grad_(False)
        self.heads = _heads(origin, self.classifier.config.hidden_size) if task.tagged else None
        self.hints = HeldOutHints(origin) if (origin / HINTS_FILE).exists() else None
        self.tokenizer = Tokenizer.from_file(str(origin / "tokenizer.json"))

    def forward(self, batch: Batch, *, seen: bool = True) -> Prediction:
        """`seen` says that the texts are training data, to which the hints were fitted."""
        encoder = self.classifier.base_model
        embeddings = encoder.embeddings.word_embeddings(batch["ids"])
        if self.hints and seen:
            embeddings = embeddings + self.hints(batch["ids"], batch["folds"])
        states = encoder(
            inputs_embeds=embeddings,
            token_type_ids=batch["types"],
            position_ids=batch["positions"] + encoder.embeddings.padding_idx + 1,
            attention_mask=torch.where(same_text(batch), 0.0, -1e4)[:, None].to(_compute_type(embeddings)),
            output_hidden_states=True,
        ).hidden_states
        with torch.autocast(embeddings.device.type, enabled=False):
            last = states[-1].float()
            logits = self.classifier.classifier(last[batch["starts"].unbind(dim=1)][:, None])
            return Prediction(logits, self.heads(last) if self.heads else None, states)

    def save(self, folder: Path) -> None:
        """Write the model, in half precision, into a folder that exists."""
        self.classifier.save_pretrained(folder, state_dict=_halved(self.classifier), max_shard_size=_SHARD_BYTES)
        if self.heads is not None:
            save_file(_halved(self.heads), folder / HEADS_FILE)
        for name in _COPIED_FILES:
            if (self.origin / name).exists():
                shutil.copyfile(self.origin / name, folder / name)


def same_text(batch: Batch) -> torch.Tensor:
    """[rows, tokens, tokens]: whether two tokens of a row belong to one text."""
    return batch["texts"][:, :, None] == batch["texts"][:, None, :]


def save_encoder(folder: Path, encoder: Any, tokenizer: Tokenizer, lexicon: Lexicon, settings: Settings) -> None:
    """Store a bare encoder with all that turns text into its input."""
    tokenizer_config = {
        # XLM-R's own class would rebuild the tokenizer, and lose its lower-casing.
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_max_length": 512,
        "model_input_names": ["input_ids", "token_type_ids", "attention_mask"],
        **{f"{role}_token": token for role, token in SPECIAL_TOKENS.items()},
    }
    encoder.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer_config, indent=2) + "\n", encoding="utf-8")
    lexicon.save(folder)
    settings.save(folder)


def _compute_type(tensor: torch.Tensor) -> torch.dtype:
    device = tensor.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else tensor.dtype


def _halved(module: nn.Module) -> dict[str, torch.Tensor]:
    return {name: weight.detach().half().cpu() for name, weight in module.state_dict().items()}


def _heads(origin: Path, width: int) -> nn.Linear:
    heads = token_heads(width)
    if (origin / HEADS_FILE).exists():
        heads.load_state_dict(load_file(origin / HEADS_FILE))
        return heads
    with torch.no_grad():
        heads.weight.normal_(std=0.01)
        heads.bias.zero_()
        # Few words are targets. Starting from that prior spares the first steps a huge loss.
        heads.bias[LINKS], heads.bias[LINKS + LINK_WIDTH] = 1.7, -1.7
    return heads
