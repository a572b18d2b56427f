"""A small, lower-cased part of XLM-R's vocabulary."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from muted.errors import MutedError

SPECIAL_TOKENS = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}

# Kept whether or not the texts use them, so that an unseen word still breaks into known pieces.
_ALWAYS_KEPT = regex.compile(r"▁|[\p{Latin}\p{Hiragana}\p{Katakana}\p{P}\p{N}\p{S}]|▁[!-~]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{So}]")
# A missing character is lost, while a missing piece is only spelled in shorter ones.
_CHARACTER_FAVOUR = 40
EVERYDAY_WORDS = 40_000
_WHOLE_WORD_MARGIN = 1.0
_UNKNOWN_SCORE = -12.0


class Piece(NamedTuple):
    score: float
    row: int


def lowercase_pieces(tokenizer: Tokenizer) -> dict[str, Piece]:
    """Each piece in lower case, with the embedding row of its commonest spelling: German nouns are capitalised."""
    model = json.loads(tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise MutedError("The model does not have XLM-R's vocabulary. Choose one such as FacebookAI/xlm-roberta-base.")
    pieces: dict[str, Piece] = {}
    for row, (text, score) in sorted(enumerate(model["vocab"]), key=lambda entry: -entry[1][1]):
        known = pieces.get(text.lower())
        pieces[text.lower()] = Piece(float(np.logaddexp(known.score, score)), known.row) if known else Piece(score, row)
    return pieces


def make_tokenizer(scores: Mapping[str, float]) -> Tokenizer:
    specials = list(SPECIAL_TOKENS.values())
    vocabulary = [(token, 0.0) for token in specials]
    vocabulary += [(text, round(score, 3)) for text, score in scores.items() if text not in specials]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=specials.index("<unk>")))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A:0 </s> </s> $B:1 </s>:1", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.add_special_tokens(specials)
    return tokenizer


def choose_vocabulary(
    source: Tokenizer, texts: Mapping[str, Sequence[str]], size: int, words: Collection[str] = ()
) -> Tokenizer:
    """The `size` pieces most used in the training `texts` of each language and in its everyday words.

    Each of `words` that these would split gets a token besides, so that it can have a hint of its own.
    """
    pieces = lowercase_pieces(source)
    whole = make_tokenizer({text: piece.score for text, piece in pieces.items()})
    by_id = {index: text for text, index in whole.get_vocab().items()}
    use: dict[str, float] = dict.fromkeys(pieces, 0.0)
    for language, own in texts.items():
        counts = Counter(token for encoding in whole.encode_batch_fast(list(own)) for token in encoding.ids)
        # A language with more text gets more pieces, and a small sample does not make its rare ones common.
        weight, total = len(own) ** 0.5, max(counts.total(), 200_000)
        for token, count in counts.items():
            use[by_id[token]] += weight * count / total
        for _, frequency, tokens in _everyday_words(whole, language):
            for token in tokens:
                use[by_id[token]] += weight * frequency
    ranked = sorted(
        (text for text in pieces if text not in SPECIAL_TOKENS.values()),
        key=lambda text: (not _ALWAYS_KEPT.fullmatch(text), -use[text] * (_CHARACTER_FAVOUR if len(text) == 1 else 1)),
    )
    scores = {text: pieces[text].score for text in ranked[: size - len(SPECIAL_TOKENS)]}
    return make_tokenizer(scores | _whole_words(scores, words, list(texts)))


def _everyday_words(tokenizer: Tokenizer, language: str) -> Iterator[tuple[str, float, list[int]]]:
    from wordfreq import available_languages, get_frequency_dict, top_n_list

    words = top_n_list(language, EVERYDAY_WORDS) if language in available_languages() else []
    # Chinese and Japanese words follow other letters, not a space.
    spelled = [f"、{word}" if _UNSPACED.match(word) else word for word in words]
    for word, encoding in zip(words, tokenizer.encode_batch_fast(spelled, add_special_tokens=False), strict=True):
        yield word, get_frequency_dict(language)[word], encoding.ids


def _whole_words(scores: Mapping[str, float], words: Collection[str], languages: Sequence[str]) -> dict[str, float]:
    """Each scores just above its pieces. One that would mostly be a part of other words is left out."""
    speller, found = make_tokenizer(scores).model, {}
    for word in sorted(word for word in words if regex.fullmatch(r"[\p{L}\p{M}]+|\p{So}", word)):
        text = word if _UNSPACED.match(word) else f"▁{word}"
        if text not in scores:
            parts = [token.value for token in speller.tokenize(text)]
            found[text] = sum(scores.get(part, _UNKNOWN_SCORE) for part in parts) + _WHOLE_WORD_MARGIN
    trial, lead = make_tokenizer({**scores, **found}), Counter[int]()
    for language in languages if found else ():
        for word, frequency, tokens in _everyday_words(trial, language):
            lead.update(dict.fromkeys(tokens, round(1e9 * frequency) * (2 if word in words else -1)))
    ids = trial.get_vocab()
    return {text: score for text, score in found.items() if lead[ids[text]] >= 0}
