"""The two pretrained models that help to build the data. Their answers are cached, so a rebuild asks nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

SCORER = "distilbert/distilgpt2"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_SUBJECT = "Those people"  # One subject for all, so that the choice of antonym cannot depend on the group.
_BATCH_SIZE = 128
_MAX_TOKENS = 48


@torch.inference_mode()
def score_next_words(questions: Mapping[str, set[str]], cache: Path) -> dict[str, dict[str, float]]:
    """The log-probability of each candidate word after each opening."""
    known: dict[str, dict[str, float]] = json.loads(cache.read_bytes()) if cache.exists() else {}
    missing = [(key, word) for key, words in questions.items() for word in sorted(words - known.get(key, {}).keys())]
    if not missing:
        return known
    tokenizer, model = AutoTokenizer.from_pretrained(SCORER), AutoModelForCausalLM.from_pretrained(SCORER)
    # Candidates share their openings, so the model reads each run of tokens once and scores all that may follow it.
    followers = defaultdict(list)
    for opening, word in missing:
        known.setdefault(opening, {})[word] = 0.0
        before = tuple(tokenizer.encode(f"{_SUBJECT} {opening}".strip()))
        for piece in tokenizer.encode(f" {word}"):
            followers[before].append((piece, opening, word))
            before = (*before, piece)
    prompts = list(followers)
    for numbers, tokens in _batches(prompts, "Scoring antonyms"):
        scores = model(tokens, logits_to_keep=1, use_cache=False).logits[:, -1].log_softmax(-1)
        for number, row in zip(numbers, scores, strict=True):
            for piece, opening, word in followers[prompts[number]]:
                known[opening][word] += row[piece].item()
    cache.write_text(json.dumps(known), encoding="utf-8")
    return known


@torch.inference_mode()
def embed(texts: Iterable[str], cache: Path) -> dict[str, np.ndarray]:
    """A unit vector for each text."""
    known: dict[str, np.ndarray] = {}
    if cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))
    if missing := sorted(set(texts) - known.keys()):
        tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER)
        encoded = tokenizer(missing, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        for numbers, tokens in _batches(encoded, "Embedding texts"):
            vectors = torch.nn.functional.normalize(model(tokens).last_hidden_state.mean(1)).numpy()
            known.update(zip((missing[number] for number in numbers), vectors, strict=True))
        np.savez_compressed(cache, texts=list(known), vectors=np.stack(list(known.values())))
    return known


def _batches(tokens: Sequence[Sequence[int]], task: str) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Batches of texts of one length, which need no padding: their positions, and tokens [text, token]."""
    order = sorted(range(len(tokens)), key=lambda number: len(tokens[number]))
    with tqdm(total=len(tokens), desc=task, disable=None) as progress:
        for _, alike in groupby(order, key=lambda number: len(tokens[number])):
            numbers = list(alike)
            for start in range(0, len(numbers), _BATCH_SIZE):
                batch = numbers[start : start + _BATCH_SIZE]
                yield batch, torch.tensor([tokens[number] for number in batch])
                progress.update(len(batch))
