"""Which files of a checkpoint go to the Hub."""

import json
from importlib.metadata import distribution
from pathlib import Path

from huggingface_hub import ModelCardData

from muted.checkpoint import Checkpoint
from muted.checkpoint.files import files_of
from muted.checkpoint.locate import SHIPPED, SHIPPED_MODELS, loading, locate
from muted.checkpoint.settings import HEADS_FILE, ONNX_FILE, SETTINGS_FILE, WORDS_FILE
from muted.errors import MutedError
from muted.hub.uploading import Files
from muted.text.lexicon import LEXICON_FILE
from muted.text.prose import PROSE_FILE

CARD_FILE, NOTICE_FILE = "README.md", "NOTICE"
# Named one by one, because a folder may also hold its training data, logs or optimiser state, which must stay private.
MODEL_FILES = (
    "config.json",
    "model.safetensors",
    "model-*-of-*.safetensors",
    "model.safetensors.index.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "vocab.txt",
    "merges.txt",
    "sentencepiece.bpe.model",
    "spm.model",
    SETTINGS_FILE,
    HEADS_FILE,
    LEXICON_FILE,
    PROSE_FILE,
    WORDS_FILE,
    ONNX_FILE,
)
_CLONE = Path(__file__).parents[2]
_SHIPPED_CARDS = _CLONE / "model_cards"
_PLAIN_CARD = """---
{metadata}
---

# {name}

A text classifier with the labels {labels}, published with Muted. This card was generated from the model's
configuration: it says nothing of the training data, and no figures were measured for it.

```python
from muted import {loader}

model = {loader}.from_pretrained("{repo_id}")
```
"""


def checkpoint_files(model: str, repo_id: str, card: Path | None = None) -> Files:
    """The files of `model`, which is a shipped checkpoint's name or a folder, its card and its credits."""
    folder = locate(model) if model in SHIPPED_MODELS else Path(model).expanduser().resolve()
    if not folder.is_dir():
        raise MutedError(f"{model} is not a folder. Give a model's folder, or one of: {', '.join(SHIPPED_MODELS)}.")
    if not any(folder.glob("model*.safetensors")):
        raise MutedError(f"{folder} has no model.safetensors. Give the folder of a whole model.")
    checkpoint = Checkpoint.load(folder)
    files = {name: path for name, path in files_of(folder).items() if any(map(path.match, MODEL_FILES))}
    _check_shards(folder)
    return {**files, **_notice(folder), CARD_FILE: _card(checkpoint, repo_id, card)}


def _notice(folder: Path) -> Files:
    """The folder's own credits or, for a model that Muted trained or adapted, Muted's."""
    if (folder / NOTICE_FILE).is_file():
        return {NOTICE_FILE: folder / NOTICE_FILE}
    if not (folder / SETTINGS_FILE).is_file():
        return {}
    if (_CLONE / "pyproject.toml").is_file():
        return {NOTICE_FILE: _CLONE / NOTICE_FILE}
    [installed] = (file for file in distribution("muted").files or () if file.name == NOTICE_FILE)
    return {NOTICE_FILE: installed.read_binary()}


def _check_shards(folder: Path) -> None:
    index = folder / "model.safetensors.index.json"
    if index.exists():
        with loading(folder):
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
        if missing := sorted(shards - files_of(folder).keys()):
            raise MutedError(f"{folder} has no {missing[0]}. Give the folder of a whole model.")


def _card(checkpoint: Checkpoint, repo_id: str, given: Path | None) -> bytes:
    folder = checkpoint.folder
    if given:
        return given.read_text(encoding="utf-8-sig").encode()
    # By place and not by name: the figures of a shipped model are not true of a fine-tuned copy.
    shipped = _SHIPPED_CARDS / f"{folder.name}.md"
    if folder.resolve().parent == SHIPPED.resolve() and shipped.is_file():
        return shipped.read_bytes()
    if (folder / CARD_FILE).is_file():
        return (folder / CARD_FILE).read_text(encoding="utf-8-sig").encode()
    return _PLAIN_CARD.format(
        metadata=ModelCardData(library_name="transformers", pipeline_tag="text-classification", tags=["muted"]),
        name=repo_id.rpartition("/")[2],
        labels=", ".join(f"`{label}`" for label in checkpoint.labels),
        loader="StereotypeChecker" if "entailment" in map(str.lower, checkpoint.labels) else "Muted",
        repo_id=repo_id,
    ).encode()
