"""Readers for the corpora with sentence labels in German, Spanish, French, Portuguese and Japanese."""

import json
import re
from collections.abc import Iterator
from typing import Any

from muted.corpora.reading import (
    csv_rows,
    decode_markup,
    file_lines,
    file_rows,
    file_text,
    hate_if_clean,
    jigsaw_labels,
    jigsaw_split,
    readable_text,
    train_dev_or_test,
    train_or_dev,
)
from muted.corpora.record import Record
from muted.corpora.span_corpora import german_tbo_rows
from muted.corpora.word_lists import listed_words

_UNICODE_ESCAPES = re.compile(r"(?:\\u[0-9a-f]{4})+")
# GermEval and OffendES give one class a post: an insult may swear too, but mere profanity insults no one.
_INSULT: dict[str, Any] = {"insult": 1.0}
_PROFANITY: dict[str, Any] = {"insult": 0.0, "profanity": 1.0}
_KINDS = {"INSULT": _INSULT, "OFP": _INSULT, "PROFANITY": _PROFANITY, "NOE": _PROFANITY}


def germeval2018() -> Iterator[Record]:
    """Without the German TBO tweets, which are test data although they lie in the training file."""
    german_tbo = german_tbo_rows()
    for file in ("training", "test"):
        for number, line in enumerate(file_lines(f"germeval2018/germeval2018.{file}.txt")):
            if file == "training" and number in german_tbo:
                continue
            text, _, label = line.split("\t")
            split = "test" if file == "test" else train_or_dev(number)
            hate = None if label == "ABUSE" else 0.0
            offensive = float(label != "OTHER")
            yield Record(
                decode_markup(text),
                "germeval2018",
                split,
                "de",
                offensive,
                hate,
                meta={"label": label},
                **_KINDS.get(label, {}),
            )


def gahd() -> Iterator[Record]:
    for row in file_rows("gahd/gahd.csv"):
        yield Record(decode_markup(row["text"]), "gahd", row["split"], "de", hate=float(row["label"]))


def ross2016() -> Iterator[Record]:
    for number, row in enumerate(file_rows("ross2016/german hatespeech refugees.csv")):
        hate = sum(row[f"HatespeechOrNot (Expert {rater})"] == "YES" for rater in (1, 2)) / 2
        yield Record(decode_markup(row["Tweet"]), "ross2016", train_or_dev(number), "de", hate=hate)


def mlma() -> Iterator[Record]:
    for language, file in (("fr", "fr_dataset"), ("en", "en_dataset_with_stop_words")):
        rows = csv_rows(file_text("mlma/hate_speech_mlma.zip", f"hate_speech_mlma/{file}.csv"))
        for number, row in enumerate(rows):
            text = decode_markup(_UNICODE_ESCAPES.sub(_unescape, row["tweet"]))
            offensive = _mlma_offensive(row, language)
            hateful = offensive and "hateful" in row["sentiment"] and row["group"] != "individual"
            hate = 1.0 if hateful else hate_if_clean(offensive)
            yield Record(
                text, "mlma", train_or_dev(number), language, offensive, hate, meta={"label": row["sentiment"]}
            )


def ftr() -> Iterator[Record]:
    for number, row in enumerate(csv_rows(readable_text("ftr/FTR_new_labels.csv"))):
        yield Record(decode_markup(row["tweet"]), "ftr", train_or_dev(number), "fr", hate=float(row["label"]))


def toxifrench() -> Iterator[Record]:
    for row in file_rows("toxifrench/ToxiFrenchBalanced.csv"):
        offensive = float(row["label"])
        yield Record(decode_markup(row["content"]), "toxifrench", "test", "fr", offensive, hate_if_clean(offensive))


def toxifrench_jigsaw() -> Iterator[Record]:
    """A translation follows its English original's split, and those of Jigsaw's test comments are left out."""
    for row in file_rows("toxifrench/subset_jigsaw.csv"):
        if (split := jigsaw_split(row["original_text"])) != "test":
            text, original = decode_markup(row["content"]), decode_markup(row["original_text"])
            yield Record(text, "toxifrench-jigsaw", split, "fr", translation=original, **jigsaw_labels(row))


def offendes() -> Iterator[Record]:
    """The published dev file has 100 rows, too few to tune on, so dev comes from the training file."""
    for file in ("training", "test"):
        for number, line in enumerate(file_lines(f"offendes/{file}_set.tsv")[1:]):
            _, *comment, _, _, _, label = line.split("\t")  # One comment holds a tab.
            split = "test" if file == "test" else train_or_dev(number)
            hate = None if label == "OFG" else 0.0
            text = decode_markup(" ".join(comment))
            yield Record(
                text,
                "offendes",
                split,
                "es",
                float(label != "NO"),
                hate,
                meta={"label": label},
                **_KINDS.get(label, {}),
            )


def told_br() -> Iterator[Record]:
    for number, row in enumerate(file_rows("told-br/ToLD-BR.csv")):
        text = decode_markup(row.pop("text"))
        votes = {kind: int(float(count)) for kind, count in row.items()}
        identity_votes = max(votes[kind] for kind in ("homophobia", "racism", "misogyny", "xenophobia"))
        hate = None if identity_votes == 1 else float(identity_votes > 1)
        offensive = float(any(votes.values()))
        # A rater picks few categories, so the lack of a vote is weak evidence.
        insult = {0: 0.1, 1: None}.get(votes["insult"], 1.0) if offensive else None
        kinds: dict[str, Any] = {"insult": insult, "profanity": 1.0 if votes["obscene"] > 1 else None}
        yield Record(text, "told-br", train_dev_or_test(number), "pt", offensive, hate, meta={"votes": votes}, **kinds)


def ja_toxic() -> Iterator[Record]:
    for row in file_rows("ja-toxic/subset.csv"):
        share = (int(row["Toxic"]) + int(row["Very Toxic"])) / int(row["annotation_num"])
        offensive = float(share > 0.5)  # A tie is no majority.
        text = decode_markup(row["text"])
        yield Record(text, "ja-toxic", "test", "ja", offensive, hate_if_clean(offensive), meta={"toxic_share": share})


def _mlma_offensive(row: dict[str, str], language: str) -> float | None:
    """MLMA's "normal" tweets can hold slurs, so that tag counts as clean only where nothing speaks against it.

    It never does in English, nor for French tweets about disability: those hold slurs too often.
    """
    tags = set(row["sentiment"].split("_"))
    if "normal" not in tags:
        return None if tags == {"fearful"} else 1.0
    doubtful = len(tags) > 1 or language == "en" or row["target"] == "disability"
    return None if doubtful or listed_words(row["tweet"], language) else 0.0


def _unescape(escapes: re.Match[str]) -> str:
    # A tweet cut off in the middle of an emoji leaves a lone surrogate, which tokenizers refuse.
    return json.loads(f'"{escapes[0]}"').encode(errors="ignore").decode()
