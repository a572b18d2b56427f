"""A part of an English BERT's vocabulary, under XLM-R's special tokens."""

import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer, decoders, models, processors
from wordfreq import get_frequency_dict, top_n_list

from muted.training.vocabulary import EVERYDAY_WORDS, SPECIAL_TOKENS

BERT_TOKENS = dict(zip(SPECIAL_TOKENS.values(), ("[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"), strict=True))
_ALWAYS_KEPT = re.compile(r"(?:##)?[!-~]")


def is_wordpiece(tokenizer: Tokenizer) -> bool:
    return isinstance(tokenizer.model, models.WordPiece)


def choose_wordpieces(source: Tokenizer, texts: Sequence[str], size: int) -> Tokenizer:
    """The `size` pieces most used in `texts` and in everyday words. ASCII stays, so that any word can be spelt."""
    counts = Counter(token for encoding in source.encode_batch_fast(list(texts)) for token in encoding.ids)
    use, frequencies = {token: count / counts.total() for token, count in counts.items()}, get_frequency_dict("en")
    for word in top_n_list("en", EVERYDAY_WORDS):
        for token in source.encode(word).ids:
            use[token] = use.get(token, 0.0) + frequencies[word]
    ids = {text: token for text, token in source.get_vocab().items() if text not in BERT_TOKENS.values()}
    ranked = sorted(ids, key=lambda text: (not _ALWAYS_KEPT.fullmatch(text), -use.get(ids[text], 0.0), text))
    kept = [*BERT_TOKENS, *ranked][:size]
    tokenizer = Tokenizer(models.WordPiece({text: token for token, text in enumerate(kept)}, unk_token="<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = source.normalizer, source.pre_tokenizer
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A:0 </s> $B:1 </s>:1", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.add_special_tokens(list(BERT_TOKENS))
    return tokenizer


def source_rows(source: Tokenizer, vocabulary: Tokenizer) -> list[int]:
    """Where each of the chosen pieces lies in the source's embedding table."""
    pieces = sorted(ids := vocabulary.get_vocab(), key=ids.__getitem__)
    rows = source.get_vocab()
    return [rows[BERT_TOKENS.get(piece, piece)] for piece in pieces]
