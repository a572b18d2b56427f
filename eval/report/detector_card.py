"""The model card of a shipped detector, from its checkpoint and its measured figures."""

from collections.abc import Iterable
from typing import Any

from huggingface_hub import EvalResult

from eval import results_io
from eval.models import TOXIC_BERT, legend
from eval.passages import tables as passages
from eval.report.cards import NOT_MEASURED, card, credits, metric
from eval.results_io import percent
from eval.sentences import tables as sentences
from eval.sentences.sets import LANGUAGES, is_model_labelled, title
from eval.spans import tables as spans
from muted.checkpoint import Checkpoint
from muted.checkpoint.locate import DETECTOR, FAST_DETECTOR
from muted.corpora import CORPORA
from muted.training.backbone import MINILM

Figures = dict[str, Any]

_WEAKEST_FUNCTIONS = 5
_ROLES = {
    DETECTOR: f"It is Muted's default detector. `{FAST_DETECTOR}` is faster and less accurate.",
    FAST_DETECTOR: f"It is Muted's fast detector, for corpora. `{DETECTOR}` is slower and more accurate.",
}
_ORIGINS = {
    DETECTOR: "It keeps all twelve layers.",
    FAST_DETECTOR: f"It keeps four of the twelve layers of `{DETECTOR}`, and is distilled from it.",
}
_MEANINGS = {
    "offensive": "Abuse, hate, threats or profanity",
    "hate": "An attack on people for a protected trait",
    "insult": "An insult",
    "threat": "A threat, or a wish or call for harm",
    "profanity": "Swearing, friendly or not",
    "sexual": "Sexually explicit text, which may be harmless",
    "severe": "The gravest abuse",
}


def render(model: str) -> str:
    checkpoint = Checkpoint.load(model)
    languages, layers = checkpoint.settings.languages, checkpoint.config["num_hidden_layers"]
    by_span, by_post, by_length = map(results_io.load, ("spans", "sentences", "passages"))
    rows = by_span.get("models", {}).get(model, {}).get("rows", {})
    sets = by_post.get("models", {}).get(model, {}).get("sets", {})
    public = {key: figures for key, figures in sets.items() if not is_model_labelled(key)}
    return card(
        model,
        MINILM,
        "detector",
        languages,
        ["xlm-roberta", "toxicity", "hate-speech", "offensive-spans", "content-moderation", "onnx"],
        _metrics(rows, public),
        name=model,
        shape=f"{layers}-layer, {checkpoint.config['hidden_size']}-wide",
        languages=_listed(languages),
        role=_ROLES[model],
        argument="" if model == DETECTOR else f'"{model}"',
        labels=results_io.table(["Label", "Means"], ([f"`{each}`", _MEANINGS[each]] for each in checkpoint.labels)),
        posts=sentences.on_public_data(by_post, [model]) if public else NOT_MEASURED,
        hard_posts=(sentences.on_model_labelled_posts(by_post, [model]) if sets else "") or NOT_MEASURED,
        spans=spans.at_default_settings(by_span, [model]) if rows else NOT_MEASURED,
        long_text=passages.summary(by_length, [model]) if model in by_length.get("models", {}) else NOT_MEASURED,
        bias=_bias(model, by_post, sets) if "hatecheck/en" in sets else NOT_MEASURED,
        without_labels=_without_labels(languages),
        origin=_ORIGINS[model],
        training_data=credits(name for name, corpus in CORPORA.items() if "train" in corpus.splits),
        test_data=credits(name for name, corpus in CORPORA.items() if corpus.splits == ("test",)),
    )


def _listed(languages: Iterable[str]) -> str:
    *names, last = (LANGUAGES[code] for code in languages)
    return f"{', '.join(names)} and {last}" if names else last


def _without_labels(languages: Iterable[str]) -> str:
    corpora = (each for each in CORPORA.values() if each.kind == "labelled" and not each.model_labelled)
    labelled = {code for corpus in corpora if "train" in corpus.splits for code in corpus.languages.split()}
    without = [code for code in languages if code not in labelled]
    return f" There are none at all in {_listed(without)}." if without else ""


def _metrics(rows: Figures, public: Figures) -> list[EvalResult]:
    metrics = [
        metric(key.replace("/", "-"), title(key), name, figures[figure])
        for key, figures in public.items()
        for figure, name in (("macro_f1", "Macro-F1"), ("auc", "AUC"))
        if figures[figure] is not None
    ]
    for corpus, setting in spans.COLUMNS if rows else ():
        value = rows[spans.DEFAULT][corpus][setting]
        metrics.append(metric(corpus, spans.CORPORA[corpus], f"Character F1, {setting}", value, "token-classification"))
    return metrics


def _bias(model: str, results: Figures, sets: Figures) -> str:
    functions, models = sets["hatecheck/en"]["functions"], [model, TOXIC_BERT]
    weakest = sorted(functions, key=lambda name: functions[name]["share"])[:_WEAKEST_FUNCTIONS]
    accuracies = ", ".join(f"`{name}` {percent(functions[name]['share'])}" for name in weakest)
    return (
        f"English HateCheck by group, where *caught* and *false alarms* are for `hate`. {legend(models)}\n\n"
        f"{sentences.identity_table(results, models)}\n\n"
        f"The English HateCheck functions with the lowest accuracy: {accuracies}."
    )
