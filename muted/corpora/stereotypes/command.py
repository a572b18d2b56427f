"""Build the Stereotype Intent Entailment data from Social Bias Frames."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from muted.corpora.stereotypes import build, default_folder
from muted.corpora.stereotypes.rows import read_rows
from muted.errors import MutedError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m muted.stereotypes.data", description=__doc__)
    parser.add_argument("--folder", type=Path, default=default_folder(), help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print("Building. The first run takes five to ten minutes on one core.", file=sys.stderr)
    try:
        folder = build(args.folder, seed=args.seed)
    except (MutedError, OSError) as error:
        parser.exit(2, f"{error}\n")
    paper_style = 0
    for path in sorted(folder.glob("*.jsonl")):
        labels = Counter(str(row["label"]) for row in read_rows(path))
        shares = ", ".join(f"{label} {count:,}" for label, count in sorted(labels.items()))
        print(f"{path.name:18}{labels.total():>8,}  {shares}")
        paper_style += labels.total() if path.stem in ("train", "dev", "test") else 0
    print(f"{paper_style:,} paper-style pairs (the paper has 220,000) in {folder}")
