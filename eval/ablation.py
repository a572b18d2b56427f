"""What the hints and the edits gain: short runs of the accurate detector, with and without each."""

import argparse
import sys
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Any

import regex

from eval import results_io
from muted.attacks.disguises import typo
from muted.cache import cache_folder
from muted.corpora.record import LABELS
from muted.training.batches import LONGEST
from muted.training.detector import DetectorRecipe
from muted.training.model import Model, Task
from muted.training.stages import dev_figures, finished, on_main_process

EFFORT = 0.02
VARIANTS: dict[str, dict[str, Any]] = {
    "The recipe": {},
    "Without hints": {"hints": False},
    "Without edits": {"edits": False},
}
SHOWN = ("olid", "germeval2018", "offendes", "told-br", "dynahate", "cold", "written")


_LONG_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}]{5,}")


def measure(options: dict[str, Any]) -> dict[str, dict[str, float]]:
    """A variant works in a folder of its own, on the data of the default recipe."""
    default = DetectorRecipe(cache_folder("detector"))
    own = replace(default, work=cache_folder("ablation") / ("-".join(options) or "default"), effort=EFFORT, **options)
    default.claim()
    own.claim()
    data = default.data()
    if not finished(link := own.work / data.name):
        on_main_process(lambda: link.symlink_to(data))
    model, posts, rng = Model(own.teacher(), Task(LABELS, independent=True)), own.watched(), Random(0)
    mistyped = [
        post._replace(text=_LONG_WORD.sub(lambda word: typo(word[0], rng), post.text), spans=None, pairs=[])
        for post in posts
    ]
    return {"plain": dev_figures(model, posts, LONGEST), "typos": dev_figures(model, mistyped, LONGEST)}


def markdown(results: dict[str, Any]) -> str:
    rows = [
        [name, *map(dev["plain"].get, SHOWN), fmean(dev["plain"].values()), fmean(dev["typos"].values())]
        for name, dev in results["variants"].items()
    ]
    return "\n\n".join(
        [
            f"`python -m eval.ablation`. AUC on dev data after {results['effort']:.1%} of the teacher's training, one"
            " seed each, on 120 posts of each corpus and language. `written` is model-labelled. The mean is over all"
            " corpora, and the last column has a typo in every word of five letters or more. A longer run may change"
            " the gaps.",
            results_io.table(["", *SHOWN, "Mean", "With typos"], rows),
        ]
    )


def main() -> None:
    argparse.ArgumentParser(prog="python -m eval.ablation", description=__doc__).parse_args()
    print("Models that are not in the cache are trained first: about half an hour on one core.", file=sys.stderr)
    results = {"effort": EFFORT, "variants": {name: measure(options) for name, options in VARIANTS.items()}}

    def report() -> None:
        results_io.save("ablation", results)
        print(markdown(results))

    on_main_process(report)


if __name__ == "__main__":
    main()
