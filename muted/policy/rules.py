"""What a policy says, and its TOML file. Every value is checked as it enters."""

import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from muted.errors import MutedError
from muted.text.phrases import spelling

ALLOW, REVIEW, BLOCK = ACTIONS = ("allow", "review", "block")
"""From the mildest to the strictest."""
IGNORE = "ignore"
_SECTIONS = ("unread", "labels", "words")


class PolicyError(MutedError, ValueError):
    """A policy has a key or a value that it cannot have."""


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The scores from which a post is held for review, and blocked."""

    review: float | None = None
    block: float | None = None


@dataclass(frozen=True)
class Policy:
    """Each of `labels` has its `Thresholds`, or "review" or "block" from the model's own threshold, or "ignore".

    A post that the detector finds offensive is held for review where the policy says nothing else.
    """

    labels: Mapping[str, Thresholds | str] = field(default_factory=dict)
    banned: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    unread: str = REVIEW

    def __post_init__(self) -> None:
        if self.unread not in ACTIONS:
            raise PolicyError(f'unread cannot be {self.unread!r}. Write "allow", "review" or "block".')
        for label, rule in self.labels.items():
            _check_rule(f"labels.{label}", rule)
        for name in ("banned", "allowed"):
            object.__setattr__(self, name, _checked_words(f"words.{name}", getattr(self, name)))
        allowed = set(map(spelling, self.allowed))
        if both := [word for word in self.banned if spelling(word) in allowed]:
            raise PolicyError(f"{both[0]!r} is in both words.banned and words.allowed. Take it out of one.")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Policy":
        try:
            return cls.from_dict(tomllib.loads(Path(path).expanduser().read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise PolicyError(f"Cannot read the policy {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise PolicyError(f"The policy {path} is not in UTF-8, as TOML must be. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise PolicyError(
                f'The policy {path} is not valid TOML: {error}. Words stand in straight quotes ("block"), '
                "and scores have a decimal point (0.8)."
            ) from None
        except PolicyError as error:
            raise PolicyError(f"In the policy {path}: {error}") from None

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Policy":
        """From the file's tables, or what `to_dict` gave."""
        _check_table("", stored, _SECTIONS)
        labels, words = stored.get("labels", {}), stored.get("words", {})
        _check_table("words", words, ("banned", "allowed"))
        _check_table("labels", labels)
        rules = {}
        for label, rule in labels.items():
            if isinstance(rule, Mapping):
                _check_table(f"labels.{label}", rule, (REVIEW, BLOCK))
                rule = Thresholds(**rule)
            rules[label] = rule
        return cls(rules, words.get("banned", ()), words.get("allowed", ()), stored.get("unread", REVIEW))

    def to_dict(self) -> dict[str, Any]:
        labels = {
            label: rule if isinstance(rule, str) else {key: at for key, at in asdict(rule).items() if at is not None}
            for label, rule in self.labels.items()
        }
        words = {"banned": list(self.banned), "allowed": list(self.allowed)}
        return {"unread": self.unread, "labels": labels, "words": words}

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.to_dict())


def _check_table(name: str, table: object, keys: Collection[str] | None = None) -> None:
    if not isinstance(table, Mapping):
        raise PolicyError(f"{name} must be a table. Start it with a line that says [{name}].")
    for key in table:
        path = f"{name}.{key}" if name else key
        if key == "unread" and name:
            raise PolicyError(f"{path} is in the wrong place. Put unread at the top, above the first [table].")
        if key in ("banned", "allowed") and name != "words":
            raise PolicyError(f"{path} is in the wrong place. Put {key} under a line that says [words].")
        if keys is not None and key not in keys:
            raise PolicyError(f"There is no key {path!r}. Choose from: {', '.join(keys)}.")


def _check_rule(name: str, rule: object) -> None:
    if rule in (REVIEW, BLOCK, IGNORE):
        return
    if not isinstance(rule, Thresholds) or rule == Thresholds():
        shown = "empty" if isinstance(rule, Thresholds) else repr(rule)
        raise PolicyError(
            f'{name} cannot be {shown}. Write "review", "block", "ignore" or {{ review = 0.5, block = 0.9 }}.'
        )
    for action, score in asdict(rule).items():
        if score is not None and (isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 1):
            raise PolicyError(f"{name}.{action} cannot be {score!r}. Write a number from 0 to 1, without quotes.")
    if rule.review is not None and rule.block is not None and rule.review > rule.block:
        raise PolicyError(f"{name}.review ({rule.review}) is above {name}.block ({rule.block}). Swap or lower it.")


def _checked_words(name: str, words: object) -> tuple[str, ...]:
    if not isinstance(words, list | tuple):
        raise PolicyError(f'{name} must be a list, such as ["one word", "another"].')
    for word in words:
        if not isinstance(word, str) or not spelling(word):
            raise PolicyError(f"{name} cannot hold {word!r}. Write each word or phrase in quotes, and none empty.")
    return tuple(words)
