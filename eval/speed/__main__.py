"""Measure speed and memory beside toxic-bert. Run it on a machine that does nothing else."""

import argparse
import platform
import re
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from eval import results_io
from eval.speed import measures, rivals
from eval.speed.tables import PIPELINE, RIVAL_ONNX, SHIPPED, Figures, markdown
from muted import Muted
from muted.corpora import load
from muted.runtime.onnx_runtime import usable_cores

_SCANNED_ROWS = (1_000, 10_000)
_STEPPED_POSTS = 60


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    best = next((flag for flag in ("amx_int8", "avx512_vnni", "avx_vnni", "avx2") if flag in text), None)
    return (name[1] if name else platform.processor()) + (f" ({best.upper()})" if best else "")


def _on_cpu(detector: Muted, scorers: dict[str, rivals.Scorer], posts: list[str], scratch: Path) -> Figures:
    from eval.speed.agreement import agreement

    both = {SHIPPED: detector, "toxic-bert": Muted.from_pretrained(rivals.folder(), device="cpu")}
    return {
        "hardware": _processor(),
        "cores": usable_cores(),
        "rates": measures.throughput(scorers | {RIVAL_ONNX: rivals.int8_onnx(scratch)}, posts),
        "latency_ms": measures.latency(detector, posts),
        "cold_start_s": measures.cold_start(),
        "memory": [
            {"format": name, "rows": rows, "megabytes": measures.scan_memory(posts, rows, scratch / f"{rows}.{suffix}")}
            for name, suffix in (("CSV", "csv"), ("JSON Lines", "jsonl"))
            for rows in _SCANNED_ROWS
        ],
        "outside_products": measures.outside_products(posts, scratch),
        "paper_steps": {name: measures.paper_steps(model, posts[:_STEPPED_POSTS]) for name, model in both.items()},
        "agreement": agreement(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.speed", description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu", help="on cuda, only posts a second")
    parser.add_argument("--every", type=int, default=4, metavar="N", help="time every Nth post (default: 4)")
    args = parser.parse_args()
    posts = [record.text for record in load("tsd", "test")][:: args.every]
    detector = Muted.from_pretrained(device=args.device)
    scorers: dict[str, rivals.Scorer] = {
        SHIPPED: lambda texts: deque(detector.analyze_many(texts), maxlen=0),
        PIPELINE: rivals.sorted_pipeline(args.device),
    }
    if args.device == "cuda":
        figures = {"hardware": torch.cuda.get_device_name(), "rates": measures.throughput(scorers, posts)}
    else:
        with TemporaryDirectory() as scratch:
            figures = _on_cpu(detector, scorers, posts, Path(scratch))
    results = results_io.load("speed") | {args.device: {"posts": len(posts), **figures}}
    results_io.save("speed", results)
    print(markdown(results))


if __name__ == "__main__":
    main()
