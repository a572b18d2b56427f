"""The figures on long text as Markdown."""

from collections.abc import Sequence
from typing import Any

from eval.models import back_ends, in_table_order
from eval.results_io import percent, table

Figures = dict[str, Any]

PADDINGS = (50, 200, 2000)

_METHOD = """\
`python -m eval.passages`. Each English or German post that is caught alone is set in the middle of NTREX news, and is
still caught if a passage that overlaps it offends. Clean documents have 2,000 words of that news, of Python's
reference, or of packages' READMEs and licences. Nobody labelled them. The news quotes an insult here and there, and is
among the training text."""
_FURTHER = """\
Other long text is flagged more often, so judge a page by `offensive_share`. A thread joins 2,000 words of comments that
people labelled clean."""
_CAUGHT = ["Caught alone", *(f"Inside {tokens:,} tokens" for tokens in PADDINGS)]
_CLEAN = ["Clean documents", "Flagged", "Not scored", "Greatest `offensive_share`"]


def summary(results: Figures, models: Sequence[str]) -> str:
    lines = [
        [f"`{model}`", *_caught(list(figures["caught"].values())), *_clean(list(figures["clean"].values()))]
        for model in models
        if (figures := results["models"].get(model))
    ]
    further = [
        [f"`{model}`", kind, *_clean([counts])]
        for model in models
        for kind, counts in results["models"].get(model, {}).get("further", {}).items()
    ]
    tables = table(["Model", *_CAUGHT, *_CLEAN], lines), table(["Model", "Kind", *_CLEAN], further)
    return "\n\n".join([_METHOD, tables[0], _FURTHER, tables[1]])


def markdown(results: Figures) -> str:
    models = in_table_order(results["models"])
    parts = [back_ends(results), summary(results, models)]
    for model in models:
        figures = results["models"][model]
        parts += [
            f"### `{model}`",
            table(["Posts", *_CAUGHT], ([name, *_caught([each])] for name, each in figures["caught"].items())),
            table(["Kind", *_CLEAN], ([kind, *_clean([each])] for kind, each in figures["clean"].items())),
        ]
        if "sweep" in figures:
            lines = [[size, *map(percent, shares)] for size, shares in figures["sweep"].items()]
            parts += [
                f"Dev data picks a `long_text` of {figures['best_long_text']}.",
                table(["`long_text`", "Flagged with a post inside 2,000 tokens", "Clean documents flagged"], lines),
            ]
    return "\n\n".join(parts)


def _caught(corpora: list[Figures]) -> list[object]:
    alone, *inside = (sum(counts[str(key)] for counts in corpora) for key in ("alone", *PADDINGS))
    return [alone, *(percent(count / alone if alone else None) for count in inside)]


def _clean(kinds: list[Figures]) -> list[object]:
    documents, flagged, unscored = (
        sum(counts[key] for counts in kinds) for key in ("documents", "flagged", "unscored")
    )
    return [documents, percent(flagged / documents), unscored, percent(max(each["greatest_share"] for each in kinds))]
