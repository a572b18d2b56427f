"""Word-for-word translation, from a multilingual sentence encoder. It carries English labels into other languages."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import regex
import torch
from tokenizers import Tokenizer
from tqdm import tqdm

from muted.text.language import LANGUAGES
from muted.text.rewrite import Edit, Rewrite
from muted.training.backbone import load_backbone
from muted.training.loop import start_accelerator
from muted.training.written import common_translations, written_words

Dictionary = dict[str, dict[str, list[str]]]
"""By language and English word, the likeliest translations."""

_WORD = regex.compile(r"(?<![@#\w])\p{L}+(?:['’]\p{L}+)?")
_GAP_IN_JAPANESE = regex.compile(r"(?<=[^\x00-\x7f]) +| +(?=[^\x00-\x7f])")
_CHOICES = 3
# Of two equally close translations, one that is ten times as common gains this much similarity.
_COMMON_BONUS = 0.045
_CLOSE_ENOUGH = 0.6
_NEARLY_AS_GOOD = 0.025


def everyday_words(language: str, count: int) -> list[str]:
    from wordfreq import top_n_list

    script = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+" if language == "ja" else r"\p{Latin}+(?:'\p{Latin}+)?"
    return [word for word in top_n_list(language, count) if regex.fullmatch(script, word)]


def induce_dictionary(model: str, path: Path, count: int) -> Dictionary:
    """Match the `count` commonest words of each language by their embeddings. The result is kept in `path`."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        encoder, tokenizer = load_backbone(model)
        encoder.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        words = {
            language: list(dict.fromkeys([*everyday_words(language, count), *written_words(language, "insult")]))
            for language in LANGUAGES
        }
        with start_accelerator().autocast():
            vectors = {code: _embed(encoder, tokenizer, words[code]) for code in tqdm(LANGUAGES, "dictionary")}
        dictionary = {}
        for code in (code for code in LANGUAGES if code != "en"):
            native = [index for index, word in enumerate(words[code]) if not _is_borrowed(word, code)]
            choices = [words[code][index] for index in native]
            dictionary[code] = _match(words["en"], vectors["en"], choices, vectors[code][native])
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps(dictionary), encoding="utf-8")
        draft.replace(path)
    return json.loads(path.read_bytes())


def substitute(text: str, language: str, dictionary: Dictionary, rng: Random) -> str:
    """`text` with nearly every English word that the dictionary knows replaced."""
    translated = Rewrite(text, substitutions(text, language, dictionary, rng)).text
    return _GAP_IN_JAPANESE.sub("", translated) if language == "ja" else translated


def substitutions(text: str, language: str, dictionary: Dictionary, rng: Random) -> Iterator[Edit]:
    """A word with no counterpart leaves a space, so that a span on it keeps a place."""
    for word in _WORD.finditer(text):
        yield Edit(word.start(), word.end(), _translation(word[0], language, dictionary, rng) or " ")


def _translation(word: str, language: str, dictionary: Dictionary, rng: Random) -> str:
    key = word.lower().replace("’", "'")
    # Out of context, the commonest words are the ones that embeddings match worst.
    choices = common_translations(language).get(key) or dictionary[language].get(key)
    return rng.choice(choices) if choices and rng.random() < 0.95 else word


def _is_borrowed(word: str, language: str) -> bool:
    """Every language's list holds English words, which would be matched with themselves."""
    from wordfreq import get_frequency_dict

    return get_frequency_dict("en").get(word, 0) > 4 * get_frequency_dict(language).get(word, 0)


@torch.inference_mode()
def _embed(encoder: Any, tokenizer: Tokenizer, words: Sequence[str]) -> torch.Tensor:
    tokenizer.no_padding()
    ids = [encoding.ids for encoding in tokenizer.encode_batch(list(words))]
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for length in {len(row) for row in ids}:
        for rows in torch.tensor([index for index, row in enumerate(ids) if len(row) == length]).split(512):
            batch = torch.tensor([ids[row] for row in rows], device=encoder.device)
            vectors[rows] = encoder(batch).last_hidden_state.float().mean(dim=1).cpu()
    return torch.nn.functional.normalize(vectors - vectors.mean(dim=0))


def _match(
    english: Sequence[str], english_vectors: torch.Tensor, words: Sequence[str], vectors: torch.Tensor
) -> dict[str, list[str]]:
    similarity = english_vectors @ vectors.T
    # Some vague words lie close to everything. CSLS (Conneau et al. 2018) sets them back.
    hubness = similarity.topk(min(10, len(english)), dim=0).values.mean(dim=0)
    rank = torch.arange(len(words)).add(10).log10()
    scores, columns = (similarity - 0.4 * hubness - _COMMON_BONUS * rank).topk(_CHOICES)
    usable = (scores > scores[:, :1] - _NEARLY_AS_GOOD) & (similarity.gather(1, columns) > _CLOSE_ENOUGH)
    return {
        word: [words[column] for column in row[kept].tolist()]
        for word, row, kept in zip(english, columns, usable, strict=True)
        if kept.any()
    }
