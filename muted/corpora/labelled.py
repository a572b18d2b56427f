"""The labelled corpora that are declared as tables, and how their classes become Muted's labels."""

import re
from collections.abc import Callable
from operator import itemgetter

from muted.corpora import layouts
from muted.corpora.reading import hindi_by_script, jigsaw_labels, jigsaw_split
from muted.corpora.table import ANY_SPLIT, DEV, TEST, TRAIN, TRAIN_OR_DEV, Labels, Row, Table, tab_separated

_TRUTH = {"0": False, "1": True, "False": False, "True": True}


def _offensive(column: str) -> Callable[[Row], Labels | None]:
    return lambda row: {"offensive": _TRUTH[row[column]]} if row[column] in _TRUTH else None


def _cad(row: Row) -> Labels:
    """A neutral post may still be profane."""
    classes = row["labels"]
    insult = "Person" in classes or "Affiliation" in classes
    return {"offensive": "Abuse" in classes or None, "hate": "Identity" in classes, "insult": insult}


def _edos(row: Row) -> Labels:
    sexist = row["label_sexist"] == "sexist"
    return {"hate": sexist, "threat": row["label_category"].startswith("1.") if sexist else None}


def _conda(row: Row) -> Labels:
    """Implicit toxicity is mostly gloating, so it is borderline, as is a rude word in a line with another intent."""
    borderline = row["intentClass"] == "I" or "(T)" in row["slotTokens"]
    return {"offensive": 1 if row["intentClass"] == "E" else borderline / 2}


def _cold(row: Row) -> Labels:
    """Only the test file says whom a post attacks."""
    kind = row.get("fine-grained-label")
    return {"offensive": row["label"], "hate": None if kind is None else kind == "2"}


def _kmhas(row: Row) -> Labels:
    """Classes 0 and 4 to 7 are origin, age, gender, race and religion, 3 is profanity and 8 is clean."""
    classes = row["classes"]
    clean = classes == {"8"}
    profanity = "3" in classes if clean or "3" in classes else None
    return {"offensive": not clean, "hate": not classes.isdisjoint("04567"), "profanity": profanity}


def _beep(row: Row) -> Labels:
    """Its "hate" includes severe personal insults, so only a biased one counts."""
    hate = False if "none" in (row["bias"], row["hate"]) else row["hate"] == "hate" or None
    return {"offensive": row["hate"] != "none", "hate": hate}


def _mpold(row: Row) -> Labels:
    vulgar = row["kind"] == "V"
    profanity = vulgar if vulgar or row["offensive"] < 0.5 else None
    return {"offensive": row["offensive"], "hate": row["kind"] == "HS", "profanity": profanity}


# fmt: off
TABLES = (
    Table("jigsaw-attrs", "en", "Jigsaw 2018 with all six labels (Wulczyn et al. 2017), copies", "CC0, text CC BY-SA",
          {"*.csv": ANY_SPLIT}, labels=jigsaw_labels, rows=layouts.jigsaw,
          split_of=lambda row: jigsaw_split(row["text"])),
    Table("mhs", "en", "Measuring Hate Speech (Kennedy et al. 2020), partial copy", "CC BY 4.0 by report",
          {"test_2000.csv": TEST, "dev_500.csv": DEV, "train_20692.csv": TRAIN},
          labels=lambda row: {"hate": row["label"]}),
    Table("cad", "en", "Contextual Abuse Dataset (Vidgen et al. 2021), copy", "CC BY 4.0 by report",
          {"*_test.tsv": TEST, "*_dev.tsv": DEV, "*_train.tsv": TRAIN}, labels=_cad, rows=layouts.cad),
    Table("edos", "en", "EDOS, SemEval-2023 Task 10 (Kirk et al. 2023)", "CC0",
          {"*.csv": ANY_SPLIT}, labels=_edos, split_of=itemgetter("split")),
    Table("conda", "en", "CONDA game chat (Weld et al. 2021)", "none stated",
          {"*_valid.csv": DEV, "*_train.csv": TRAIN}, labels=_conda, rows=layouts.conda),
    Table("convabuse", "en", "ConvAbuse (Cercas Curry et al. 2021)", "CC BY 4.0",
          {"*test.csv": TEST, "*valid.csv": DEV, "*train.csv": TRAIN}, labels=itemgetter("labels"),
          rows=layouts.convabuse),
    Table("toxicr", "en", "ToxiCR code reviews (Sarker et al. 2023)", "GPL-3.0",
          {"*.xlsx": ANY_SPLIT}, labels=lambda row: {"offensive": row["toxic"]}, rows=layouts.toxicr),
    Table("jigsaw-ml-valid", "es it tr", "Jigsaw Multilingual 2020, validation file, copy", "CC0, text CC BY-SA",
          {"validation.csv": ANY_SPLIT}, "comment_text", _offensive("toxic"), language_of=itemgetter("lang")),
    # No test split: the English originals of its rows are training data.
    Table("jigsaw-mt", "en es fr it pt ru tr", "Jigsaw 2018, machine-translated (Gorodetskii 2020), copy",
          "CC0, text CC BY-SA",
          {"*.csv": TRAIN_OR_DEV}, "comment", _offensive("toxic"), language_of=itemgetter("lang")),
    Table("poleval-cbd", "pl", "PolEval 2019 Task 6 (Ptaszynski et al. 2019), copy", "BSD-3-Clause",
          {"test_*_text.txt": TEST, "training_*_text.txt": TRAIN_OR_DEV},
          labels=lambda row: {"offensive": row["harmful"]}, rows=layouts.poleval),
    Table("russe-detox", "ru", "RUSSE-2022 Detoxification (Dementieva et al. 2022)", "none stated",
          {"test.tsv": TEST, "dev.tsv": DEV, "train.tsv": TRAIN},
          labels=lambda row: {"offensive": row["rude"]}, rows=layouts.russe),
    Table("ru-distorted", "ru", "Russian distorted toxicity (Gorbunova 2022)", "none stated",
          {"*.tsv": ANY_SPLIT}, labels=_offensive("toxicity"), rows=layouts.vk_comments),
    Table("ru-uk-youtube", "ru uk", "Russian and Ukrainian YouTube comments (Andrusyak et al. 2018)", "none stated",
          {"labled.csv": ANY_SPLIT}, labels=_offensive("abusive"),
          language_of=lambda row: "uk" if re.search("[іїєґ]", row["text"]) else "ru"),
    Table("tr-offensive", "tr", "Turkish offensive language (Tanyel et al. 2022), with OffensEval-TR (Çöltekin 2020)",
          "MIT; CC BY 2.0 on the data card",
          {"*.zip": ANY_SPLIT}, labels=_offensive("label"), rows=layouts.turkish, split_of=itemgetter("split")),
    Table("cold", "zh", "COLD (Deng et al. 2022)", "Apache-2.0",
          {"test.csv": TEST, "dev.csv": DEV, "train.csv": TRAIN}, "TEXT", _cold),
    # Its training file could not be had, so its test file stands in.
    Table("kmhas", "ko", "K-MHaS (Lee et al. 2022)", "none stated",
          {"*_valid.txt": DEV + TEST, "*_test.txt": TRAIN}, labels=_kmhas, rows=layouts.kmhas),
    # Its test file has no labels, so its dev file stands in.
    Table("beep", "ko", "BEEP! (Moon et al. 2020)", "CC BY-SA 4.0",
          {"dev.tsv": TEST, "train.tsv": TRAIN_OR_DEV}, "comments", _beep, tab_separated),
    Table("apeach", "ko", "APEACH (Yang et al. 2022)", "CC BY-SA 4.0",
          {"test.csv": TEST}, labels=lambda row: {"offensive": row["class"] == "Spoiled"}),
    Table("lhsab", "ar", "L-HSAB (Mulki et al. 2019)", "none stated",
          {"L-HSAB": ANY_SPLIT}, "Tweet",
          lambda row: {"offensive": row["Class"].strip() != "normal", "hate": row["Class"].strip() == "hate"},
          tab_separated),
    Table("mpold", "ar", "MPOLD (Chowdhury et al. 2020)", "Apache-2.0",
          {"*.xlsx": ANY_SPLIT}, labels=_mpold, rows=layouts.mpold),
    Table("omcd", "ar", "OMCD (Essefar et al. 2023)", "none stated",
          {"test.csv": TEST, "train.csv": TRAIN_OR_DEV}, "comment", _offensive("off")),
    Table("thar", "hi hi-Latn", "THAR (Sharma et al. 2024)", "CC BY 4.0 on the data card",
          {"*.csv": ANY_SPLIT}, "Comment", lambda row: {"hate": row["SubTask1"] == "AntiReligion"},
          language_of=lambda row: hindi_by_script(row["Comment"])),
    Table("uli-hi", "hi hi-Latn", "Uli, Hindi part (Arora et al. 2023)", "CC BY 4.0",
          {"test_hi_l1.csv": TEST, "train_hi_l1.csv": TRAIN_OR_DEV}, labels=lambda row: {"offensive": row["share"]},
          rows=layouts.uli, language_of=lambda row: hindi_by_script(row["text"])),
    Table("xhate999", "de ru tr", "XHate-999, Wikipedia part (Glavaš et al. 2020)", "none stated",
          {"*.txt": TEST}, labels=_offensive("label"), rows=layouts.xhate, language_of=itemgetter("lang")),
)
# fmt: on
