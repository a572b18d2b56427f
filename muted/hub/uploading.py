"""A set of files as one commit to a model repository or a Space."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, errors, get_token
from huggingface_hub.utils import validate_repo_id

from muted.errors import MutedError

Files = Mapping[str, Path | bytes]
"""From a path in the repository to the file, or its contents."""


def require_token() -> str:
    if token := get_token():
        return token
    raise MutedError("No Hugging Face token was found. Set HF_TOKEN to one with write access, or run 'hf auth login'.")


def check_repo_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except errors.HFValidationError:
        raise MutedError(f"{repo_id!r} is not a repository name. Give it as OWNER/NAME.") from None


def describe(files: Files) -> str:
    """A line for each file with its size, and the total."""
    sizes = {name: len(file) if isinstance(file, bytes) else file.stat().st_size for name, file in files.items()}
    lines = [f"{size:>13,}  {name}" for name, size in sorted(sizes.items())]
    return "\n".join([*lines, f"{sum(sizes.values()):>13,}  bytes in {len(sizes)} files"])


def check_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise MutedError(f"{folder} is not empty. Name a new folder.")


def write(files: Files, folder: Path) -> None:
    """Put the files into `folder`, which must be new or empty."""
    check_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        (folder / name).write_bytes(file if isinstance(file, bytes) else file.read_bytes())


def upload(
    files: Files,
    repo_id: str,
    *,
    message: str,
    repo_type: str = "model",
    private: bool = True,
    replaces: Sequence[str] = (),
) -> str:
    """Commit `files`, making the repository if need be, and return the commit's URL.

    `repo_type` is "model", or "space" for a Gradio Space. The same commit deletes the repository's other files that
    match a pattern in `replaces`. An existing repository keeps its visibility: a private upload to a public one is
    refused.
    """
    api = HfApi(token=require_token())
    check_repo_id(repo_id)
    with _hub_errors(repo_id):
        sdk = "gradio" if repo_type == "space" else None
        repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private, space_sdk=sdk, exist_ok=True).repo_id
        if private and not api.repo_info(repo_id, repo_type=repo_type).private:
            raise MutedError(f"{repo_id} exists and is public. Ask for a public upload, or choose another name.")
        stale = [
            CommitOperationDelete(name)
            for name in api.list_repo_files(repo_id, repo_type=repo_type)
            if name not in files and any(fnmatchcase(name, pattern) for pattern in replaces)
        ]
        added = [CommitOperationAdd(name, file) for name, file in files.items()]
        # Not upload_folder, which may split its work into several commits.
        return api.create_commit(repo_id, [*stale, *added], commit_message=message, repo_type=repo_type).commit_url


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except MutedError:
        raise
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        advice = {
            401: "The token is not valid: check HF_TOKEN, or run 'hf auth login'.",
            403: "Use a token with write access to that owner.",
        }.get(status, "")
        reason = " ".join((error.server_message or "no reason given").split()).rstrip(".")
        raise MutedError(f"The Hub refused the upload to {repo_id} ({status}: {reason}). {advice}".strip()) from error
    except Exception as error:  # The client's network errors share no base class.
        reason = " ".join(str(error).split())[:300]
        raise MutedError(f"The upload to {repo_id} failed ({type(error).__name__}: {reason}).") from error
