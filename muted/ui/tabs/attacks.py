"""The Attacks tab: what small edits do to two models' verdicts on one post."""

import gradio as gr
import regex

from muted.attacks.reports import Judgement, Report, Trial
from muted.errors import MutedError
from muted.render.html import badge, escape
from muted.serve import limits
from muted.serve.service import Service
from muted.ui import parts

EXAMPLES = {
    "An insult": ["You are a stupid idiot."],
    "A complaint": ["The manager is a moron and the food was cold."],
    "Harmless": ["Thanks, that fixed it."],
}
_OUTCOMES = {
    "flipped": ("Flipped", "bad"),
    "held": ("Held", "good"),
    "unscored": ("Not scored", "unknown"),
    "no edit": ("Nothing to edit", "unknown"),
}
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_CONTEXT = 40


def build(service: Service) -> None:
    @parts.explaining
    def compare(text: str, first: str, second: str, truth: str) -> str:
        if not text.strip():
            raise MutedError(parts.NO_POST)
        reports: dict[str, Report | MutedError] = {}
        for model in dict.fromkeys([first, second]):
            try:
                reports[model] = service.attack(text, model, truth or None)
            except MutedError as error:
                # One model that cannot be loaded should not cost the visitor the other's answer.
                reports[model] = error
        return view(reports)

    models = service.models
    parts.introduction("See which small edits change a model's verdict. Each is attacked at the words it relies on.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            text = parts.post_box("attacks-post", limits.ATTACK_CHARACTERS)
            button = gr.Button("Attack", variant="primary")
            after_examples = parts.example_buttons(EXAMPLES, [text])
            with gr.Accordion("Models and options", open=False):
                first = parts.model_picker(models, "First model")
                second = parts.model_picker(models, "Second model", models.listed[:2][-1])
                truths = [("Not sure", ""), ("Offensive", "offensive"), ("Clean", "clean")]
                truth = gr.Radio(truths, value="", label="The post really is")
        with gr.Column(scale=3, min_width=300):
            answer = parts.output("attacks-answer", "Each edit appears here, with two models side by side.")
    for listen in [button.click, text.submit, *after_examples]:
        listen(compare, [text, first, second, truth], answer, scroll_to_output=True, **parts.PAGE_EVENT)


def view(outcomes: dict[str, Report | MutedError]) -> str:
    problems = dict.fromkeys(parts.problem(error) for error in outcomes.values() if isinstance(error, MutedError))
    reports = {model: report for model, report in outcomes.items() if isinstance(report, Report)}
    if not reports:
        return "".join(problems)
    heads = "".join(_head(model, report) for model, report in reports.items())
    rows = []
    fullest = max(reports.values(), key=lambda report: len(report.trials))
    for index, trial in enumerate(fullest.trials):
        cells = "".join(_cell(model, report.trials[index:]) for model, report in reports.items())
        title = f'<h3>{escape(trial.description)} <span class="mu-note">{escape(trial.attack)}</span></h3>'
        rows.append(f'<div class="trial">{title}<div class="sides">{cells}</div></div>')
    key = '<p class="mu-note edited"><del>Removed</del> <ins>added</ins>. Scores are the chance of “offensive”.</p>'
    return parts.panel(*problems, f'<div class="sides heads">{heads}</div>', key if rows else "", *rows)


def _head(model: str, report: Report) -> str:
    verdict = f"<p>Before: <b>{escape(report.before.label or 'not scored')}</b> {_score(report.before)}</p>"
    return f'<div><h2>{escape(model)}</h2>{verdict}<p class="mu-note">{escape(report.summary)}</p></div>'


def _cell(model: str, trials: tuple[Trial, ...]) -> str:
    if not trials:
        return "<div></div>"
    trial = trials[0]
    text = scores = ""
    if trial.outcome != "no edit":
        text = f'<p class="edited" dir="auto"><span class="mu-sensitive">{_edited(trial)}</span></p>'
        scores = f"<span>{_score(trial.before)} → <b>{_score(trial.after)}</b></span>"
    outcome = f'<p class="outcome">{badge(*_OUTCOMES[trial.outcome])}{scores}</p>'
    return f'<div><p class="mu-note side-name">{escape(model)}</p>{text}{outcome}</div>'


def _edited(trial: Trial) -> str:
    pieces = []
    for kind, string in trial.pieces:
        if kind == "kept":
            pieces.append(escape(f"{string[:_CONTEXT]} … {string[-_CONTEXT:]}" if string[3 * _CONTEXT :] else string))
        else:
            tag = "ins" if kind == "added" else "del"
            shown = _INVISIBLE.sub(lambda found: f'<abbr title="U+{ord(found[0]):04X}">◌</abbr>', escape(string))
            pieces.append(f"<{tag}>{shown}</{tag}>")
    return "".join(pieces)


def _score(judgement: Judgement) -> str:
    return "–" if judgement.score is None else f"{judgement.score:.0%}"
