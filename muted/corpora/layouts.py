"""Rows from the files that are not plain CSV, for the corpora that are declared as tables."""

import csv
import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from statistics import fmean

from muted.corpora.download import fetch
from muted.corpora.reading import csv_rows, file_lines, file_text, readable_text, sheet_rows
from muted.corpora.table import Row, comma_separated, tab_separated

# Stems, because the word list lacks most inflected forms.
_POLISH_SWEARING = re.compile("kurw|chuj|pierd[oa]l|jeb|pizd", re.IGNORECASE)
_ABUSE_GRADES = ("is_abuse.-1", "is_abuse.-2", "is_abuse.-3")
_CONVABUSE_COLUMNS = {
    "offensive": _ABUSE_GRADES,
    "severe": _ABUSE_GRADES[-1:],
    "hate": ("ableist", "homophobic", "racist", "sexist", "transphobic"),
    "sexual": ("sex_harassment",),
}


def cad(file: str) -> Iterator[Row]:
    for row in tab_separated(file):
        text = (row["text"] or "").replace("[linebreak]", "\n").strip()
        if row["labels"] and text not in ("[deleted]", "[removed]"):
            yield row | {"text": text}


def conda(file: str) -> Iterator[Row]:
    for row in comma_separated(file):
        if "#ERROR!" not in row["utterance"]:  # A spreadsheet took these for formulas.
            yield row | {"text": re.sub(r"\s*\[SEPA\]\s*", " ", row["utterance"])}


def convabuse(file: str) -> Iterator[Row]:
    for row in comma_separated(file):
        if raters := [f"Annotator{number}_" for number in range(1, 9) if row.get(f"Annotator{number}_is_abuse.1")]:
            shares = {
                label: fmean(any("1" in (row.get(rater + column) or "") for column in columns) for rater in raters)
                for label, columns in _CONVABUSE_COLUMNS.items()
            }
            yield {"text": row["user"], "labels": shares}


def jigsaw(file: str) -> Iterator[Row]:
    """Some of the samples were quoted twice, and some hold Kaggle's unscored rows, whose labels are -1."""
    for row in comma_separated(file):
        if row["toxic"] in ("0", "1", "0.0", "1.0") and row["identity_hate"]:
            yield row | {"text": _unquoted(row["comment_text"])}


def kmhas(file: str) -> Iterator[Row]:
    for line in file_lines(file)[1:]:
        text, _, classes = line.rpartition("\t")
        yield {"text": _unquoted(text), "classes": set(classes.strip().split(","))}


def mpold(file: str) -> Iterator[Row]:
    for _, _, text, majority, agreement, _, _, kind, *_ in sheet_rows(fetch(file))[1:]:
        if text:
            share = float(str(agreement)) / 100
            offensive = round(share if majority == "Offensive" else 1 - share, 2)
            text = _unquoted(str(text)).replace("@User.IDX", "@USER")
            yield {"text": text, "offensive": offensive, "kind": str(kind).strip()}


def poleval(file: str) -> Iterator[Row]:
    """Its "non-harmful" tweets may swear, so those that do have no label. The test file stays as published."""
    for text, tag in zip(file_lines(file), file_lines(file.replace("_text", "_tags")), strict=True):
        text = text.replace("\\n", "\n").replace('\\"', '"').replace("@anonymized_account", "@USER")
        harmful = int(tag) > 0
        doubtful = not harmful and "/training_" in file and _POLISH_SWEARING.search(text)
        yield {"text": text, "harmful": None if doubtful else harmful}


def vk_comments(file: str) -> Iterator[Row]:
    for row in tab_separated(file):
        yield row | {"text": re.sub(r"\[(id|club)\d+\|[^\]]*\]", "@USER", row["comments"] or "")}


def russe(file: str) -> Iterator[Row]:
    """Each rude sentence, and its first polite rewrite."""
    for row in tab_separated(file):
        yield {"text": row["toxic_comment"], "rude": True}
        yield {"text": row.get("neutral_comment1"), "rude": False}


def toxicr(file: str) -> Iterator[Row]:
    for text, toxic, *_ in sheet_rows(fetch(file))[1:]:
        if isinstance(text, str) and toxic in (0, 1):
            yield {"text": text.replace("_x000D_", ""), "toxic": toxic}


def turkish(file: str) -> Iterator[Row]:
    for split, member in (("test", "test.csv"), ("dev", "valid.csv"), ("train", "train.csv")):
        for row in csv_rows(file_text(file, member)):
            yield row | {"split": split}


def uli(file: str) -> Iterator[Row]:
    """Its first question asks about gendered abuse, and its third whether the post is explicit or aggressive.

    Neither gives `hate`: an aggressive post that is not gendered may be hate of a religion or caste.
    """
    explicit = _uli_shares(file.replace("_l1", "_l3"))
    for text, gendered in _uli_shares(file).items():
        if text in explicit:
            yield {"text": text.replace("<handle replaced>", "@USER "), "share": max(gendered, explicit[text])}


def xhate(file: str) -> Iterator[Row]:
    language = PurePosixPath(file).name.split("-")[1].lower()
    for row in csv_rows(readable_text(file), delimiter="\t", columns=["text", "label"])[1:]:
        yield {"text": row["text"], "label": (row["label"] or "").strip(), "lang": language}


def open2ch(file: str) -> Iterator[Row]:
    """Each distinct post once. The model's labels refer to places in this order."""
    lines = (line for part in ("dev", "test") for line in file_text(file, f"ranking/{part}.tsv").split("\n"))
    posts = (re.sub(" ?__BR__ ?", "\n", post).strip() for line in lines for post in line.split("\t")[1:])
    return ({"text": post} for post in dict.fromkeys(posts) if post)


def czech_comments(file: str) -> list[Row]:
    return csv_rows(readable_text(file), delimiter=";" if file.endswith("CT-coded.csv") else ",")


def potts(file: str) -> Iterator[Row]:
    """Its tweets are tokenised, so the space before punctuation is closed up."""
    for tweet in re.findall(r"(?s)<tweet [^>]*>(.*?)</tweet>", readable_text(file)):
        yield {"text": re.sub(r" ([.,!?]+)(?= |$)", r"\1", " ".join(html.unescape(tweet).split()))}


def tweet_lines(file: str) -> Iterator[Row]:
    """Lines of one or two words are pieces of a tweet that held a line break."""
    return ({"text": line} for line in _lines(file) if len(line.split()) > 2)


def goemotions(file: str) -> list[Row]:
    return csv_rows(readable_text(file), delimiter="\t", columns=["text", "emotions", "id"])


def indonesian_tweets(file: str) -> Iterator[Row]:
    return ({"text": line.split("\t", 1)[-1]} for line in _lines(file)[1:])


def treebank(file: str) -> Iterator[Row]:
    return ({"text": line.removeprefix("# text = ")} for line in _lines(file) if line.startswith("# text = "))


def question_pairs(file: str) -> Iterator[Row]:
    for row in csv_rows(readable_text(file), columns=["doctor", "asked", "rewritten", "similar"]):
        yield from ({"text": row["asked"]}, {"text": row["rewritten"]})


def dutch_tweets(file: str) -> Iterator[Row]:
    for line in _lines(file)[1:]:
        if len(cells := line.split("\t", 3)) == 4:
            yield {"text": re.sub(r"^.*?\(@\w+\): ", "", cells[3], count=1)}


def senti4sd(file: str) -> Iterator[Row]:
    for line in _lines(file):
        text = line.split(";", 2)[-1]
        yield {"text": next(csv.reader([text], delimiter=";"))[0] if text.startswith('"') else text}


def ukrainian_tweets(file: str) -> Iterator[Row]:
    """The files are not valid JSON as a whole, but most of their lines are."""
    for line in _lines(file):
        with suppress(ValueError):
            if isinstance(row := json.loads(line.strip().rstrip(","), strict=False), dict):
                yield {"text": row.get("msg")}


def _lines(file: str) -> list[str]:
    return [line.rstrip("\r") for line in readable_text(file).split("\n") if line.strip()]


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def _uli_shares(file: str) -> dict[str, float]:
    shares = {}
    for row in comma_separated(file):
        answers = (answer for column, answer in row.items() if column and column.startswith("hi_a"))
        if votes := [float(answer) for answer in answers if answer in ("0", "1", "0.0", "1.0")]:
            shares[row["text"]] = fmean(votes)
    return shares
