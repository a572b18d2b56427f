"""What the hints and the task-agnostic distillation gain: a short stage 2 with and without each."""

import argparse
import json
import sys
from dataclasses import replace
from statistics import fmean
from typing import Any

from eval import results_io
from muted.cache import cache_folder
from muted.training.detector import DetectorRecipe
from muted.training.stages import DEV_FIGURES, on_main_process

EFFORT = 0.06
_FIRST_LAYERS = {"layers": (0, 1, 2, 3), "relations_teacher": None}
VARIANTS: dict[str, dict[str, Any]] = {
    "plain": {"hinted": False, **_FIRST_LAYERS},
    "hints": _FIRST_LAYERS,
    "spread": {"relations_teacher": None},
    "shipped": {},
}
_OPTIONS = ("hinted", "layers", "relations_teacher", "relation_texts")
SHOWN = ("olid", "germeval2018", "offendes", "told-br", "dynahate", "gahd")


def recipe(variant: str) -> DetectorRecipe:
    """A variant works in a folder of its own, on what it has in common with the default recipe."""
    default = DetectorRecipe(cache_folder("detector"))
    own = replace(default, work=cache_folder("stages") / variant, effort=EFFORT, **VARIANTS[variant])
    shared = [default.data()]
    if (own.hinted, own.layers) == (default.hinted, default.layers):
        shared += [default.student()] if VARIANTS[variant] else [default.student(), default.relations()]

    def share() -> None:
        own.work.mkdir(parents=True, exist_ok=True)
        for folder in shared:
            if not (own.work / folder.name).exists():
                (own.work / folder.name).symlink_to(folder)

    on_main_process(share)
    return own


def markdown(results: dict[str, Any]) -> str:
    rows = [
        [
            "yes" if row["hinted"] else "no",
            ", ".join(str(layer + 1) for layer in row["layers"]),
            f"`{teacher.split('/')[-1]}`, {row['relation_texts']:,} texts" if teacher else "none",
            *map(row["dev"].get, SHOWN),
            row["mean"],
        ]
        for row in results["variants"].values()
        for teacher in [row["relations_teacher"]]
    ]
    return "\n\n".join(
        [
            "## What the hints and stage 1 gain",
            f"`python -m eval.stages`. Macro-F1 after {results['effort']:.0%} of stage 2, one seed each, on 350 dev"
            " posts of each of eight corpora. The mean is over all eight; a gap under about 0.015 may be chance.",
            results_io.table(["Hints", "Layers kept", "Stage 1 teacher", *SHOWN, "Mean"], rows),
        ]
    )


def main() -> None:
    argparse.ArgumentParser(prog="python -m eval.stages", description=__doc__).parse_args()
    print("Models that are not in the cache are trained first: about an hour on one core.", file=sys.stderr)
    variants = {}
    for name in VARIANTS:
        own = recipe(name)
        dev = json.loads((own.sentences() / DEV_FIGURES).read_bytes())
        variants[name] = {option: getattr(own, option) for option in _OPTIONS} | {
            "dev": dev,
            "mean": fmean(dev.values()),
        }
    results = {"effort": EFFORT, "variants": variants}

    def report() -> None:
        results_io.save("stages", results)
        print(markdown(results))

    on_main_process(report)


if __name__ == "__main__":
    main()
