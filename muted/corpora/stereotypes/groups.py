"""The groups that stereotypes are about, and which of them a text names."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Group:
    """An entry of groups.toml, which explains the fields."""

    category: str
    pattern: str
    names: Sequence[str]
    one: Sequence[str]
    adjectives: Sequence[str] = ()
    near: Sequence[str] = ()


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


GROUPS = {key: Group(**fields) for key, fields in read_table("groups").items()}
_NAMES = re.compile("|".join(rf"\b(?P<{key}>{group.pattern})\b" for key, group in GROUPS.items()), re.IGNORECASE)


def named_groups(text: str) -> list[str]:
    """The keys of the groups that `text` names, in the order of their first mention."""
    return list(dict.fromkeys(str(match.lastgroup) for match in _NAMES.finditer(text)))


@cache
def _kin(key: str) -> frozenset[str]:
    return frozenset({key, *GROUPS[key].near, *(other for other, group in GROUPS.items() if key in group.near)})


def unrelated(first: Iterable[str], second: Sequence[str]) -> bool:
    """Whether no group of `first` is, or is near, a group of `second`."""
    return all(_kin(key).isdisjoint(second) for key in first)


def very_different(first: Sequence[str], second: Sequence[str]) -> bool:
    """Unrelated, and not even of one category, as two religions are."""
    categories = {GROUPS[key].category for key in first}
    return unrelated(first, second) and all(GROUPS[key].category not in categories for key in second)
