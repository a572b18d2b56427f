"""The Highlight tab: one post's verdict, heat map, pairs and masked text."""

import re
from typing import Any

import gradio as gr

from muted.detector import Muted
from muted.errors import MutedError
from muted.render.html import badge, escape, meter, result_card
from muted.results import Passage, Reason, Result
from muted.serve import limits
from muted.serve.service import Service
from muted.text.languages import LANGUAGE_NAMES, language_name
from muted.ui import parts
from muted.ui.answers import Answer, Answers, Visit
from muted.ui.arcs import arcs
from muted.ui.examples import examples_for

_METHODS = {
    "tagger": "Trained tagger",
    "attention": "Attention",
    "attention-absolute": "Attention, absolute threshold (as in the paper)",
    "saliency": "Saliency",
}
_TARGET_METHODS = {"tagger": "trained tagger", "parser": "dependency parse", "attention": "the span's attention"}
_ACTIONS = {"allow": ("Allow", "good"), "review": ("Hold for review", "unknown"), "block": ("Block", "bad")}
_AUTOMATIC = "auto"
_MOST_PASSAGES = 10
_LONGEST_EXCERPT = 200
_COPY = '<button type="button" class="copy" aria-live="polite">Copy masked text</button>'


def build(service: Service, answers: Answers) -> None:
    @answers.handler("span-threshold")
    def default_threshold(_visit: Visit, model: str, method: str) -> Answer:
        """Each model and method has a threshold of its own."""
        return Answer(updates={"threshold": {"value": service.span_threshold(model, _chosen(method))}})

    @answers.handler("choices")
    def offer(_visit: Visit, model: str, **chosen: str) -> Answer:
        """Each model has languages and methods of its own. A choice that it lacks goes back to automatic."""
        updates: dict[str, dict[str, Any]] = {}
        for name, choices in _choices(service.models.detector(model)).items():
            is_offered = any(value == chosen.get(name) for _, value in choices)
            updates[name] = {"choices": choices} | ({} if is_offered else {"value": _AUTOMATIC})
        return Answer(updates=updates)

    @answers.handler("highlight")
    def draw(
        visit: Visit, text: str, model: str, language: str, method: str, threshold: float | None, allow: str
    ) -> Answer:
        if not text.strip():
            raise MutedError(parts.NO_POST)
        if threshold is not None and not 0 <= threshold <= 1:
            raise MutedError("Set the span threshold to a number between 0 and 1.")
        usual = service.span_threshold(model, _chosen(method))
        threshold = usual if threshold is None else threshold
        listed = re.split("[,;，、；،\n]", limits.checked_text(allow, limits.SHORT_CHARACTERS, "list of words"))
        options = {"language": _chosen(language), "span_threshold": threshold}
        phrases = [phrase.strip() for phrase in listed if phrase.strip()]
        memo = visit.memory.get("memo")
        result, visit.memory["memo"] = service.highlight(text, model, _chosen(method), memo, allow=phrases, **options)
        return Answer(view(result, service.models.detector(model), threshold))

    default = service.models.detector()
    parts.introduction("See whether a post is offensive, which words make it so, and whom they are aimed at.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            text = parts.post_box("highlight-post", limits.HIGHLIGHT_CHARACTERS)
            button = gr.Button("Highlight", variant="primary")
            after_examples = parts.example_buttons(examples_for(default.languages), [text])
            threshold = gr.Slider(
                0,
                1,
                service.span_threshold(service.models.default, None),
                step=0.01,
                label="Span threshold",
                info="Lower marks more words. It never changes the verdict.",
                buttons=[],
            )
            with gr.Accordion("Model and options", open=False):
                model = parts.model_picker(service.models)
                pickers = {
                    name: gr.Dropdown(choices, value=_AUTOMATIC, label=name.capitalize(), filterable=False)
                    for name, choices in _choices(default).items()
                }
                allow = gr.Textbox(
                    "",
                    label="Allow these words",
                    placeholder="Words or phrases, separated by commas",
                    max_lines=1,
                    elem_id="allowed",
                )
        with gr.Column(scale=3, min_width=300):
            parts.output("highlight", "The verdict and the heat map appear here.")

    settings = {"model": model, **pickers, "threshold": threshold, "allow": allow}
    parts.connect("highlight", [button.click, text.submit, *after_examples], subject={"text": text}, settings=settings)
    parts.follow("span-threshold", {"model": model, "method": pickers["method"]}, updates={"threshold": threshold})
    parts.follow("choices", {"model": model, **pickers}, updates=pickers)


def view(result: Result, detector: Muted, span_threshold: float) -> str:
    cut_off = parts.cut_off(detector.name, "calls a post offensive", detector.threshold)
    top = decision(result) + parts.panel(cut_off) + result_card(result)
    if result.error or not result.method:
        return top
    scores = "".join(meter(label, score) for label, score in result.scores.items())
    how = f"Spans: {_METHODS[result.method].lower()}, from {span_threshold:g}."
    if result.spans and result.target_method:
        how += f" Targets: {_TARGET_METHODS[result.target_method]}."
    masked = f'<p class="masked mu-sensitive" dir="auto">{escape(result.masked)}</p>{_COPY}'
    return top + parts.panel(
        parts.section("The model's scores", f'<div class="scores">{scores}</div><p class="mu-note">{how}</p>'),
        parts.section("Offensive passages", _passages(result, detector.threshold)),
        parts.section("Target and argument", arcs(result)),
        parts.section("Masked", masked if result.offensive else ""),
    )


def decision(result: Result) -> str:
    if not result.decision:
        return ""
    action = badge(*_ACTIONS[result.decision.action])
    reasons = "".join(
        f'<p class="mu-note">{parts.quoting(reason.message)} '
        f"{_excerpt(result, reason) if len(result.passages) > 1 and reason.rule != 'banned' else ''}</p>"
        for reason in result.decision.reasons[:_MOST_PASSAGES]
    )
    return parts.panel(parts.section("The policy's decision", f'<div class="mu-verdict">{action}</div>{reasons}'))


def _passages(result: Result, threshold: float) -> str:
    """Where the offence lies in a text of several passages, the worst first."""
    offending = sorted((part for part in result.passages if part.offensive), key=lambda part: -(part.score or 0))
    if len(result.passages) < 2 or not offending:
        return ""
    rows = []
    for passage in offending[:_MOST_PASSAGES]:
        kinds = ", ".join(f"{label} {score:.0%}" for label, score in passage.scores.items() if score >= threshold)
        rows.append(f'<li>{_excerpt(result, passage)}<span class="mu-note">{escape(kinds)}</span></li>')
    count = (
        f"{len(offending):,} of {len(result.passages):,} passages, and {result.offensive_share or 0:.0%} of the text."
    )
    if len(offending) > len(rows):
        count += f" These are the worst {len(rows)}."
    return f'<p class="mu-note">{count}</p><ol class="passages">{"".join(rows)}</ol>'


def _excerpt(result: Result, place: Passage | Reason) -> str:
    text = result.text[place.start : place.end].strip()
    shortened = text[:_LONGEST_EXCERPT] + "…" * (len(text) > _LONGEST_EXCERPT)
    return f'<q class="mu-sensitive" dir="auto">{escape(shortened)}</q>'


def _choices(detector: Muted) -> dict[str, list[tuple[str, str]]]:
    """The names and values in each picker. A model that states no languages may read any."""
    languages = sorted((language_name(code), code) for code in detector.languages or LANGUAGE_NAMES)
    methods = [(_METHODS[method], method) for method in detector.methods]
    return {"language": [("Detect it", _AUTOMATIC), *languages], "method": [("The model's best", _AUTOMATIC), *methods]}


def _chosen(value: str) -> str | None:
    return None if value == _AUTOMATIC else value
