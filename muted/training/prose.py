"""Fitting the model that tells edited prose from abusive posts."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from muted.text.prose import ProseModel
from muted.text.sentences import sentence_starts
from muted.training.dataset import sample
from muted.training.examples import Example

_POSTS_A_SOURCE, _LONGEST_POST = 1500, 300
_INVERSE_PENALTY = 1.0
# The smaller, the more is left to each token's own weight, and the less to what its embedding means.
_EMBEDDING_SCALE = 0.01
# What a language's posts weigh beside its prose. It is the same in all, so that no token stands for a language.
_POSTS_WEIGHT = 1.25


def fit_prose(
    tokenizer: Tokenizer, table: np.ndarray, prose: Sequence[tuple[str, str]], train: Sequence[Example]
) -> ProseModel:
    """`prose` holds sentences with their languages.

    A token's weight is its own plus one for its embedding in `table`, which speaks for words that were not seen.
    """
    abusive = [post for post in train if (post.labels[0] or 0) >= 0.5 and len(post.text) < _LONGEST_POST]
    chosen = sample(abusive, _POSTS_A_SOURCE, Random(0))
    posts = [(sentence, post.language.partition("-")[0]) for post in chosen for sentence in _sentences(post.text)]
    prose_in, posts_in = (Counter(language for _, language in side) for side in (prose, posts))
    weights = [1.0] * len(prose) + [_POSTS_WEIGHT * prose_in[language] / posts_in[language] for _, language in posts]
    bags = _bags(tokenizer, [text for text, _ in (*prose, *posts)])
    meanings = (_EMBEDDING_SCALE * (table - table.mean(axis=0)) / table.std(axis=0)).astype(np.float32)
    features = sparse.hstack([bags, sparse.csr_matrix(bags @ meanings)], "csr")
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000)
    model.fit(features, np.arange(len(weights)) < len(prose), sample_weight=weights)
    own, shared = np.split(model.coef_[0], [len(table)])
    return ProseModel(own + meanings @ shared, float(model.intercept_[0]))


def _sentences(text: str) -> list[str]:
    starts = sentence_starts(text)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]


def _bags(tokenizer: Tokenizer, texts: Sequence[str]) -> sparse.csr_matrix:
    bags = [each.ids for each in tokenizer.encode_batch_fast(texts, add_special_tokens=False)]
    sizes = np.array([len(bag) for bag in bags])
    values = np.repeat(np.maximum(1, sizes) ** -0.5, sizes).astype(np.float32)
    tokens, bounds = [token for bag in bags for token in bag], [0, *sizes.cumsum()]
    return sparse.csr_matrix((values, tokens, bounds), (len(bags), tokenizer.get_vocab_size()))
