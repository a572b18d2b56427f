"""A text as a model's overlapping windows, and the way back from tokens to words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import regex
from tokenizers import Tokenizer

from muted.errors import MutedError
from muted.text.normalise import Normaliser
from muted.text.rewrite import Interval, Rewrite, to_original
from muted.text.words import find_words

_SURROGATE = regex.compile(r"\p{Cs}")


@dataclass(frozen=True, slots=True)
class Window:
    """One input for the model. `ids[inside]` are the text's tokens `covers`; `ids[second]` the second text's."""

    ids: list[int]
    type_ids: list[int]
    inside: slice
    covers: slice
    second: slice


@dataclass(frozen=True, slots=True)
class Encoding:
    """A tokenised text. Every offset is into `text`, the caller's own string."""

    text: str
    offsets: list[Interval]
    words: list[Interval]
    word_tokens: np.ndarray  # [words, 2]: the half-open range of each word's tokens
    windows: list[Window]
    legible: bool  # whether the tokenizer knew at least half of the letters


class Encoder:
    """Tokenises for one model. A text of more than `longest` tokens is cut into windows of `window` tokens."""

    def __init__(self, tokenizer: Tokenizer, *, longest: int, window: int, normaliser: Normaliser | None) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.longest = longest
        self.window = window
        self.normaliser = normaliser
        specials = [token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special]
        self._special = regex.compile("|".join(map(regex.escape, specials)) or "(?!)", regex.IGNORECASE)
        self._unknown = {tokenizer.token_to_id(token) for token in specials if "unk" in token.lower()}
        self._single_template = self._template("a")
        self._pair_template = self._template("a", "a")

    def encode(self, text: str, second: str | None = None, before: Sequence[Rewrite] = ()) -> Encoding:
        """Encode `text`, or what the rewrites `before` make of it. With `second`, each window ends with that."""
        steps = [*before, *(self.normaliser(before[-1].text if before else text) if self.normaliser else [])]
        seen = self._defuse(steps[-1].text if steps else text)
        tokens = self.tokenizer.encode(seen, add_special_tokens=False)
        offsets = tokens.offsets
        words = find_words(seen, () if seen.isascii() else {start for start, _ in offsets})
        token_bounds = np.array(offsets, np.int64).reshape(-1, 2)
        word_bounds = np.array(words, np.int64).reshape(-1, 2)
        first = np.searchsorted(token_bounds[:, 1], word_bounds[:, 0], side="right")
        last = np.searchsorted(token_bounds[:, 0], word_bounds[:, 1], side="left")
        return Encoding(
            text,
            to_original(offsets, steps),
            to_original(words, steps),
            np.stack([first, last], axis=1),
            self._windows(tokens.ids, None if second is None else self._ids(second)),
            self._is_legible(seen, tokens.ids, offsets),
        )

    def _is_legible(self, text: str, ids: list[int], offsets: list[Interval]) -> bool:
        if self._unknown.isdisjoint(ids):
            return True
        lost = (text[start:end] for token, (start, end) in zip(ids, offsets, strict=True) if token in self._unknown)
        return 2 * sum(map(str.isalpha, "".join(lost))) <= max(2, sum(map(str.isalpha, text)))

    def _ids(self, text: str) -> list[int]:
        steps = self.normaliser(text) if self.normaliser else []
        return self.tokenizer.encode(self._defuse(steps[-1].text if steps else text), add_special_tokens=False).ids

    def _defuse(self, text: str) -> str:
        """Blank what the tokenizer would choke on or obey, character for character so that offsets hold."""
        return self._special.sub(lambda token: f" {token[0][1:]}", _SURROGATE.sub(" ", text))

    def _template(self, *texts: str) -> list[tuple[int | None, list[int], int]]:
        """The model's input layout as runs of (which text or None for special tokens, ids, type id)."""
        probe = self.tokenizer.encode(texts[0], texts[1] if texts[1:] else None)
        rows = zip(probe.special_tokens_mask, probe.type_ids, probe.ids, strict=True)
        which = iter(range(len(texts)))
        return [
            (None if special else next(which), [row[2] for row in run], type_id)
            for (special, type_id), run in groupby(rows, key=lambda row: row[:2])
        ]

    def _windows(self, ids: list[int], second: list[int] | None) -> list[Window]:
        template = self._single_template if second is None else self._pair_template
        overhead = len(second or ()) + sum(len(run) for which, run, _ in template if which is None)
        if second and 2 * len(second) > self.window:
            raise MutedError(f"The second text has {len(second)} tokens; shorten it to {self.window // 2} at most.")
        size = len(ids) if len(ids) + overhead <= self.longest else self.window - overhead
        if not size:
            return []
        windows = []
        # The last window is moved back to be full: a stub of a few words has too little context to be judged.
        for start in [*range(0, len(ids) - size, size - size // 4), len(ids) - size]:
            covers = slice(start, start + size)
            laid_out: list[int] = []
            type_ids: list[int] = []
            places = [slice(0, 0), slice(0, 0)]
            for which, run, type_id in template:
                if which is not None:
                    run = (second or []) if which else ids[covers]
                    places[which] = slice(len(laid_out), len(laid_out) + len(run))
                laid_out += run
                type_ids += [type_id] * len(run)
            windows.append(Window(laid_out, type_ids, places[0], covers, places[1]))
        return windows
