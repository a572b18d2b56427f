"""Readers for the English corpora with sentence labels."""

import json
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from muted.corpora.download import fetch
from muted.corpora.reading import (
    csv_rows,
    decode_markup,
    file_lines,
    file_rows,
    file_text,
    hate_if_clean,
    train_or_dev,
)
from muted.corpora.record import Record
from muted.errors import require

_IDENTITIES = ("LGBTQ", "black", "muslim", "other_religions", "white")

# This copy of DynaHate has bare carriage returns inside rows, and lost the high byte of its dashes and curly quotes.
_DYNAHATE_REPAIRS = dict(zip("\r\x13\x14\x18\x19\x1c\x1d", " –—‘’“”", strict=True))


def civil_adce() -> Iterator[Record]:
    # Each file alone ties the label to identity mentions, so they are only offered together.
    files = (json.loads(file_text(f"civil-adce/train_sample_{part}.json")) for part in ("majority", "minority"))
    for number, row in enumerate(row for file in files for row in file["examples"]):
        mentions_identity = bool(int(row["identity_any"]))
        yield _offensive_or_not(
            row["comment_text"], "civil-adce", train_or_dev(number), row["toxicity"], identity=mentions_identity
        )


def civil_identities() -> Iterator[Record]:
    labels: dict[str, bool] = {}
    identities = defaultdict(set)
    for identity in _IDENTITIES:
        for label in ("neutral", "toxic"):
            for text in file_lines(f"civil-identities/{identity}_{label}.txt"):
                labels[text] = labels.get(text, False) or label == "toxic"
                identities[text].add(identity)
    for number, (text, toxic) in enumerate(labels.items()):
        named = tuple(sorted(identities[text]))
        yield _offensive_or_not(text, "civil-identities", train_or_dev(number), toxic, identities=named)


def jigsaw_wiki() -> Iterator[Record]:
    for number, row in enumerate(csv_rows(file_text("jigsaw-wiki/test.csv"), columns=["text", "label"])):
        yield _offensive_or_not(row["text"], "jigsaw-wiki", train_or_dev(number), row["label"])


def wiki_context() -> Iterator[Record]:
    for row in file_rows("wiki-context/gn.csv"):
        yield _offensive_or_not(row["text"], "wiki-context", "test", row["label"])


def olid() -> Iterator[Record]:
    for split, file in (("train", "train"), ("dev", "val"), ("test", "test")):
        for text, label in zip(file_lines(f"olid/{file}_text.txt"), file_lines(f"olid/{file}_labels.txt"), strict=True):
            yield _offensive_or_not(text, "olid", split, label)


def davidson() -> Iterator[Record]:
    for number, row in enumerate(file_rows("davidson/labeled_data.csv")):
        label = ("hate", "offensive", "neither")[int(row["class"])]
        disputed = label == "offensive" and int(row["hate_speech"]) > 0
        hate = None if disputed else float(label == "hate")
        text = decode_markup(row["tweet"])
        yield Record(
            text, "davidson", train_or_dev(number), "en", float(label != "neither"), hate, meta={"label": label}
        )


def dynahate() -> Iterator[Record]:
    # The copy was split anew: its `split` column no longer holds.
    for split, file in (("train", "train_20000_rs1"), ("dev", "dev_500"), ("test", "test_2000")):
        for row in csv_rows(_repaired(f"dynahate/{file}.csv")):
            yield Record(decode_markup(row["text"]), "dynahate", split, "en", hate=float(row["label"]))


def dynahate_rest() -> Iterator[Record]:
    """What nine more samples of the copy's training data add to `dynahate`."""
    seen = {record.text for record in dynahate()}
    for sample in range(2, 11):
        for row in csv_rows(_repaired(f"dynahate-rest/train_20000_rs{sample}.csv")):
            if (text := decode_markup(row["text"])) not in seen:
                seen.add(text)
                yield Record(text, "dynahate-rest", "train", "en", hate=float(row["label"]))


def paradetox() -> Iterator[Record]:
    """A record for the rude sentence, which alone is lower-cased, and one for each rewrite, all in one split."""
    for number, row in enumerate(csv_rows(file_text("paradetox-en/paradetox.tsv"), delimiter="\t")):
        split = train_or_dev(number)
        rude = decode_markup(row.pop("toxic"))
        rewrites = tuple(decode_markup(text) for text in row.values() if text.strip())
        yield Record(rude, "paradetox-en", split, "en", 1.0, 0.0, meta={"rewrites": rewrites})
        for rewrite in rewrites:
            yield Record(rewrite, "paradetox-en", split, "en", 0.0, 0.0, meta={"rewrite_of": rude})


def sbic() -> Iterator[Record]:
    """One record a post. `hate` is the share of its annotations that call it offensive and aimed at a group."""
    require("train", "pyarrow")
    from pyarrow import parquet

    for split in ("train", "dev", "test"):
        votes = defaultdict(list)
        table = parquet.read_table(fetch(f"sbic/ocampo/sbic_{split}.parquet.gzip"), columns=["text", "label"])
        for row in table.to_pylist():
            votes[row["text"]].append(row["label"])
        for text, labels in votes.items():
            given = [label for label in labels if label is not None]
            yield Record(decode_markup(text), "sbic", split, "en", hate=fmean(given) if given else None)


def _repaired(dynahate_file: str) -> str:
    text = file_text(dynahate_file)
    for broken, meant in _DYNAHATE_REPAIRS.items():  # Far quicker than str.translate on text that is not ASCII.
        text = text.replace(broken, meant)
    return text


def _offensive_or_not(text: str, corpus: str, split: str, label: str | bool, **meta: object) -> Record:
    offensive = float(label)
    return Record(decode_markup(text), corpus, split, "en", offensive, hate_if_clean(offensive), meta=meta)
