"""Readers for unlabelled parallel text: `text` is the other language and `translation` the English."""

from collections.abc import Iterator

from muted.corpora.reading import file_lines
from muted.corpora.record import Record

_THREE_LETTER_CODES = {"de": "deu", "es": "spa", "fr": "fra", "pt": "por", "ja": "jpn"}

# fmt: off
# The language of each file. A colon leads to a member of an archive.
_TATOEBA = {
    "tatoeba-anki": {
        "deu-eng.zip:deu.txt": "de", "spa-eng.zip:spa-eng/spa.txt": "es", "fra-eng.zip:fra.txt": "fr", "jpn.txt": "ja",
    },
    "tatoeba-asia": {
        "ara.txt": "ar", "hin.txt": "hi", "ind.txt": "id", "kor.txt": "ko", "vie.txt": "vi", "cmn.txt": "zh",
    },
    "tatoeba-nl": {"nld-eng.zip:nld.txt": "nl"},
    "tatoeba-pl": {"pol.txt": "pl"},
    "tatoeba-sv": {"swe.txt": "sv"},
}
_NTREX = {
    "ntrex": {"deu": "de", "spa": "es", "fra": "fr", "por": "pt", "jpn": "ja", "por-BR": "pt"},
    "ntrex-asia": {"arb": "ar", "hin": "hi", "ind": "id", "kor": "ko", "vie": "vi", "zho-CN": "zh", "zho-TW": "zh"},
    "ntrex-more": {
        "ces": "cs", "ita": "it", "nld": "nl", "pol": "pl", "rus": "ru", "swe": "sv", "tur": "tr", "ukr": "uk",
    },
}
# fmt: on


def tatoeba(corpus: str) -> Iterator[Record]:
    """Sorted by length within each language, so sample it at random."""
    for file, language in _TATOEBA[corpus].items():
        for line in file_lines(*f"{corpus}/{file}".split(":")):
            english, *others = line.split("\t")
            if others:
                yield Record(others[0], corpus, "train", language, translation=english)


def tatoeba_laser() -> Iterator[Record]:
    for language, code in _THREE_LETTER_CODES.items():
        stem = f"tatoeba-laser/tatoeba.{code}-eng"
        for text, english in zip(file_lines(f"{stem}.{code}"), file_lines(f"{stem}.eng"), strict=True):
            yield Record(text, "tatoeba-laser", "dev", language, translation=english)


def ntrex(corpus: str) -> Iterator[Record]:
    originals = file_lines("ntrex/newstest2019-src.eng.txt")
    for code, language in _NTREX[corpus].items():
        for text, english in zip(file_lines(f"{corpus}/newstest2019-ref.{code}.txt"), originals, strict=True):
            yield Record(text, corpus, "train", language, translation=english)
