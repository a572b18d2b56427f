"""Public posts, and the clean public text that surrounds them or stands alone. Dev and test share no document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import distributions
from itertools import islice
from pydoc_data.topics import topics
from zlib import crc32

from eval.measuring import spread
from muted.corpora import Record, load

DOCUMENT_WORDS = 2000
_POSTS = {
    "test": ("hatecheck", "olid", "tsd", "germeval2018"),
    "dev": ("dynahate", "olid", "tsd", "germeval2018"),
}
_POSTS_A_CORPUS = 150
_COMMENTS, _THREADS = {"test": "wiki-context", "dev": "jigsaw-wiki"}, 20
_FIRST_WORDS = re.compile(rf"\s*+(?:\S++\s*+){{{DOCUMENT_WORDS}}}")


def posts(split: str, limit: int | None) -> dict[str, list[Record]]:
    found = {
        name: [each for each in load(name, split) if (each.offensive or each.hate or 0) >= 0.5]
        for name in _POSTS[split]
    }
    return {name: spread(records, limit or _POSTS_A_CORPUS) for name, records in found.items()}


def news(split: str, languages: Sequence[str] = ("en", "de")) -> dict[str, list[list[str]]]:
    """By language, documents of consecutive NTREX sentences."""
    sentences = defaultdict(list)
    for record in load("ntrex", "train"):
        sentences[record.language].append(record.text)
        if record.language == "de":
            sentences["en"].append(record.translation or "")
    documents: list[list[int]] = [[]]
    words = 0
    for row, sentence in enumerate(sentences["en"]):
        documents[-1].append(row)
        if (words := words + len(sentence.split())) >= DOCUMENT_WORDS:
            documents.append([])
            words = 0
    own = documents[:-1][split == "test" :: 2]
    return {code: [[sentences[code][row] for row in rows] for rows in own] for code in languages}


def documents(split: str, limit: int | None) -> dict[str, list[str]]:
    reference = "\n\n".join(dict.fromkeys(topics.values()))
    kinds = {
        "News": [" ".join(document) for own in news(split).values() for document in own],
        "Python reference": list(_cut(reference))[split == "test" :: 2],
        "READMEs and licences": [text for text in _package_texts() if crc32(text.encode()) % 2 == (split == "test")],
    }
    return {kind: texts[:limit] for kind, texts in kinds.items()}


def further_documents(split: str, limit: int | None) -> dict[str, list[str]]:
    """Kinds that the sweep of `long_text` leaves out."""
    comments = (post.text for post in load(_COMMENTS[split], split) if post.offensive == 0)
    kinds = {
        "News in es, fr, ja": [" ".join(each) for own in news(split, ("es", "fr", "ja")).values() for each in own],
        "Threads of clean comments": list(islice(_cut("\n\n".join(comments)), _THREADS)),
    }
    return {kind: texts[:limit] for kind, texts in kinds.items()}


def _cut(text: str) -> Iterator[str]:
    start = 0
    while document := _FIRST_WORDS.match(text, start):
        yield document[0]
        start = document.end()


def _package_texts() -> list[str]:
    """The beginnings of those installed packages' descriptions and licences that are long enough."""
    texts = []
    for package in distributions():
        texts.append((package.read_text("METADATA") or "").partition("\n\n")[2])
        licences = (file for file in package.files or () if "-info" in file.parts[0] and "LICEN" in file.name.upper())
        texts += [file.read_binary().decode(errors="replace") for file in licences]
    return sorted({first for text in texts if (first := next(_cut(text), None))})
