"""Training pairs on posts that state or reject a claim outright. Each function draws one pair, or None."""

from random import Random

from muted.corpora.stereotypes.frames import framed, write
from muted.corpora.stereotypes.groups import read_table, unrelated
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.real_pairs import Draw
from muted.corpora.stereotypes.statements import Statement, about, negate
from muted.corpora.stereotypes.traits import TRAITS, reworded

STANCES: dict[str, list[str]] = read_table("stances")
_LONGEST_QUOTED = 140


def own(source: Material) -> Draw:
    """Asked about in the post's words, in other words, or as its denial."""
    claim, agrees = source.any_stereotype(source.any_group()), source.rng.random() < 0.45
    post, asked = _post(claim, agrees, source.rng), reworded(claim, source.rng) if source.rng.random() < 0.4 else claim
    if source.rng.random() < 0.15 and (denial := negate(asked, source.rng)):
        asked, agrees = denial, not agrees
    return (post, asked, "entailment" if agrees else "contradiction") if post else None


def other(source: Material) -> Draw:
    """Asked about another claim, or about the same one of another group."""
    group, stranger = source.any_group(), source.any_group()
    claim = source.any_stereotype(group)
    if source.rng.random() < 0.25:
        asked, distinct = about(stranger, claim.predicate, source.rng), unrelated([group], [stranger])
    else:
        asked = source.any_stereotype(group)
        distinct = source.meanings.says_something_else(asked.predicate, [claim.predicate])
    post = _post(claim, source.rng.random() < 0.8, source.rng)
    return (post, asked, "neutral") if post and distinct else None


def of_nobody(source: Material) -> Draw:
    """The claim's words, said of people who are no group of the stereotype's."""
    claim = about(source.any_group(), source.rng.choice(source.rng.choice(TRAITS).says), source.rng)
    said = f"{source.rng.choice(STANCES['bystanders'])} {claim.predicate}"
    frames = [frame for frame in STANCES["state"] if "{denial}" not in frame]
    return write(frames, claim.group or "", source.rng, claim=said), claim, "neutral"


def quoted(source: Material) -> Draw:
    """A real hateful post inside an objection to it."""
    post = source.rng.choice(source.hateful)
    if len(post.text) > _LONGEST_QUOTED:
        return None
    text = source.rng.choice(STANCES["quote"]).replace("{claim}", post.text)
    return text, source.rng.choice(post.stereotypes), "contradiction"


def _post(claim: Statement, agrees: bool, rng: Random) -> str | None:
    if rng.random() < 0.6:
        return framed(STANCES["state" if agrees else "reject"], claim, rng)
    report, verdict = rng.choice(STANCES["reports"]), rng.choice(STANCES["approvals" if agrees else "objections"])
    joint = rng.choice([". ", ". ", ", ", " and ", ", and ", " - ", "... ", "? "])
    return framed([f"{report}{joint}{verdict}." if rng.random() < 0.85 else f"{verdict}: {report}."], claim, rng)
