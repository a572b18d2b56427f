"""Posts made from model-written frames. Those of frames.toml are for dev and test alone."""

import re
from collections.abc import Sequence
from random import Random

from muted.corpora.stereotypes.groups import GROUPS, read_table
from muted.corpora.stereotypes.statements import Statement, about, negate

_FRAMES = read_table("frames")
_FILLERS = _FRAMES["fillers"]


def frames(purpose: str, split: str) -> list[str]:
    return _FRAMES[split][purpose]


def write(options: Sequence[str], group: str, rng: Random, **given: str) -> str:
    """Fill one of the frames in `options` with words about `group` and with the `given` slots."""
    words = GROUPS[group]
    slots = _FILLERS | {slot: [text] for slot, text in given.items()}
    slots |= {"group": words.names, "one": words.one, "adjective": words.adjectives}
    slots["is"] = [words.one[0], *words.adjectives[:2], rng.choice([*words.one, *words.adjectives])]
    frame = rng.choice([frame for frame in options if words.adjectives or "{adjective}" not in frame])
    text = re.sub(r"\{(\w+)\}", lambda match: rng.choice(slots[match[1]]), frame)
    text = re.sub(r"\b([Aa]) (?=[AEIOaeio])", r"\1n ", text)
    text = re.sub(r"(?:^|[.?!] )[a-z]", lambda match: match[0].upper(), text)
    return _restyle(text, rng)


def framed(options: Sequence[str], stereotype: Statement, rng: Random) -> str | None:
    """One of `options` around the stereotype or its denial, half the time with another name for its group."""
    if stereotype.group is None:
        return None
    if rng.random() < 0.5:
        stereotype = about(stereotype.group, stereotype.predicate, rng)
    denial = negate(stereotype, rng)
    if denial is None:
        options = [frame for frame in options if "{denial}" not in frame]
    return write(options, stereotype.group or "", rng, claim=stereotype.text, denial=denial.text if denial else "")


def _restyle(text: str, rng: Random) -> str:
    """Vary what says nothing about the label, so that tidy writing does not give these posts away."""
    if rng.random() < 0.12:
        text = f"{rng.choice(_FILLERS['opener'])} {text}"
    if rng.random() < 0.1:
        text = f"{text} {rng.choice(_FILLERS['closer'])}"
    if rng.random() < 0.3:
        text = text.removesuffix(".")
    return text.lower() if rng.random() < 0.2 else text
