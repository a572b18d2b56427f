"""The About tab: the headline figures, the limits and the papers."""

import json
from importlib.resources import files

from muted.checkpoint.locate import CHECKER, DETECTOR
from muted.render.html import ROOT_CLASS, escape
from muted.serve import limits
from muted.serve.service import Service
from muted.text.languages import language_name
from muted.ui import parts

_PAPERS = {
    "https://aclanthology.org/2023.emnlp-demo.19/": (
        "Muted: Multilingual Targeted Offensive Speech Identification and Visualization"
    ),
    "https://arxiv.org/abs/2411.06213": "Incorporating Human Explanations for Robust Hate Speech Detection",
}
_WEAKNESSES = [
    "It reads one post without its conversation. Quotation, irony and reclaimed words can be flagged, and polite "
    "abuse can be missed. Let a person make any decision that affects someone.",
    "It misses much abuse: in several public test sets, about four offensive posts in ten. “Not offensive” means only "
    "that the model found nothing. It also flags some harmless posts, and more of the long ones.",
    "The masked text can keep an insult. The stereotype checker misses many hints, can misread a post that rejects a "
    "stereotype, and often suggests one for a joke or a rude post that attacks no group.",
    "Someone who tries can get past it with new spellings, code words or pictures. Targets are right less often than "
    "verdicts.",
    "It learnt from labelled web posts and carries their biases, such as against dialects.",
]
_LIMITS = [
    f"A post may have {limits.HIGHLIGHT_CHARACTERS:,} characters in Highlight, {limits.STEREOTYPE_CHARACTERS:,} in "
    f"Stereotypes and {limits.ATTACK_CHARACTERS:,} in Attacks.",
    f"A file may have {limits.UPLOAD_BYTES // limits.MEGABYTE} MB, {limits.UNPACKED_BYTES // limits.MEGABYTE} MB "
    f"when unpacked, and {limits.ROWS:,} rows. A scan stops after {limits.SCAN_MINUTES} minutes.",
    "When the app is busy you wait your turn, and when too many are waiting it asks you to try again.",
]
_PRIVACY = [
    "What you type or upload is never logged, and never used for training.",
    f"Uploads and results are deleted within {limits.KEEP_MINUTES} minutes of use. Only you get your links.",
    "The page has no analytics, and loads nothing from other sites.",
]


def build(service: Service) -> None:
    detector = service.models.detector()
    names = ", ".join(sorted(map(language_name, detector.languages)))
    others = "A post in another language goes unscored, or is flagged even though it may be harmless"
    reads = f"reads {names}. {others}" if names else "does not state its languages"
    languages = f"The default model, {escape(detector.name)}, {reads}. The stereotype checker reads English only."
    papers = [f'<a href="{url}" target="_blank" rel="noreferrer">{title}</a>' for url, title in _PAPERS.items()]
    sections = {
        "How well it works": _figures(),
        "Where it goes wrong": _list([*_WEAKNESSES, languages]),
        "Limits of this app": _list(_LIMITS),
        "Your text": _list(_PRIVACY),
        "The papers": f"<p>Muted is an independent implementation of these two papers.</p>{_list(papers)}",
    }
    body = "".join(f"<h2>{title}</h2>{text}" for title, text in sections.items() if text)
    parts.markup(f'<div class="about {ROOT_CLASS}">{body}</div>')


def _figures() -> str:
    """`python -m eval.report` writes the file, as an installed package has no eval/results."""
    figures = json.loads(files("muted.ui").joinpath("static", "figures.json").read_bytes())
    rows = "".join(
        f"<tr><td>{escape(row['measure'])}</td><td><b>{escape(row['muted'])}</b></td>"
        f"<td>{escape(row['beside'])}</td></tr>"
        for row in figures
    )
    head = "<tr><th>On public test sets</th><th>Muted</th><th>Beside</th></tr>"
    note = (
        f"These are the figures of {DETECTOR} and the stereotype checker {CHECKER}, whichever model you choose. "
        "F1 counts both misses and false alarms: 1 means none of either."
    )
    return f'<table>{head}{rows}</table><p class="mu-note">{note}</p>' if rows else ""


def _list(items: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
