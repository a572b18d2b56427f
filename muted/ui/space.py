"""The folder that a Hugging Face Space runs."""

import re
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import SpaceCard, SpaceCardData
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from muted.checkpoint import Checkpoint
from muted.checkpoint.locate import DETECTORS, SHIPPED_MODELS, locate
from muted.errors import MutedError
from muted.hub.uploading import check_empty
from muted.policy import Policy
from muted.policy.labels import LabelRules
from muted.spans.parser import PIPELINES

# A Space defaults to 3.10, which is too old for `transformers`.
_PYTHON = "3.11"
_PIPELINE_VERSION = "3.8.0"
_PIPELINE_WHEEL = "https://github.com/explosion/spacy-models/releases/download/{0}-{1}/{0}-{1}-py3-none-any.whl"
# PyPI's torch for Linux brings gigabytes of CUDA libraries.
_CPU_TORCH = "--extra-index-url https://download.pytorch.org/whl/cpu"
_NOT_RUN_BY_THE_APP = ("training", "corpora")

POLICY_FILE = "policy.toml"

_ENTRY_POINT = '''"""The Space's entry point, written by `muted deploy`."""

import os
import sys
from pathlib import Path

from muted.cli import main

if __name__ == "__main__":
    os.environ.setdefault("MUTED_MODELS", {models!r})
    policy = Path(__file__).with_name({policy!r})
    options = ["--policy", str(policy)] if policy.exists() else []
    sys.exit(main(["app", "--public", *options, *sys.argv[1:]]))
'''
_README = """# Muted

Shows which words in a post are offensive and whom they target, checks whether a post implies a stereotype, and shows
how easily a classifier is fooled. The app's About tab gives the languages, the figures, the limits and the papers.

Content notice: the examples hold insults and stereotypes, though no slurs. NOTICE credits the data and the models.
"""


def find_clone() -> Path:
    """The clone that Muted runs from, or else the current folder. An installed package has no requirements.txt."""
    for folder in (Path(__file__).parents[2], Path.cwd()):
        if (folder / "requirements.txt").is_file() and (folder / "muted" / "ui").is_dir():
            return folder
    raise MutedError("A Space is assembled from a clone of Muted. Run this command in one.")


def assemble(clone: Path, folder: Path, models: Sequence[str], policy: Policy | None = None) -> None:
    """Write the Space into `folder`, which must be new or empty. Its visitors may use `models` and no others."""
    hub_models = [_hub_id(model) for model in models if model not in DETECTORS]
    if policy and models[0] in DETECTORS:
        # Fail here, and not when the Space starts. A Hub model's labels are not known without a download.
        default = Checkpoint.load(models[0])
        LabelRules(policy, default.labels, default.settings.threshold)
    requirements = _requirements(clone)
    if not (gradio := re.fullmatch(r"gradio==([\w.]+)", requirements["gradio"])):
        raise MutedError("requirements.txt pins no Gradio version, which a Space needs. Add a gradio==X line.")
    checkpoints = [locate(name) for name in SHIPPED_MODELS]
    if folder.resolve().is_relative_to((clone / "muted").resolve()):
        raise MutedError(f"{folder} lies inside the package that is to be copied. Name a folder elsewhere.")
    check_empty(folder)

    shutil.copytree(clone / "muted", folder / "muted", ignore=_left_out)
    for checkpoint in checkpoints:
        shutil.copytree(checkpoint, folder / "muted" / "checkpoints" / checkpoint.name, ignore=_left_out)
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(clone / name, folder)
    wheels = [_PIPELINE_WHEEL.format(pipeline, _PIPELINE_VERSION) for pipeline in PIPELINES.values()]
    written = {
        "app.py": _ENTRY_POINT.format(models=" ".join(models), policy=POLICY_FILE),
        "requirements.txt": "\n".join([_CPU_TORCH, *requirements.values(), *wheels, ""]),
        "README.md": SpaceCard(f"---\n{_front_matter(gradio[1], hub_models)}\n---\n\n{_README}").content,
    }
    if policy:
        written[POLICY_FILE] = policy.to_toml()
    for name, text in written.items():
        (folder / name).write_text(text, encoding="utf-8")


def _requirements(clone: Path) -> dict[str, str]:
    """The app's own dependencies by name, each with its pin from requirements.txt.

    A Space adds Gradio's extras, which want older versions of some indirect dependencies, so those stay unpinned.
    """
    project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = _by_name((clone / "requirements.txt").read_text(encoding="utf-8").splitlines())
    wanted = _by_name([*project["dependencies"], *_extra(project, "app")])
    return {name: pins.get(name, line) for name, line in sorted(wanted.items())}


def _extra(project: dict[str, Any], name: str) -> Iterator[str]:
    for line in project["optional-dependencies"][name]:
        if (requirement := Requirement(line)).name != project["name"]:
            yield line
        else:
            for included in requirement.extras:
                yield from _extra(project, included)


def _by_name(lines: list[str]) -> dict[str, str]:
    found = (re.match(r"(\w[\w.-]*)[^#]*", line) for line in lines)
    return {canonicalize_name(line[1]): line[0].strip() for line in found if line}


def _front_matter(gradio_version: str, hub_models: list[str]) -> SpaceCardData:
    return SpaceCardData(
        title="Muted",
        emoji="🔇",
        colorFrom="purple",
        colorTo="gray",
        short_description="Offensive words and their targets, in many languages",
        sdk="gradio",
        sdk_version=gradio_version,
        python_version=_PYTHON,
        app_file="app.py",
        license="apache-2.0",
        models=hub_models,
    )


def _hub_id(model: str) -> str:
    name = model.partition("#")[0]
    advice = f"A Space cannot load {model!r}. Give a shipped detector or a Hub id; `muted publish` uploads a folder."
    try:
        validate_repo_id(name)
    except HFValidationError:
        raise MutedError(advice) from None
    if Path(name).exists() or len(model.split()) > 1:
        raise MutedError(advice)
    return name


def _left_out(_parent: str, names: list[str]) -> list[str]:
    """A Space's files are for all to see, so hidden files and the owner's own checkpoints stay behind."""
    return [
        name for name in names if name.startswith(".") or name in ("__pycache__", "checkpoints", *_NOT_RUN_BY_THE_APP)
    ]
