"""The Highlight tab: one post's verdict, heat map, pairs and masked text."""

from typing import Any

import gradio as gr

from muted.errors import MutedError
from muted.render.html import badge, escape, meter, result_card
from muted.serve import limits
from muted.serve.service import Memo, Service
from muted.spans.results import Result
from muted.text.languages import LANGUAGE_NAMES, language_name
from muted.ui import parts
from muted.ui.arcs import arcs

EXAMPLES = {
    "English": ["The referee is a clueless idiot, and those commentators are pathetic clowns."],
    "Deutsch": ["Diese Politiker sind verlogene Idioten."],
    "Español": ["Tu jefe es un imbécil y no sabe escuchar."],
    "Français": ["Ce journaliste est un vrai crétin."],
    "Português": ["Esse motorista é um idiota completo."],
    "日本語": ["あの店長は本当に馬鹿だ。"],
    "Disguised": ["Nice try, but your brother is an 1d10t."],
    "Harmless": ["This deadline is killing me, but thanks for the help."],
}
_METHODS = {
    "tagger": "Trained tagger",
    "attention": "Attention",
    "attention-absolute": "Attention, absolute threshold (as in the paper)",
    "saliency": "Saliency",
}
_TARGET_METHODS = {"tagger": "trained tagger", "parser": "dependency parse", "attention": "the span's attention"}
_ACTIONS = {"allow": ("Allow", "good"), "review": ("Hold for review", "unknown"), "block": ("Block", "bad")}
_AUTOMATIC = "auto"


def build(service: Service) -> None:
    def default_threshold(model: str, method: str) -> float:
        return service.span_threshold(model, _chosen(method))

    def draw(
        text: str, model: str, language: str, method: str, threshold: float | None, allow: str, memo: Memo | None
    ) -> tuple[str, Memo | None]:
        if not text.strip():
            return parts.problem(MutedError(parts.NO_POST)), None
        try:
            words = limits.checked_text(allow, limits.SHORT_CHARACTERS, "list of words").replace(",", " ").split()
            result, memo = service.highlight(
                text, model, _chosen(method), memo, language=_chosen(language), span_threshold=threshold, allow=words
            )
        except MutedError as error:
            return parts.problem(error), memo
        return view(result), memo

    def redraw(text: str, *settings: Any) -> Any:
        """A setting was changed, perhaps before any post was given."""
        return draw(text, *settings) if text.strip() else (gr.skip(), None)

    def switch(text: str, model: str, language: str, method: str, _threshold: float, *rest: Any) -> Any:
        """Each model and method has a threshold of its own."""
        try:
            threshold = default_threshold(model, method)
        except MutedError as error:
            return parts.problem(error), None, gr.skip()
        return *redraw(text, model, language, method, threshold, *rest), threshold

    parts.introduction("See whether a post is offensive, which words make it so, and whom they are aimed at.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            text = parts.post_box("highlight-post", limits.HIGHLIGHT_CHARACTERS)
            button = gr.Button("Highlight", variant="primary")
            after_examples = parts.example_buttons(EXAMPLES, [text])
            threshold = gr.Slider(
                0,
                1,
                default_threshold(service.models.default, _AUTOMATIC),
                step=0.01,
                label="Span threshold",
                info="Lower marks more words. It never changes the verdict.",
                buttons=[],
            )
            with gr.Accordion("Model and options", open=False):
                model = parts.model_picker(service.models)
                codes = service.models.detector().languages or LANGUAGE_NAMES
                language = _picker("Language", "Detect it", {code: language_name(code) for code in codes})
                method = _picker("Method", "The model's best", _METHODS)
                allow = gr.Textbox("", label="Allow these words", placeholder="Separated by commas", max_lines=1)
        with gr.Column(scale=3, min_width=300):
            answer = parts.output("highlight-answer", "The verdict and the heat map appear here.")

    memo = gr.State()
    inputs = [text, model, language, method, threshold, allow, memo]
    event = {"inputs": inputs, "outputs": [answer, memo], "show_progress_on": answer, **parts.PAGE_EVENT}
    # The service checks every value. Gradio's own check fails on the slider's number box while it is being retyped.
    event["preprocess"] = False
    for listen in [button.click, text.submit, *after_examples]:
        listen(draw, scroll_to_output=True, **event)
    # `input` fires for the keyboard as well as the pointer; while a call is out, only the latest value is kept.
    gr.on([threshold.input, language.change, allow.input], redraw, trigger_mode="always_last", **event)
    event["outputs"] = [answer, memo, threshold]
    # A drop-down's `input` also fires when the focus merely passes through, which would reset the slider.
    gr.on([model.change, method.change], switch, trigger_mode="always_last", **event)


def view(result: Result) -> str:
    if result.error or not result.method:
        return decision(result) + result_card(result)
    scores = "".join(meter(label, score) for label, score in result.scores.items())
    how = f"Spans: {_METHODS[result.method].lower()}."
    if result.spans and result.target_method:
        how += f" Targets: {_TARGET_METHODS[result.target_method]}."
    masked = f'<p class="masked" dir="auto">{escape(result.masked)}</p>' if result.offensive else ""
    return (
        decision(result)
        + result_card(result)
        + parts.panel(
            parts.section("Target and argument", arcs(result)),
            parts.section("Masked", masked),
            parts.section("The model's scores", f'<div class="scores">{scores}</div><p class="mu-note">{how}</p>'),
        )
    )


def decision(result: Result) -> str:
    if not result.decision:
        return ""
    action = badge(*_ACTIONS[result.decision.action])
    reasons = "".join(
        f'<p class="mu-note{" mu-sensitive" * (reason.rule == "banned")}">{escape(reason.message)}</p>'
        for reason in result.decision.reasons
    )
    return parts.panel(parts.section("The policy's decision", f'<div class="mu-verdict">{action}</div>{reasons}'))


def _picker(label: str, automatic: str, names: dict[str, str]) -> gr.Dropdown:
    choices = [(automatic, _AUTOMATIC), *((name, value) for value, name in names.items())]
    return gr.Dropdown(choices, value=_AUTOMATIC, label=label, filterable=False)


def _chosen(value: str) -> str | None:
    return None if value == _AUTOMATIC else value
