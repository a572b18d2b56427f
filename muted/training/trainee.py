"""A model in training, and the checkpoint folders that it is read from and saved to."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

from muted.runtime.base import LINKS
from muted.runtime.network import LINK_WIDTH, Network, token_heads
from muted.runtime.settings import HEADS_FILE, SETTINGS_FILE, Settings
from muted.text.encoding import Encoder
from muted.text.lexicon import LEXICON_FILE, Lexicon
from muted.text.normalise import Normaliser
from muted.training.hints import Hints
from muted.training.vocabulary import SPECIAL_TOKENS

_TEXT_FILES = ("tokenizer.json", "tokenizer_config.json", LEXICON_FILE, SETTINGS_FILE)
_SHARD_BYTES = 48 * 2**20


@dataclass(frozen=True)
class Task:
    labels: tuple[str, ...]
    independent: bool
    """Whether each label has its own sigmoid, or all share a softmax."""
    tagged: bool = False


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill, which takes its name only once it is complete."""
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    draft.replace(folder)


def save_start(
    folder: Path, encoder: Any, tokenizer: Tokenizer, lexicon: Lexicon, settings: Settings, hints: Hints | None = None
) -> None:
    """Store a bare encoder with all that turns text into its input."""
    tokenizer_config = {
        # XLM-R's own class would rebuild the tokenizer, and lose its lower-casing.
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_max_length": 512,
        "model_input_names": ["input_ids", "token_type_ids", "attention_mask"],
        **{f"{role}_token": token for role, token in SPECIAL_TOKENS.items()},
    }
    with whole_folder(folder) as draft:
        encoder.save_pretrained(draft)
        tokenizer.save(str(draft / "tokenizer.json"), pretty=False)
        (draft / "tokenizer_config.json").write_text(json.dumps(tokenizer_config, indent=2) + "\n", encoding="utf-8")
        lexicon.save(draft)
        settings.save(draft)
        if hints:
            hints.save(draft)


class Trainee:
    """The checkpoint in `origin`, with new heads for whatever of `task` it has none for."""

    def __init__(self, origin: Path, task: Task, seed: int = 0, dropout: float = 0.1) -> None:
        torch.manual_seed(seed)
        self.origin = origin
        self.task = task
        classifier = AutoModelForSequenceClassification.from_pretrained(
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
        self.network = Network(classifier, _heads(origin, classifier.config.hidden_size) if task.tagged else None)
        self.hints = Hints.load(origin)
        window = Settings.load(origin).window
        self.lexicon = Lexicon.load(origin)
        tokenizer = Tokenizer.from_file(str(origin / "tokenizer.json"))
        self.encoder = Encoder(tokenizer, longest=window, window=window, normaliser=Normaliser(self.lexicon))

    def fix_embeddings(self) -> "Trainee":
        """That keeps the languages aligned, and spares each step the update of most of the weights."""
        self.network.classifier.get_input_embeddings().requires_grad_(False)
        return self

    def fix_lower_layers(self, share: float) -> "Trainee":
        """The backward pass then stops above them."""
        encoder = self.network.classifier.base_model
        for part in (encoder.embeddings, *encoder.encoder.layer[: int(share * len(encoder.encoder.layer))]):
            part.requires_grad_(False)
        return self

    def save(self, folder: Path) -> None:
        """Write the model, in half precision, into a folder that exists."""
        classifier = self.network.classifier
        weights = {name: weight.detach().half().cpu() for name, weight in classifier.state_dict().items()}
        classifier.save_pretrained(folder, state_dict=weights, max_shard_size=_SHARD_BYTES)
        if self.network.heads is not None:
            heads = {name: weight.half().cpu() for name, weight in self.network.heads.state_dict().items()}
            save_file(heads, folder / HEADS_FILE)
        if self.hints:
            self.hints.save(folder)
        for name in _TEXT_FILES:
            shutil.copyfile(self.origin / name, folder / name)


def _heads(origin: Path, width: int) -> torch.nn.Linear:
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
