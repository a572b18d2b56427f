"""What the model cards share."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from string import Template

from huggingface_hub import EvalResult, ModelCardData

from eval.results_io import table
from muted.corpora import CORPORA

NOT_MEASURED = "Not measured."


def metric(dataset: str, title: str, name: str, value: float, task: str = "text-classification") -> EvalResult:
    kind = "roc_auc" if "AUC" in name else "f1" if "F1" in name else "accuracy"
    return EvalResult(task, dataset, title, kind, round(value, 4), dataset_split="test", metric_name=name)


def credits(corpora: Iterable[str]) -> str:
    """Corpora from one source share a row."""
    languages = defaultdict[tuple[str, str], list[str]](list)
    for corpus in (CORPORA[name] for name in corpora):
        languages[corpus.credit, corpus.licence] += corpus.languages.split()
    rows = ([credit, " ".join(dict.fromkeys(codes)), licence] for (credit, licence), codes in languages.items())
    return table(["Corpus", "Languages", "Licence"], rows)


def card(
    model: str,
    start: str,
    template: str,
    languages: Iterable[str],
    tags: list[str],
    metrics: list[EvalResult],
    /,
    **parts: str,
) -> str:
    """The Hub's metadata, then the template with `parts` filled in."""
    metadata = ModelCardData(
        model_name=model,
        language=list(languages),
        license="apache-2.0",
        library_name="transformers",
        pipeline_tag="text-classification",
        base_model=start,
        tags=tags,
        eval_results=metrics or None,
    )
    body = Template(Path(__file__).with_name(f"{template}.template.md").read_text(encoding="utf-8"))
    return f"---\n{metadata.to_yaml()}\n---\n\n{body.substitute(parts)}"
