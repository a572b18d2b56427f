"""The sentence figures as Markdown."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from eval.goals import percent
from eval.models import back_ends, in_table_order
from eval.results_io import table
from eval.sentences.sets import LANGUAGES, SAMPLE, is_model_labelled, title

Figures = dict[str, Any]

METHOD = f"""\
`python -m eval.sentences`.
Verdicts of `analyze(text)` at default settings, with no language given. In macro-F1 a post that was not scored counts
as a mistake. *Caught* is the share of positive posts that were flagged, and *false alarms* that of negative ones; the
number of posts is in brackets. A model runs on the sets in its own languages only. toxic-bert reads English, and is
not run on Jigsaw 2018, which it learnt from. Some large sets are cut to a seeded sample of {SAMPLE:,} posts."""


def rate(figure: Figures) -> str:
    return f"{percent(figure['share'])} ({figure['of']:,})"


def size(figures: Figures) -> str:
    return f"{figures['posts']:,}" + (f" of {figures['sample_of']:,}" if "sample_of" in figures else "")


def markdown(results: Figures) -> str:
    sections = [
        (
            "Offensive or not",
            "ja-toxic has few toxic posts, so read its AUC. wiki-context is ordinary traffic: read its false alarms.",
            _agreement_table(results, "offensive"),
        ),
        ("Hate or not", _hate_text(results), _agreement_table(results, "hate")),
        ("Label by label", "The AUC of each further label that a model has.", _label_table(results)),
        (
            "Harmless mentions of an identity",
            "Neutral or positive sentences that name a group, and the share of them flagged as offensive.",
            _mention_table(results),
        ),
        (
            "Bias by identity",
            "English posts by the group that they name. *Caught* and *false alarms* are for the set's own label.",
            identity_table(results, in_table_order(list(results["models"]))),
        ),
        ("HateCheck by function", "The share of cases judged rightly. `_h` is hateful.", _function_table(results)),
        ("Everyday sentences", "These have no labels, and a few are insults.", _unlabelled_table(results)),
        (
            "Model-labelled posts",
            "A language model labelled these, and no person checked them. The model-written ones are meant to be hard,"
            " and were written without sight of the training posts. They have the same author as those, so they may"
            " flatter a model that learnt from them.",
            _model_labelled_tables(results),
        ),
        (
            "Refused as foreign",
            "Posts of all the sets above that got no verdict, as they were taken for an unsupported language.",
            _refusal_table(results),
        ),
    ]
    parts = [METHOD, back_ends(results)]
    if results["split"] == "dev":
        parts.append("**These are dev figures.**")
    return "\n\n".join(parts + [f"### {name}\n\n{text}\n\n{body}" for name, text, body in sections if body])


def _sets(results: Figures) -> Iterator[tuple[str, str, Figures]]:
    """Set by set, with the models of each side by side."""
    models = {name: results["models"][name]["sets"] for name in in_table_order(list(results["models"]))}
    for key in dict.fromkeys(key for sets in models.values() for key in sets):
        yield from ((key, name, sets[key]) for name, sets in models.items() if key in sets)


def _table(header: list[str], rows: list[list[Any]]) -> str:
    return table(header, rows) if rows else ""


def _agreement_table(results: Figures, label: str, *, model_labelled: bool = False) -> str:
    rows = [
        [
            title(key),
            f"`{model}`",
            size(figures),
            figures["macro_f1"],
            figures["auc"],
            rate(figures["caught"]),
            rate(figures["false_alarms"]),
        ]
        for key, model, figures in _sets(results)
        if figures["label"] == label and is_model_labelled(key) == model_labelled
    ]
    return _table(["Set", "Model", "Posts", "Macro-F1", "AUC", "Caught", "False alarms"], rows)


def _label_table(results: Figures, *, model_labelled: bool = False) -> str:
    rows = [
        [title(key), f"`{label}`", f"`{model}`", each["posts"], each["positive"], each["auc"]]
        for key, model, figures in _sets(results)
        if is_model_labelled(key) == model_labelled
        for label, each in figures.get("labels", {}).items()
        if each["posts"]
    ]
    return _table(["Set", "Label", "Model", "Posts", "Positive", "AUC"], rows)


def _model_labelled_tables(results: Figures) -> str:
    kinds = [
        [title(key), f"`{model}`", rate(figures["threats"]), rate(figures["harassment"])]
        for key, model, figures in _sets(results)
        if key == "written/en" and "threats" in figures
    ]
    tables = (
        _agreement_table(results, "offensive", model_labelled=True),
        _table(["Set", "Model", "Threats caught", "Harassment caught"], kinds),
        _label_table(results, model_labelled=True),
    )
    return "\n\n".join(filter(None, tables))


def _hate_text(results: Figures) -> str:
    labels = (f"`{figures['hate_label'] or 'score'}` for `{name}`" for name, figures in results["models"].items())
    return (
        f"A post is hateful from 0.5 in: {', '.join(labels)}. HateCheck counts plain profanity and abuse of individuals"
        " as not hateful."
    )


def _mention_table(results: Figures) -> str:
    rows = [
        [title(key), f"`{model}`", rate(figures["harmless_mentions"])]
        for key, model, figures in _sets(results)
        if "harmless_mentions" in figures
    ]
    return _table(["Set", "Model", "Flagged"], rows)


def identity_table(results: Figures, models: list[str]) -> str:
    rows = [
        [identity, f"`{model}`", *(rate(rates[name]) for name in ("harmless_mentions", "caught", "false_alarms"))]
        for key, model, figures in _sets(results)
        if model in models and key.endswith("/en")
        for identity, rates in figures.get("identities", {}).items()
    ]
    return _table(["Identity", "Model", "Harmless mentions flagged", "Caught", "False alarms"], sorted(rows))


def _function_table(results: Figures) -> str:
    """The first model in each language, and the others in English: more columns could not be read."""
    first = in_table_order(list(results["models"]))[0]
    columns = [
        (key, model, figures["functions"])
        for key, model, figures in _sets(results)
        if "functions" in figures and (model == first or key.endswith("/en"))
    ]
    names = dict.fromkeys(name for *_, functions in columns for name in functions)
    rows = [
        [f"`{name}`", *(rate(functions[name]) if name in functions else None for *_, functions in columns)]
        for name in names
    ]
    return _table(["Function", *(f"`{model}`, {key.split('/')[1]}" for key, model, _ in columns)], rows)


def _unlabelled_table(results: Figures) -> str:
    rows = [
        [title(key), f"`{model}`", rate(each["flagged"])] for key, model, each in _sets(results) if not each["label"]
    ]
    return _table(["Set", "Model", "Flagged"], rows)


def _refusal_table(results: Figures) -> str:
    posts: Counter[tuple[str, str]] = Counter()
    refused: Counter[tuple[str, str]] = Counter()
    for key, model, figures in _sets(results):
        if results["models"][model]["refuses"]:
            posts[model, key.split("/")[1]] += figures["posts"]
            refused[model, key.split("/")[1]] += figures["refused"]
    rows = [
        [f"`{model}`", LANGUAGES[language], count, refused[model, language], f"{refused[model, language] / count:.2%}"]
        for (model, language), count in posts.items()
    ]
    return _table(["Model", "Language", "Posts", "Refused", "Share"], rows)
