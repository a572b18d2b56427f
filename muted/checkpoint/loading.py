"""Everything about a classifier but its weights: labels, tokenizer and settings."""

import json
import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from muted.checkpoint.card import languages_of
from muted.checkpoint.files import files_of, required_file
from muted.checkpoint.locate import loading, locate
from muted.checkpoint.settings import HEADS_FILE, ONNX_FILE, SETTINGS_FILE, Settings
from muted.errors import MutedError, require
from muted.text.encoding import Encoder
from muted.text.lexicon import LEXICON_FILE, Lexicon
from muted.text.normalise import Normaliser
from muted.text.prose import PROSE_FILE, ProseModel


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    encoder: Encoder
    settings: Settings
    tagged: bool = False
    exported: bool = False
    prose: ProseModel | None = None

    @classmethod
    def load(cls, name: str | os.PathLike[str], revision: str | None = None) -> "Checkpoint":
        folder = locate(name, revision)
        with loading(folder):
            config = json.loads(required_file(folder, "config.json").read_text(encoding="utf-8"))
            _check_classifier(str(name), config)
            if not any((folder / file).exists() for file in (SETTINGS_FILE, LEXICON_FILE, HEADS_FILE)):
                require("torch", "torch", "transformers")
                from muted.checkpoint.pretrained import load_tokenizer

                return cls.from_transformers(config, load_tokenizer(folder), folder)
            settings = Settings.load(folder)
            tokenizer = Tokenizer.from_file(str(required_file(folder, "tokenizer.json")))
            lexicon = Lexicon.load(required_file(folder, LEXICON_FILE).parent)
            normaliser = Normaliser(lexicon, settings.languages, tokenizer)
            encoder = Encoder(tokenizer, longest=settings.window, window=settings.window, normaliser=normaliser)
            files = files_of(folder)
            prose = ProseModel.load(files[PROSE_FILE]) if PROSE_FILE in files else None
            return cls(folder, config, encoder, settings, HEADS_FILE in files, ONNX_FILE in files, prose)

    @classmethod
    def from_transformers(cls, config: dict[str, Any], tokenizer: Any, folder: Path | None = None) -> "Checkpoint":
        """Someone else's model. It sees words as they were typed."""
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise MutedError("This model's tokenizer gives no character offsets. Choose one with a tokenizer.json.")
        settings = Settings()
        # RoBERTa and its kin number positions from after their padding id.
        positions = config.get("max_position_embeddings", 512)
        reserved = 0 if config.get("model_type") in ("bert", "distilbert", "deberta", "deberta-v2") else 2
        longest = min(tokenizer.model_max_length, positions - reserved, 2 * settings.window)
        own_copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        encoder = Encoder(own_copy, longest=longest, window=min(longest, settings.window), normaliser=None)
        return cls(folder or Path(), config, encoder, replace(settings, languages=languages_of(folder, own_copy)))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        names = self.config.get("id2label") or {0: "LABEL_0", 1: "LABEL_1"}
        return tuple(names[index] for index in sorted(names, key=int))

    @property
    def lexicon(self) -> Lexicon | None:
        return self.encoder.normaliser.lexicon if self.encoder.normaliser else None

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        """Scores for logits [..., labels], by the rules of the `transformers` text-classification pipeline."""
        problem = self.config.get("problem_type")
        if problem == "regression":
            return logits
        if problem == "multi_label_classification" or logits.shape[-1] == 1:
            return self.covering(sigmoid(logits))
        exponentials = np.exp(logits - logits.max(-1, keepdims=True))
        return exponentials / exponentials.sum(-1, keepdims=True)

    def covering(self, scores: np.ndarray) -> np.ndarray:
        """`scores` with that of the verdict's label raised to the highest among the labels that it covers."""
        verdict, covered = self.settings.verdict_label, self.settings.covered_labels
        if not (verdict and covered):
            return scores
        columns = [self.labels.index(label) for label in (verdict, *covered)]
        raised = scores.copy()
        raised[..., columns[0]] = scores[..., columns].max(axis=-1)
        return raised


def _check_classifier(name: str, config: dict[str, Any]) -> None:
    architectures = config.get("architectures") or []
    if architectures and not any(kind.endswith("ForSequenceClassification") for kind in architectures):
        raise MutedError(f"{name} is a {architectures[0]}, not a text classifier. Choose a model trained to classify.")
