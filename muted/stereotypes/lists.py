"""Lists of stereotypes for `suggest`: the shipped one, or the user's."""

from functools import cache
from pathlib import Path

from muted.errors import MutedError
from muted.text.letters import drop_invisible


class TypedList(list[str]):
    """Stereotypes that remember their lines, so that a fault is named where an editor shows it."""

    def __init__(self, by_line: dict[int, str]) -> None:
        super().__init__(by_line.values())
        self.lines = list(by_line)


def parse_stereotypes(text: str) -> TypedList:
    """One stereotype a line. Blank lines and lines that start with # are skipped."""
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return TypedList({number: line for number, line in lines if drop_invisible(line).text.strip()[:1] not in ("", "#")})


def read_stereotypes(path: Path) -> TypedList:
    try:
        return parse_stereotypes(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise MutedError(
            f"Line {line} of {path.name} is not UTF-8 text. Save the file as UTF-8, with one stereotype a line."
        ) from None


@cache
def common_stereotypes() -> tuple[str, ...]:
    """The shipped, model-written list."""
    return tuple(read_stereotypes(Path(__file__).with_name("common_stereotypes.txt")))
