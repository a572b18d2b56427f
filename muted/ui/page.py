"""The page: a heading, the switch that blurs, and the tabs."""

from importlib.resources import files
from typing import Any

import gradio as gr

from muted.render.html import stylesheet
from muted.scan.report import report_styles
from muted.serve.service import Service
from muted.ui import api, parts
from muted.ui.answers import Answers
from muted.ui.blocks import PrivateBlocks
from muted.ui.storage import Storage
from muted.ui.tabs import about, attacks, file, highlight, stereotypes

_STATIC = files(__package__) / "static"
# The stylesheet reads the switch's state, so it asks nothing of the server.
_MASTHEAD = """<header id="masthead">
<div><h1>Muted</h1><p>What is offensive in a post, and how far to trust the model that says so.</p></div>
<label id="blur"><input type="checkbox" role="switch">Blur offensive words</label>
</header>"""


def build(service: Service, storage: Storage, answers: Answers) -> PrivateBlocks:
    with PrivateBlocks(storage, title="Muted", fill_width=True) as app:
        parts.markup(_MASTHEAD)
        with gr.Tabs(elem_id="tabs"):
            with gr.Tab("Highlight"):
                highlight.build(service, answers)
            with gr.Tab("Stereotypes"):
                stereotypes.build(service, answers)
            with gr.Tab("Attacks"):
                attacks.build(service, answers)
            with gr.Tab("File"):
                file.build(service, storage, answers)
            with gr.Tab("About"):
                about.build(service)
        api.build(service)
    return app


def appearance() -> dict[str, Any]:
    """The keywords of `launch` that set the look. Gradio serves the theme's fonts itself."""
    theme = gr.themes.Base(primary_hue="violet", secondary_hue="violet", neutral_hue="slate", radius_size="lg").set(
        body_background_fill="*neutral_50",
        body_text_color_subdued="*neutral_600",
        block_info_text_color="*neutral_600",
        block_title_text_color="*neutral_800",
        block_title_text_weight="600",
        input_border_width="1px",
        input_background_fill="white",
        input_background_fill_dark="*neutral_900",
        input_border_color="*neutral_300",
        input_placeholder_color="*neutral_500",
        input_placeholder_color_dark="*neutral_400",
        button_primary_background_fill="*primary_600",
        button_primary_background_fill_hover="*primary_700",
        color_accent="*primary_600",
    )
    style, *scripts = ((_STATIC / name).read_text(encoding="utf-8") for name in ("page.css", "answers.js", "blur.js"))
    return {
        "theme": theme,
        "head": f"<style>{stylesheet()}{report_styles()}{style}</style><script>{''.join(scripts)}</script>",
        "favicon_path": str(_STATIC / "icon.svg"),
        "footer_links": ["api"],
    }
