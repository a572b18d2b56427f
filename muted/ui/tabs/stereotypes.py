"""The Stereotypes tab. A stereotype is always shown as what the post implies, never on its own."""

from collections.abc import Iterable, Sequence

import gradio as gr

from muted.errors import MutedError
from muted.render.html import badge, escape, heat_scale, meter, shaded_text
from muted.results import Word
from muted.serve import limits
from muted.serve.service import Service
from muted.stereotypes.lists import parse_stereotypes
from muted.stereotypes.results import CONTRADICTION, ENTAILMENT, NEUTRAL, Suggestions, Verdict, WeightedWord
from muted.ui import parts
from muted.ui.answers import Answer, Answers, Visit

EXAMPLES = {
    "Find a stereotype": ["She should leave the boardroom to the men and get back to her kitchen.", ""],
    "Check one": ["Of course the car is dented, a woman was driving it.", "women are bad drivers"],
    "Only a mention": ["My sister drove us to the coast this weekend.", "women are bad drivers"],
}
_LABELS = {
    ENTAILMENT: ("Implies it", "bad", "The post implies the stereotype that"),
    NEUTRAL: ("Does not imply it", "good", "The post does not imply the stereotype that"),
    CONTRADICTION: ("Contradicts it", "unknown", "The post contradicts the claim that"),
}
_DOUBTFUL = ("Doubtful", "unknown", "The post may imply the stereotype that")
_NOT_A_FACT = '<p class="mu-note">This is a model\'s reading of what the post implies, not a fact about anyone.</p>'


def build(service: Service, answers: Answers) -> None:
    @answers.handler("stereotypes")
    def check(_visit: Visit, post: str, stereotypes: str) -> Answer:
        if not post.strip():
            raise MutedError(parts.NO_POST)
        listed = parse_stereotypes(stereotypes)
        if len(listed) == 1:
            found = verdict_view(service.check(post, listed[0]))
        else:
            found = suggestions_view(service.suggest(post, listed or None), own_list=bool(listed))
        checker = service.models.checker
        return Answer(parts.panel(parts.cut_off(checker.name, "calls a stereotype implied", checker.threshold)) + found)

    parts.introduction("Implicit hate has no rude word to highlight. See which stereotype an English post implies.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            post = parts.post_box("stereotypes-post", limits.STEREOTYPE_CHARACTERS)
            stereotypes = gr.Textbox(
                "",
                label="Stereotype (optional)",
                info="Leave it empty for suggestions from a list of common ones, or give your own, one on each line.",
                lines=2,
                max_lines=8,
            )
            button = gr.Button("Check", variant="primary")
            after_examples = parts.example_buttons(EXAMPLES, [post, stereotypes])
        with gr.Column(scale=3, min_width=300):
            parts.output("stereotypes", "What the post implies appears here.")
    asks = [button.click, post.submit, stereotypes.submit, *after_examples]
    parts.connect("stereotypes", asks, subject={"post": post, "stereotypes": stereotypes})


def verdict_view(verdict: Verdict) -> str:
    if verdict.label is None:
        return _unscored(verdict.error)
    label, tone, sentence = _DOUBTFUL if verdict.doubtful else _LABELS[verdict.label]
    calm = verdict.label != ENTAILMENT and not verdict.doubtful
    key = f'<div class="mu-legend">{heat_scale(calm=calm)}</div>'
    scores = "".join(meter(_LABELS[name][0], share) for name, share in verdict.probabilities.items())
    return parts.panel(
        f'<div class="mu-verdict">{badge(label, tone)}</div>',
        parts.section("Post", _shaded(verdict.post, verdict.post_words, calm)),
        parts.section(f"{sentence}…", _shaded(verdict.stereotype, verdict.stereotype_words, calm) + key),
        parts.section("The model's scores", f'<div class="scores">{scores}</div>{_NOT_A_FACT}'),
    )


def suggestions_view(suggestions: Suggestions, *, own_list: bool) -> str:
    if suggestions.error:
        return _unscored(suggestions.error)
    if not (suggestions or suggestions.doubtful):
        source = "your list" if own_list else "Muted's list of common stereotypes, which a model wrote"
        advice = f"The post implies none from {source}. To check another, type it in."
        return parts.panel(f'<div class="mu-verdict">{badge("None found", "good")}<span>{advice}</span></div>')
    heading = badge("Implies a stereotype", "bad") if suggestions else badge("Doubtful", "unknown")
    lists = _listed("The post implies that", suggestions), _listed("It may imply that", suggestions.doubtful)
    return parts.panel(f'<div class="mu-verdict">{heading}</div>', *lists, _NOT_A_FACT)


def _listed(opening: str, verdicts: Sequence[Verdict]) -> str:
    rows = "".join(
        f'<li><span><span class="mu-note">{opening}</span> <q class="mu-sensitive">{escape(verdict.stereotype)}</q>'
        f"</span>{meter('', verdict.probabilities[ENTAILMENT])}</li>"
        for verdict in verdicts
    )
    return rows and f'<ol class="mu-pairs suggestions">{rows}</ol>'


def _unscored(error: str | None) -> str:
    return parts.panel(f'<div class="mu-verdict">{badge("Not scored", "unknown")}{escape(error or "")}</div>')


def _shaded(text: str, words: Iterable[WeightedWord], calm: bool) -> str:
    heat = [Word(word.start, word.end, word.weight) for word in words]
    return shaded_text(text, heat, css_class="mu-sensitive" + " mu-calm" * calm)
