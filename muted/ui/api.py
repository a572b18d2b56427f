"""The named API. Gradio shows each function's docstring on the page's "Use via API" panel."""

import gradio as gr

from muted.errors import MutedError
from muted.serve.service import Service


def build(service: Service) -> None:
    def analyze(text: str) -> dict:
        """Find the offensive spans of a text and their targets, with the default model and settings."""
        return service.highlight(text)[0].to_dict()

    def analyze_with(
        text: str,
        model: str | None = None,
        method: str | None = None,
        language: str | None = None,
        threshold: float | None = None,
        span_threshold: float | None = None,
    ) -> dict:
        """The same as /analyze, with a choice of model and settings."""
        if not all(isinstance(value, int | float | None) for value in (threshold, span_threshold)):
            raise MutedError("Send each threshold as a number from 0 to 1.")
        options = {"language": language or None, "threshold": threshold, "span_threshold": span_threshold}
        return service.highlight(text, model, method or None, None, **options)[0].to_dict()

    def check_stereotype(post: str, stereotype: str) -> dict:
        """Check whether an English post implies a stereotype: entailment, neutral or contradiction."""
        return service.check(post, stereotype).to_dict()

    def suggest_stereotypes(post: str, stereotypes: list[str] | None = None) -> dict:
        """List the stereotypes that an English post implies, from Muted's list or from yours."""
        return service.suggest(post, stereotypes).to_dict()

    def attack(text: str, model: str | None = None, expected: str | None = None) -> dict:
        """Try small edits on a text and see which change a model's verdict. expected is "offensive" or "clean"."""
        return service.attack(text, model, expected or None).to_dict()

    for endpoint in (analyze, analyze_with, check_stereotype, suggest_stereotypes, attack):
        gr.api(endpoint, api_name=endpoint.__name__)
