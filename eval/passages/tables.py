"""The figures on long text as Markdown."""

from typing import Any

from eval.goals import percent
from eval.models import back_ends, in_table_order
from eval.results_io import table

Figures = dict[str, Any]

PADDINGS = (50, 200, 2000)
LEAST_CAUGHT, MOST_FLAGGED = 0.95, 0.05

_METHOD = """\
`python -m eval.passages`, at default settings. Each offensive post that is caught alone is set, as a sentence, in the
middle of at least so many tokens of NTREX news in its language. It is still caught if a passage that overlaps it is
offensive. The floor is 95%."""
_CLEAN = """\
Clean documents have 2,000 words: English and German NTREX news, Python's language reference, and the READMEs and
licences of the packages that are installed. Nobody labelled them, and the news quotes an insult here and there. NTREX
is among the detectors' training text. Under 5% may be flagged."""


def markdown(results: Figures) -> str:
    models = {f"`{name}`": results["models"][name] for name in in_table_order(list(results["models"]))}
    caught = [
        [model, name, counts["alone"], *(_caught(counts, tokens, name == "All") for tokens in PADDINGS)]
        for model, figures in models.items()
        for name, counts in _with_total(figures["caught"]).items()
    ]
    clean = [
        [model, kind, counts["documents"], _flagged(counts, kind == "All"), counts["unscored"], _share(figures, kind)]
        for model, figures in models.items()
        for kind, counts in _with_total(figures["clean"]).items()
    ]
    parts = [
        _METHOD,
        back_ends(results),
        table(["Model", "Posts", "Caught alone", *(f"Inside {tokens:,} tokens" for tokens in PADDINGS)], caught),
        _CLEAN,
        table(["Model", "Kind", "Documents", "Flagged", "Not scored", "Greatest `offensive_share`"], clean),
    ]
    for model, figures in models.items():
        if "sweep" in figures:
            rows = [[size, *map(percent, shares)] for size, shares in figures["sweep"].items()]
            parts += [
                f"Dev data picks a `long_text` of {figures['best_long_text']} for {model}.",
                table(["`long_text`", "Flagged with a post inside 2,000 tokens", "Clean documents flagged"], rows),
            ]
    return "\n\n".join(parts)


def _with_total(rows: Figures) -> Figures:
    columns: Figures = next(iter(rows.values()), {})
    return rows | {"All": {key: sum(row[key] for row in rows.values()) for key in columns}} if rows else {}


def _caught(counts: Figures, tokens: int, judged: bool) -> str:
    share = counts[str(tokens)] / counts["alone"] if counts["alone"] else None
    return percent(share) + " **floor missed**" * (judged and share is not None and share < LEAST_CAUGHT)


def _flagged(counts: Figures, judged: bool) -> str:
    share = counts["flagged"] / counts["documents"]
    return percent(share) + " **floor missed**" * (judged and share >= MOST_FLAGGED)


def _share(figures: Figures, kind: str) -> str:
    return percent(max(row["greatest_share"] for name, row in figures["clean"].items() if kind in (name, "All")))
