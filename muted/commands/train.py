"""`muted train`: the recipes of the shipped checkpoints, and adapting the detector."""

import argparse
import warnings
from logging import ERROR, getLogger
from pathlib import Path
from typing import Any

from muted.cache import cache_folder
from muted.checkpoint.locate import DETECTOR
from muted.commands.file_options import add_layout_options, layout_from
from muted.errors import MutedError, require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recipes = parser.add_subparsers(dest="recipe", required=True, metavar="RECIPE")

    def recipe(name: str, summary: str, output: Path) -> argparse.ArgumentParser:
        own = recipes.add_parser(name, help=summary, description=summary, argument_default=argparse.SUPPRESS)
        own.add_argument("-o", "--output", type=Path, default=output, help="new folder (default: %(default)s)")
        own.add_argument("--work", type=Path, default=None, help="folder for the stages (default: in your cache)")
        own.add_argument("--effort", type=_positive, default=1.0, help="a factor on the length of training")
        own.add_argument("--seed", type=int, default=0)
        return own

    adapt = recipe("adapt", "Fine-tune the detector on your own labelled file.", Path("adapted-detector"))
    adapt.add_argument("file", type=Path, help="a table with a text and a label in each row")
    adapt.add_argument("--label-column", default=None, help="default: the evident one")
    adapt.add_argument("--model", default=DETECTOR, help="a detector that Muted trained (default: %(default)s)")
    adapt.argument_default = None
    add_layout_options(adapt)

    detector = recipe("detector", "Train both detectors from the public corpora.", Path("trained-detector"))
    checker = recipe("checker", "Train the stereotype checker from Social Bias Frames.", Path("trained-checker"))
    for student in (detector, checker):
        student.add_argument("--student", dest="start", help="the pretrained model that training starts from")
        student.add_argument("--layers", type=_numbers, help="the layers that the student keeps, such as 0,3,7,11")
        student.add_argument("--vocabulary", type=int, help="the number of tokens to keep")
        student.add_argument("--neurons", type=int, help="the number of feed-forward neurons to keep in a layer")
    detector.add_argument("--fast-output", type=Path, help="new folder for the fast one (default: OUTPUT-fast)")
    detector.add_argument(
        "--teacher", dest="larger_teacher", help="a larger model to learn from, such as FacebookAI/xlm-roberta-base"
    )
    detector.add_argument(
        "--without-spans", dest="spans", action="store_false", help="read no span corpus, as in the paper"
    )
    detector.add_argument("--scale", type=_positive, help="the share of the data to use, for a trial")
    checker.add_argument("--backbone", help="fine-tune this model whole instead, such as FacebookAI/roberta-base")


def run(args: argparse.Namespace) -> int:
    require("train", "torch", "transformers", "accelerate", "onnx", "onnxscript", "sklearn", "wordfreq")
    from transformers.utils import logging

    from muted.training.export import check_free
    from muted.training.stages import on_main_process

    # Every stage loads weights under new heads, which `transformers` would report at length.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    # The exporter warns that torchvision is missing, and of torch's own use of an old call.
    getLogger("torch.onnx").setLevel(ERROR)
    warnings.filterwarnings("ignore", ".*LeafSpec", FutureWarning)
    check_free(args.output)
    options: dict[str, Any] = {
        name: value for name, value in vars(args).items() if name not in ("command", "recipe", "output", "work")
    }
    if args.recipe == "detector":
        from muted.training.detector import DetectorRecipe

        fast = options.pop("fast_output", None) or args.output.with_name(f"{args.output.name}-fast")
        if fast.resolve() == args.output.resolve():
            raise MutedError("The two detectors need a folder each. Give another --fast-output.")
        check_free(fast)
        DetectorRecipe(args.work or cache_folder("detector"), **options).run(args.output, fast)
        on_main_process(lambda: print(f"The fast model is in {fast}."))
    elif args.recipe == "checker":
        from muted.training.checker import CheckerRecipe

        CheckerRecipe(args.work or cache_folder("stereotypes"), **options).run(args.output)
    else:
        from muted.tables import read_labelled
        from muted.training.adapt import adapt

        posts = read_labelled(args.file, label_column=args.label_column, layout=layout_from(args))
        adapt(posts, args.model, args.output, args.work or cache_folder("adapted"), args.effort, args.seed)
    on_main_process(lambda: print(f"The model is in {args.output}."))
    return 0


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("give a number above 0")
    return float(text)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))
