"""Which column holds the text. Only names decide: a guess from the values could report the wrong column as clean."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from muted.errors import MutedError

_TEXT_WORDS = frozenset(
    """text comment post tweet message msg body content review sentence utterance feedback caption selftext
    kommentar kommentare kommentartext nachricht beitrag inhalt texto comentario mensaje contenido texte commentaire
    contenu mensagem conteudo テキスト コメント 本文 投稿 メッセージ 内容""".split()  # noqa: SIM905 (a list of 36 lines reads worse)
)
_QUALIFIERS = frozenset(["full", "raw", "original", "plain", "user", "customer", "chat", "reply", "input", "the"])
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_A-Za-z]+")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_NAME = 60
_LISTED = 30


class ColumnError(MutedError):
    """The user has to choose one of `columns`."""

    def __init__(self, problem: str, columns: Sequence[str] = (), advice: str = "") -> None:
        self.columns = list(columns)
        listed = ", ".join(map(quoted, self.columns[:_LISTED])) + ", ..." * (len(self.columns) > _LISTED)
        super().__init__(f"{problem} Its columns are: {listed}. {advice}" if columns else problem)


def quoted(name: str) -> str:
    return repr(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "...")


def comparable(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name.replace("\ufeff", "")).casefold().split())


def names_text(name: str, wanted: str | None = None) -> bool:
    """Whether `name` is the `wanted` one or, with none wanted, one like "Comment", "tweet_text" or "fullText"."""
    if wanted is not None:
        return comparable(name) == comparable(wanted)
    if len(name.strip()) > _LONGEST_NAME:
        return False
    unaccented = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", name)))
    words = {word.lower() for word in _WORD.findall(unaccented)} - _QUALIFIERS
    return bool(words) and all(word in _TEXT_WORDS or word.removesuffix("s") in _TEXT_WORDS for word in words)


def text_column(file: str, columns: Sequence[str], sample: Sequence[Mapping[str, Any]], wanted: str | None) -> str:
    if wanted in columns:
        return str(wanted)
    if wanted is None and len(columns) == 1:
        return columns[0]
    # The second of two columns headed "text" is called "text_2", and is as likely to be the one.
    named = [name for name in columns if names_text(name, wanted)]
    named += [name for name in columns if name.removesuffix("_2") in named and name not in named]
    if wanted is None:
        # In an export of posts, "comments" is a count and "tweet" may be an id. A post may well be "42", though.
        worded = [name for name in named if not _holds_no_words([row.get(name) for row in sample])]
        named = worded or [name for name in named if comparable(name) == "text" or len(sample) < 3]
    if len(named) == 1:
        return named[0]
    problem = f"{file} has no column {quoted(wanted)}." if wanted and not named else None
    raise ColumnError(
        problem or f"It is not evident which column of {file} holds the text.", columns, "Name one with --column."
    )


def _holds_no_words(values: list[Any]) -> bool:
    filled = [value for value in values if value is not None and value != ""]
    return bool(filled) and not any(isinstance(value, str | bytes) and not is_number(value) for value in filled)


def is_number(cell: str | bytes) -> bool:
    return isinstance(cell, str) and _NUMBER.fullmatch(cell) is not None


# With the marks that spreadsheets put between thousands and before decimals, in any locale.
_NUMBER = re.compile(r"\s*[-+]?[.,]?[0-9]++(?:[.,' \xa0\u202f][0-9]++)*+\.?(?:[eE][-+]?[0-9]++)?\s?%?\s*")


def free_name(name: str, taken: Container[str]) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def distinct_names(headings: Iterable[str]) -> list[str]:
    """A key for each column: its heading, "column_3" if it has none, "id_2" if it is the second "id"."""
    headings = list(headings)
    taken, names, uses = set(headings), [], dict.fromkeys(headings, 0)
    for position, heading in enumerate(headings, 1):
        uses[heading] += 1
        if not heading.strip():
            heading = free_name(f"column_{position}", taken)
        elif uses[heading] > 1:
            heading = free_name(f"{heading}_{uses[heading]}", taken)
        taken.add(heading)
        names.append(heading)
    return names
