"""Pieces that every tab uses, so that the tabs look and behave alike."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import gradio as gr

from muted.render.html import ROOT_CLASS, escape
from muted.serve.models import Models

NO_POST = "Type or paste a post first, or choose an example."
_NOTICE = (
    '<h2 class="examples-title">Examples</h2>'
    '<p class="notice"><b>Content notice.</b> They hold insults or stereotypes, though no slurs. '
    "The switch at the top blurs what Muted finds.</p>"
)
_QUOTED = re.compile(r"""((?<!\w)['"].*['"])""", re.DOTALL)


def markup(value: str, **options: Any) -> gr.HTML:
    # Gradio's default script makes every click an event, and its default styles fight the heat map's.
    return gr.HTML(value, js_on_load=None, apply_default_css=False, **options)


def introduction(sentence: str) -> None:
    markup(f'<p class="introduction">{sentence}</p>')


def output(name: str, hint: str) -> None:
    """The panel where a tab answers. static/answers.js fills it."""
    markup(
        '<div class="status" hidden><span role="status"></span><progress aria-label="Progress"></progress>'
        '<button type="button" class="cancel">Cancel</button></div>'
        f'<div class="content" aria-live="polite"></div><p class="hint">{hint}</p>',
        elem_id=f"{name}-answer",
        elem_classes="answer",
    )


def connect(
    name: str,
    asks: Sequence[Any],
    *,
    subject: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    updates: Mapping[str, Any] | None = None,
) -> None:
    """Send the fields to the handler `name` on each of the events `asks`, and show its answer in the tab's panel.

    A change of `subject` withdraws the answer, and one of `settings` asks again. The answer may carry `updates`.
    """
    fields, updates = {**subject, **(settings or {})}, updates or {}
    form = json.dumps({"name": name, "fields": list(fields), "subject": list(subject), "updates": list(updates)})
    wiring: dict[str, Any] = {"inputs": list(fields.values()), "outputs": list(updates.values())}
    for listen in asks:
        listen(None, js=f"(...values) => muted.ask({form}, values)", **wiring)
    changes = [field.change for field in fields.values()]
    gr.on(changes, None, js=f"(...values) => muted.changed({form}, values)", **wiring)


def follow(name: str, fields: Mapping[str, Any], *, updates: Mapping[str, Any]) -> None:
    """Keep the components `updates` in step with `fields`, through the handler `name`."""
    form = json.dumps({"name": name, "fields": list(fields), "updates": list(updates)})
    script = f"(...values) => muted.follow({form}, values)"
    gr.on([field.change for field in fields.values()], None, list(fields.values()), list(updates.values()), js=script)


def panel(*pieces: str) -> str:
    return f'<div class="{ROOT_CLASS}">{"".join(pieces)}</div>'


def section(title: str, body: str) -> str:
    return f"<section><h2>{title}</h2>{body}</section>" if body else ""


def percent(threshold: float) -> str:
    return f"{100 * threshold:.3g}%"


def cut_off(model: str, verdict: str, threshold: float) -> str:
    """Which model gave a verdict, and from what score it gives one."""
    sentence = f"<b>{escape(model)}</b> {verdict} from a score of {percent(threshold)}."
    return f'<p class="mu-note cut-off">{sentence}</p>'


def problem(sentence: str) -> str:
    """A refusal stands in the answer's place, where it cannot be missed."""
    return f'<p class="problem" role="alert">{quoting(sentence)}</p>'


def quoting(sentence: str) -> str:
    """A message as HTML. What it quotes from a file may be abuse, and is blurred with the rest."""
    pieces = map(escape, _QUOTED.split(sentence))
    return "".join(f'<span class="mu-sensitive">{text}</span>' if odd % 2 else text for odd, text in enumerate(pieces))


def post_box(name: str, limit: int) -> gr.Textbox:
    # No `max_length`: a browser enforces it by cutting pasted text short in silence.
    placeholder = f"Paste a post of up to {limit:,} characters"
    return gr.Textbox("", label="Post", placeholder=placeholder, lines=3, max_lines=12, elem_id=name)


def model_picker(models: Models, label: str = "Model", value: str | None = None) -> gr.Dropdown:
    return gr.Dropdown(
        list(models.listed),
        value=value or models.default,
        label=label,
        info="Many models read English only." + " You can type any Hub id or folder." * models.any_model,
        allow_custom_value=models.any_model,
        filterable=models.any_model,
    )


def example_buttons(examples: Mapping[str, Sequence[str]], boxes: Sequence[Any]) -> list[Any]:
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
