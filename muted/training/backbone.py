"""Starting weights: a pretrained encoder, cut to a vocabulary, to some of its layers and to fewer neurons."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, XLMRobertaConfig, XLMRobertaModel

from muted.checkpoint.files import as_one_folder, required_file
from muted.checkpoint.locate import loading, locate
from muted.errors import MutedError
from muted.training.vocabulary import lowercase_pieces, make_tokenizer
from muted.training.wordpiece import is_wordpiece, source_rows

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SHAPE = (
    "num_hidden_layers",
    "hidden_size",
    "num_attention_heads",
    "intermediate_size",
    "layer_norm_eps",
    "hidden_act",
)
_POSITIONS = 512
_TYPE_DISTANCE = 0.35
_RIDGE = 0.03


def load_backbone(name: str) -> tuple[Any, Tokenizer]:
    folder = locate(name)
    with loading(folder), as_one_folder(folder) as whole:
        encoder = AutoModel.from_pretrained(whole, add_pooling_layer=False, dtype=torch.float32)
        return encoder, source_tokenizer(name)


def source_tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(required_file(locate(name), "tokenizer.json")))
    tokenizer.no_padding()
    return tokenizer


@torch.no_grad()
def cut_backbone(name: str, vocabulary: Tokenizer) -> Any:
    """An encoder of XLM-R's class, from an XLM-R or a BERT. `vocabulary` was chosen from that model's own."""
    source, tokenizer = load_backbone(name)
    config = XLMRobertaConfig(
        **{key: getattr(source.config, key) for key in _SHAPE},
        vocab_size=vocabulary.get_vocab_size(),
        max_position_embeddings=_POSITIONS + 2,
        type_vocab_size=2,
    )
    old = source.embeddings
    if is_wordpiece(tokenizer):
        words, types = old.word_embeddings.weight[source_rows(tokenizer, vocabulary)], old.token_type_embeddings.weight
    else:
        words = _word_embeddings(old.word_embeddings.weight, tokenizer, vocabulary)
        types = _two_types(old.token_type_embeddings.weight[0], words)
    # XLM-R numbers positions from after its padding id, and BERT from 0.
    positions = torch.nn.functional.pad(old.position_embeddings.weight[-_POSITIONS:], (0, 0, 2, 0))
    weights = {
        "embeddings.word_embeddings.weight": words,
        "embeddings.position_embeddings.weight": positions,
        "embeddings.token_type_embeddings.weight": types,
        **old.LayerNorm.state_dict(prefix="embeddings.LayerNorm."),
        **source.encoder.state_dict(prefix="encoder."),
    }
    return XLMRobertaModel.from_pretrained(None, config=config, state_dict=weights, add_pooling_layer=False)


def _two_types(first: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
    """XLM-R has one token type. With a second, a small model need not learn where a pair's second text starts."""
    noise = torch.randn(len(first), generator=torch.Generator().manual_seed(0))
    return torch.stack([first, first + _TYPE_DISTANCE * words.norm(dim=1).median() * noise / noise.norm()])


def _word_embeddings(table: torch.Tensor, source: Tokenizer, vocabulary: Tokenizer) -> torch.Tensor:
    """A token that the source lacks starts as the blend of the pieces that spell it there."""
    pieces = lowercase_pieces(source)
    texts = sorted(ids := vocabulary.get_vocab(), key=ids.__getitem__)
    speller = make_tokenizer({text: piece.score for text, piece in pieces.items()}).model
    rows = []
    for text in texts:
        parts = [text] if text in pieces else [token.value for token in speller.tokenize(text)]
        vectors = table[[pieces.get(part, pieces["<unk>"]).row for part in parts]]
        blend = vectors.mean(dim=0)
        rows.append(blend if len(parts) == 1 else blend * vectors.norm(dim=1).mean() / blend.norm())
    return torch.stack(rows)


def keep_layers(encoder: Any, layers: Sequence[int]) -> None:
    if not all(0 <= layer < encoder.config.num_hidden_layers for layer in layers):
        raise MutedError(
            f"The model's layers are numbered 0 to {encoder.config.num_hidden_layers - 1}. Change --layers."
        )
    encoder.encoder.layer = torch.nn.ModuleList(encoder.encoder.layer[layer] for layer in layers)
    encoder.config.num_hidden_layers = len(layers)


@torch.no_grad()
def narrow(encoder: Any, tokenizer: Tokenizer, texts: Sequence[str], neurons: int) -> None:
    """Keep the feed-forward neurons that move each layer's output most. By least squares, they replace the rest."""
    if neurons >= encoder.config.intermediate_size:
        return
    passages = [encoding.ids[:_POSITIONS] for encoding in tokenizer.encode_batch(list(texts))]
    seen: dict[Any, list[torch.Tensor]] = {layer.intermediate: [] for layer in encoder.encoder.layer}
    hooks = [part.register_forward_hook(lambda part, _, output: seen[part].append(output[0])) for part in seen]
    for ids in passages:
        encoder(torch.tensor([ids]))
    for layer, hook in zip(encoder.encoder.layer, hooks, strict=True):
        hook.remove()
        inner, outer, values = layer.intermediate.dense, layer.output.dense, torch.cat(seen[layer.intermediate])
        mean, covariance = values.mean(dim=0), values.T.cov()
        order = (covariance.diag().sqrt() * outer.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = order[:neurons], order[neurons:]
        steadied = covariance[kept][:, kept] + _RIDGE * covariance.diag().mean() * torch.eye(neurons)
        taken_over = outer.weight[:, dropped] @ torch.linalg.solve(steadied, covariance[kept][:, dropped]).T
        outer.bias += outer.weight[:, dropped] @ mean[dropped] - taken_over @ mean[kept]
        inner.weight.data, inner.bias.data = inner.weight[kept], inner.bias[kept]
        outer.weight.data = outer.weight[:, kept] + taken_over
    encoder.config.intermediate_size = neurons
