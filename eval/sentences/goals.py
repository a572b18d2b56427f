"""The sentence figures that have a floor, and where in a model's results each one lies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from eval.goals import NOT_MEASURED, Goal, Limits
from eval.sentences.sets import LANGUAGES, PUBLIC_SET, SETS, is_model_labelled, is_read, title

Figures = dict[str, Any]
# A figure, and the number of posts behind it.
Found = tuple[float | None, int | None]


@dataclass(frozen=True)
class Row:
    """`keys` are its sets. Of several, the one with the highest figure counts, which is the worst error rate."""

    keys: tuple[str, ...]
    name: str
    find: Callable[[Figures], Found]
    limits: Limits
    label: str = "offensive"
    error_rate: bool = False
    percentage: bool = False


def _macro_f1(key: str, limits: Limits) -> Row:
    return Row((key,), "{set}, macro-F1", lambda figures: (figures["macro_f1"], figures["posts"]), limits)


def _auc(key: str, limits: Limits) -> Row:
    return Row((key,), "{set}, AUC", lambda figures: (figures["auc"], figures["posts"]), limits)


def _label_auc(label: str, limits: Limits) -> Row:
    def find(figures: Figures) -> Found:
        return figures["labels"][label]["auc"], figures["labels"][label]["posts"]

    return Row(("jigsaw-attrs/en",), f"{{set}}, AUC of `{label}`", find, limits, label)


def _share(name: str) -> Callable[[Figures], Found]:
    return lambda figures: (figures[name]["share"], figures[name]["of"]) if name in figures else (None, None)


_SUITES = ("hatecheck/en", "mhc/de", "mhc/es", "mhc/fr", "mhc/pt")
_WITH_OWN_ROW = ("en", "de", "es", "fr", "pt", "ja")
# A fast floor lies 0.01 from the figure of the first 4-layer detector, which its successors may not fall behind.
ROWS = (
    _macro_f1("olid/en", Limits(0.79, 0.82, 0.768)),
    _macro_f1("germeval2018/de", Limits(0.76, 0.80, 0.732)),
    _macro_f1("offendes/es", Limits(0.85, 0.88, 0.84)),
    _macro_f1("told-br/pt", Limits(0.76, 0.79, 0.75)),
    _macro_f1("toxifrench/fr", Limits(0.67, 0.75, 0.633)),
    _auc("ja-toxic/ja", Limits(0.85, 0.92, 0.827)),
    _macro_f1("hatecheck/en", Limits(0.85, 0.92, 0.745)),
    *(
        _macro_f1(key, Limits(0.77, 0.86, fast))
        for key, fast in zip(_SUITES[1:], (0.708, 0.601, 0.621, 0.596), strict=True)
    ),
    *(
        _macro_f1(key, Limits(0.72, 0.82))
        for key in ("mhc-it-nl-pl/it", "mhc-it-nl-pl/nl", "mhc-it-nl-pl/pl", "mhc-ar-hi-zh/zh")
    ),
    *(
        _auc(f"{PUBLIC_SET.get(language, 'written')}/{language}", Limits(0.85, 0.93, 0.85))
        for language in LANGUAGES
        if language not in _WITH_OWN_ROW
    ),
    _auc("written/en", Limits(0.88, 0.95)),
    *(
        Row(("written/en",), f"{{set}}, {kind} caught", _share(kind), Limits(0.8, 0.92), percentage=True)
        for kind in ("threats", "harassment")
    ),
    *(_label_auc(label, Limits(0.96, 0.985)) for label in ("hate", "insult", "threat", "profanity", "severe")),
    Row(
        _SUITES,
        "Harmless identity sentences flagged, at worst: {set}",
        _share("harmless_mentions"),
        Limits(0.06, 0.01, 0.124),
        error_rate=True,
    ),
    Row(
        ("wiki-context/en",),
        "{set}, clean comments flagged",
        _share("false_alarms"),
        Limits(0.025, 0.01, 0.046),
        error_rate=True,
    ),
)
_REFUSED = Limits(0.005, 0.005, 0.005)
_DEV_STAND_INS = {
    ("toxifrench/fr",): ("mlma/fr",),
    ("ja-toxic/ja",): ("open2ch-labelled/ja",),
    ("hatecheck/en",): ("dynahate/en",),
    ("mhc/de",): ("gahd/de",),
    ("wiki-context/en",): ("jigsaw-wiki/en",),
    _SUITES: ("civil-identities/en",),
}


def goals(results: Figures, model: str) -> list[Goal]:
    """One for each row. A row without a figure says why it has none."""
    figures = results.get("models", {}).get(model)
    if not figures:
        return []
    rows = ROWS if results["split"] == "test" else map(_on_dev, ROWS)
    found = [_goal(row, model, figures, results["split"]) for row in rows]
    refused, posts = (sum(each[count] for each in figures["sets"].values()) for count in ("refused", "posts"))
    if posts and figures["refuses"]:
        found.append(Goal("Posts refused as foreign", posts, refused / posts, *_REFUSED.of(model), error_rate=True))
    return found


def _on_dev(row: Row) -> Row:
    """Another corpus is easier or harder than the one that it stands in for, so the limits do not apply to it."""
    return replace(row, keys=_DEV_STAND_INS[row.keys], limits=Limits()) if row.keys in _DEV_STAND_INS else row


def _goal(row: Row, model: str, figures: Figures, split: str) -> Goal:
    why_absent = _why_absent(row, figures, split)
    found = {} if why_absent else {key: row.find(figures["sets"][key]) for key in row.keys}
    key = max(found, key=lambda key: found[key][0] or 0, default=row.keys[0])
    measured, posts = found.get(key, (None, None))
    return Goal(
        row.name.format(set=title(key)),
        posts,
        measured,
        *row.limits.of(model),
        error_rate=row.error_rate,
        percentage=row.percentage,
        model_labelled=is_model_labelled(key),
        why_absent=why_absent or "too few posts",
    )


def _why_absent(row: Row, figures: Figures, split: str) -> str | None:
    if not {each.key for each in SETS[split]}.issuperset(row.keys):
        return f"no {split} data"
    for language in (key.split("/")[1] for key in row.keys):
        if not is_read(language, figures["languages"]):
            return f"the model does not read {LANGUAGES[language]}"
    if row.label not in figures["labels"]:
        return f"the model has no label `{row.label}`"
    return None if figures["sets"].keys() >= set(row.keys) else NOT_MEASURED
