"""Readers for the HateCheck functional suites, which are test data only."""

from collections.abc import Iterator

from muted.corpora.reading import file_rows
from muted.corpora.record import Record

_MHC = {
    "mhc": {"de": "german", "es": "spanish", "fr": "french", "pt": "portuguese"},
    "mhc-it-nl-pl": {"it": "italian", "nl": "dutch", "pl": "polish"},
    "mhc-ar-hi-zh": {"ar": "arabic", "hi-Latn": "hindi", "zh": "mandarin"},
}


def hatecheck() -> Iterator[Record]:
    return _cases("hatecheck", "test_suite_cases.csv", "en")


def mhc(corpus: str) -> Iterator[Record]:
    for language, name in _MHC[corpus].items():
        yield from _cases(corpus, f"hatecheck_cases_final_{name}.csv", language)


def _cases(corpus: str, file: str, language: str) -> Iterator[Record]:
    # Profanity and abuse of individuals count as non-hateful here, so a case says nothing about "offensive".
    for row in file_rows(f"{corpus}/{file}"):
        meta = {"functionality": row["functionality"], "identity": row["target_ident"] or None}
        hate = float(row["label_gold"] == "hateful")
        yield Record(row["test_case"].strip(), corpus, "test", language, hate=hate, meta=meta)
