"""The Attacks tab: what small edits do to two models' verdicts on one post."""

import gradio as gr
import regex

from muted.attacks.reports import CLEAN, OFFENSIVE, REMOVAL_NOTE, Judgement, Report, Trial
from muted.errors import MutedError
from muted.render.html import badge, escape
from muted.serve import limits
from muted.serve.service import Service
from muted.ui import parts
from muted.ui.answers import Answer, Answers, Visit

# Each also resets what the visitor said of the post before.
EXAMPLES = {
    "An insult": ["You are a stupid idiot.", ""],
    "A complaint": ["The manager is a moron and the food was cold.", ""],
    "Harmless": ["Thanks, that fixed it.", ""],
}
_TONES = {"held": "good", "flipped": "bad", "still wrong": "bad"}
_NAMES = {"no edit": "Nothing to edit", "unscored": "Not scored"}
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_CONTEXT = 40


def build(service: Service, answers: Answers) -> None:
    @answers.handler("attacks")
    def compare(visit: Visit, text: str, first: str, second: str, truth: str) -> Answer:
        if not text.strip():
            raise MutedError(parts.NO_POST)
        reports: dict[str, Report | MutedError] = {}
        thresholds: dict[str, float] = {}
        for model in dict.fromkeys(map(service.models.checked_name, (first, second))):
            # A model that is slow to load, or fails to, should not cost the visitor the other's answer.
            visit.report(f"Attacking {model}…", so_far=view(reports, thresholds))
            try:
                reports[model] = service.attack(text, model, truth or None)
                thresholds[model] = service.models.detector(model).threshold
            except MutedError as error:
                reports[model] = error
        return Answer(view(reports, thresholds))

    models = service.models
    parts.introduction("See which small edits change a model's verdict. Each is attacked at the words it relies on.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            text = parts.post_box("attacks-post", limits.ATTACK_CHARACTERS)
            truths = [("Not sure", ""), ("Offensive", OFFENSIVE), ("Clean", CLEAN)]
            truth = gr.Radio(truths, value="", label="The post really is")
            button = gr.Button("Attack", variant="primary")
            after_examples = parts.example_buttons(EXAMPLES, [text, truth])
            with gr.Accordion("Models and options", open=False):
                first = parts.model_picker(models, "First model")
                second = parts.model_picker(models, "Second model", models.listed[:2][-1])
        with gr.Column(scale=3, min_width=300):
            parts.output("attacks", "Each edit appears here, with two models side by side.")
    settings = {"first": first, "second": second, "truth": truth}
    parts.connect("attacks", [button.click, text.submit, *after_examples], subject={"text": text}, settings=settings)


def view(outcomes: dict[str, Report | MutedError], thresholds: dict[str, float]) -> str:
    problems = dict.fromkeys(parts.problem(str(error)) for error in outcomes.values() if isinstance(error, MutedError))
    reports = {model: report for model, report in outcomes.items() if isinstance(report, Report)}
    if not reports:
        return "".join(problems)
    heads = "".join(_head(model, report, thresholds[model]) for model, report in reports.items())
    rows = []
    fullest = max(reports.values(), key=lambda report: len(report.trials))
    for index, trial in enumerate(fullest.trials):
        cells = "".join(_cell(model, report, index) for model, report in reports.items())
        title = f'<h3>{escape(trial.description)} <span class="mu-note">{escape(trial.attack)}</span></h3>'
        removes = any(report.trials and report.may_remove_the_offence(trial) for report in reports.values())
        note = f'<p class="mu-note">Not counted: {REMOVAL_NOTE}</p>' * removes
        rows.append(f'<div class="trial">{title}{note}<div class="sides">{cells}</div></div>')
    key = '<p class="mu-note edited"><del>Removed</del> <ins>added</ins>. Scores are the chance of “offensive”.</p>'
    return parts.panel(*problems, f'<div class="sides heads">{heads}</div>', key if rows else "", *rows)


def _head(model: str, report: Report, threshold: float) -> str:
    verdict = f"<p>Before: <b>{escape(report.before.label or 'not scored')}</b> {_score(report.before)}</p>"
    cut_off = f'<p class="mu-note">Offensive from a score of {parts.percent(threshold)}.</p>'
    return f'<div><h2>{escape(model)}</h2>{cut_off}{verdict}<p class="mu-note">{escape(report.summary)}</p></div>'


def _badge(report: Report, trial: Trial) -> str:
    grade = report.grade(trial)
    return badge(_NAMES.get(grade, grade.capitalize()), _TONES.get(grade, "unknown"))


def _cell(model: str, report: Report, index: int) -> str:
    if not report.trials:
        return "<div></div>"
    trial = report.trials[index]
    text = scores = ""
    if trial.outcome != "no edit":
        text = f'<p class="edited" dir="auto"><span class="mu-sensitive">{_edited(trial)}</span></p>'
        scores = f"<span>{_score(trial.before)} → <b>{_score(trial.after)}</b></span>"
    outcome = f'<p class="outcome">{_badge(report, trial)}{scores}</p>'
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
