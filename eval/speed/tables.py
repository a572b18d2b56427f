"""The speed figures as Markdown."""

from typing import Any

from eval.results_io import table

Figures = dict[str, Any]

PIPELINE, RIVAL_ONNX, SHIPPED = "toxic-bert, pipeline", "toxic-bert, int8 ONNX", "Muted"
_DOLLARS_A_CORE_HOUR = 0.04
_PAPER_STEPS = {"The paper's Piccolo, on one core of its machine": {"prediction": 20, "heat": 220, "view": 410}}


def markdown(results: Figures) -> str:
    parts = ["## Speed"]
    if cpu := results.get("cpu"):
        parts += _cpu(cpu)
    if gpu := results.get("cuda"):
        parts += [
            f"On one {gpu['hardware']}, both in half precision, on {gpu['posts']:,} posts"
            " (`python -m eval.speed --device cuda`). There one core, preparing the text, sets Muted's pace.",
            _rates(gpu["rates"]),
        ]
    return "\n\n".join(parts)


def _rates(rates: Figures) -> str:
    rows = ([name, f"{rate:,.1f}", f"{rates[SHIPPED] / rate:.1f}×"] for name, rate in rates.items())
    return table(["", "Posts a second", "Muted is faster by"], rows)


def _goal(name: str, value: float, unit: str, floor: float, aim: float) -> list[str]:
    sign = 1 if aim > floor else -1
    reached = "aim reached" if sign * value >= sign * aim else "floor reached, aim missed"
    outcome = reached if sign * value >= sign * floor else "**floor missed**"
    return [name, *(f"{number:.3g}{unit}" for number in (value, floor, aim)), outcome]


def _cpu(cpu: Figures) -> list[str]:
    rates, agreement = cpu["rates"], cpu["agreement"]
    goals = [
        _goal("Posts a second, over toxic-bert's pipeline", rates[SHIPPED] / rates[PIPELINE], "×", 20, 30),
        _goal("One post, analysed and rendered, median (paper: 650 ms)", cpu["latency_ms"], " ms", 15, 5),
        _goal("`muted check` from a cold start", cpu["cold_start_s"], " s", 2, 0.7),
        _goal("Peak memory of `muted scan`", max(run["megabytes"] for run in cpu["memory"]), " MB", 600, 300),
    ]
    memory = "; ".join(
        f"{run['megabytes']:.0f} MB for {run['rows']:,} rows of {run['format']}" for run in cpu["memory"]
    )
    paper_steps = cpu["paper_steps"] | _PAPER_STEPS
    core_hours = 1e9 / rates[SHIPPED] * cpu["cores"] / 3600
    widest_f1 = max(gap for settings in agreement["f1"].values() for gap in settings.values())
    return [
        f"`python -m eval.speed`, on {cpu['hardware']} with {cpu['cores']} cores, on {cpu['posts']:,} Toxic Spans test"
        " posts. Muted runs end to end, with spans and targets. toxic-bert gives scores only: in a `transformers`"
        " pipeline with length-sorted batches, and quantised and run as Muted is. The three take turns.",
        table(["Figure", "Measured", "Floor", "Aim", "Outcome"], goals),
        _rates(rates),
        f"`muted scan` peaks at {memory}. Of Muted's time, {cpu['outside_products']:.0%} is spent outside matrix"
        f" multiplication. At this rate a billion posts take {core_hours:,.0f} core-hours, which is"
        f" ${core_hours * _DOLLARS_A_CORE_HOUR:,.0f} at an assumed ${_DOLLARS_A_CORE_HOUR} a core-hour.",
        f"On {agreement['posts']:,} test posts of Toxic Spans, TBO and OLID, int8 ONNX and torch agree on"
        f" {agreement['verdicts']:.1%} of verdicts (floor: 99%). Scores differ by {agreement['score_gap']:.3f} on"
        f" average and {agreement['widest']:.3f} at most, and span figures by {widest_f1:.3f} at most (floor: 0.01).",
        "The paper's Table 3, as mean milliseconds for one post. The spaCy view holds finding the targets, for which"
        " toxic-bert needs a parse, and drawing them with displaCy.",
        table(
            ["", "Prediction", "Heat map", "spaCy view"],
            ([name, *(f"{value:.1f}" for value in steps.values())] for name, steps in paper_steps.items()),
        ),
    ]
