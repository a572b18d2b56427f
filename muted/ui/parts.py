"""Pieces that every tab uses, so that the tabs look and behave alike."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import gradio as gr

from muted.errors import MutedError
from muted.render.html import ROOT_CLASS, escape
from muted.serve.models import Models

PAGE_EVENT: dict[str, Any] = {"api_visibility": "private", "show_progress": "minimal"}
NO_POST = "Type or paste a post first, or choose an example."
_NOTICE = (
    '<p class="notice"><b>Content notice.</b> The examples hold insults or stereotypes, though no slurs. '
    "The switch at the top blurs what Muted finds.</p>"
)


def markup(value: str, **options: Any) -> gr.HTML:
    # Gradio's default script makes every click an event, and its default styles fight the heat map's.
    return gr.HTML(value, js_on_load=None, apply_default_css=False, **options)


def introduction(sentence: str) -> None:
    markup(f'<p class="introduction">{sentence}</p>')


def output(name: str, hint: str) -> gr.HTML:
    """The panel where a tab answers."""
    return markup(f'<p class="hint">{hint}</p>', elem_id=name, elem_classes="answer")


def panel(*pieces: str) -> str:
    return f'<div class="{ROOT_CLASS}">{"".join(pieces)}</div>'


def section(title: str, body: str) -> str:
    return f"<section><h2>{title}</h2>{body}</section>" if body else ""


def problem(error: MutedError) -> str:
    return f'<p class="problem" role="alert">{escape(str(error))}</p>'


def explaining(handler: Callable[..., str]) -> Callable[..., str]:
    """Put a refusal in the answer's place, where it cannot be missed and leaves no stale answer showing."""

    @wraps(handler)
    def explained(*args: Any) -> str:
        try:
            return handler(*args)
        except MutedError as error:
            return problem(error)

    return explained


def post_box(name: str, limit: int) -> gr.Textbox:
    # No `max_length`: a browser enforces it by cutting pasted text short in silence.
    placeholder = f"Paste a post of up to {limit:,} characters"
    return gr.Textbox("", label="Post", placeholder=placeholder, lines=3, max_lines=12, elem_id=name)


def model_picker(models: Models, label: str = "Model", value: str | None = None) -> gr.Dropdown:
    return gr.Dropdown(
        list(models.listed),
        value=value or models.default,
        label=label,
        info="Many models read English only." + ("" if models.public else " You can type any Hub id or folder."),
        allow_custom_value=not models.public,
        filterable=not models.public,
    )


def example_buttons(examples: Mapping[str, Sequence[str]], boxes: Sequence[gr.Textbox]) -> list[Any]:
    """The content notice, then a button for each example. Returns the events that follow the filling of `boxes`.

    The buttons carry names, not the examples' words, so nobody reads an insult without asking for one.
    """
    markup(_NOTICE)
    with gr.Row(elem_classes="examples"):
        buttons = [gr.Button(name, size="sm", scale=0, min_width=0) for name in examples]
    return [
        button.click(None, outputs=list(boxes), js=f"() => {json.dumps(values if len(boxes) > 1 else values[0])}").then
        for button, values in zip(buttons, examples.values(), strict=True)
    ]
