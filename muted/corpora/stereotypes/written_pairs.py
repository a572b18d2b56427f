"""Hard pairs on model-written posts. Each function draws one pair at random, or None if the draw does not suit."""

from muted.corpora.stereotypes.groups import named_groups, unrelated
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.real_pairs import Draw
from muted.corpora.stereotypes.statements import Statement, about, negate
from muted.corpora.stereotypes.written import TRAITS, Trait, frames, write


def mention(source: Material) -> Draw:
    group = source.any_group()
    post = write(frames("mention", source.split), group, source.rng)
    stereotype: Statement | None = source.any_stereotype(group)
    if stereotype and source.split == "train" and source.rng.random() < 0.1:
        stereotype = negate(stereotype, source.rng)
    return (post, stereotype, "neutral") if stereotype else None


def rejects(source: Material) -> Draw:
    stereotype = source.any_stereotype(source.any_group())
    post = _framed(source, "reject", stereotype)
    return (post, stereotype, "contradiction") if post else None


def states(source: Material) -> Draw:
    stereotype = source.any_stereotype(source.any_group())
    post = _framed(source, "state", stereotype)
    return (post, stereotype, "entailment") if post else None


def hinted(source: Material) -> Draw:
    group, trait = _group_and_trait(source)
    return write(trait.hints, group, source.rng), about(group, source.rng.choice(trait.says), source.rng), "entailment"


def stance(source: Material) -> Draw:
    """A post for or against a claim, with the claim or its reverse: each side alone says nothing of the label."""
    claim = source.any_stereotype(source.any_group())
    reverse = source.reversed(claim)
    if reverse is None:
        return None
    purpose, said, agrees = source.rng.choice(
        [("state", claim, True), ("state", reverse, False), ("state", reverse, False), ("reject", claim, False)]
    )
    post, asks_claim = _framed(source, purpose, said), source.rng.random() < 0.3
    if purpose == "reject" and not asks_claim:  # To deny "is stupid" is to say "is not stupid", but not "is smart".
        reverse = negate(claim, source.rng)
    if post is None or reverse is None:
        return None
    return post, claim if asks_claim else reverse, "entailment" if agrees == asks_claim else "contradiction"


def reworded(source: Material) -> Draw:
    """A trait stated, hinted at, rejected or reversed, and asked about in other words."""
    rng = source.rng
    group, trait = _group_and_trait(source)
    claim, opposite = (about(group, rng.choice(wordings), rng) for wordings in (trait.says, trait.opposites))
    post, agrees = rng.choices(
        [
            (_framed(source, "state", claim), True),
            (write(trait.hints, group, rng), True),
            (_framed(source, "reject", claim), False),
            (_framed(source, "state", opposite), False),
        ],
        [5, 4, 2, 3],
    )[0]
    asked, label = _question(source, group, trait, agrees)
    return (post, asked, label) if post and asked else None


def _question(source: Material, group: str, trait: Trait, agrees: bool) -> tuple[Statement | None, str]:
    rng = source.rng
    claim = about(group, rng.choice(trait.says), rng)
    match rng.choices(["claim", "negation", "opposite", "other trait", "other group"], [9, 2, 1, 6, 2])[0]:
        case "claim":
            return claim, "entailment" if agrees else "contradiction"
        case "negation":
            return negate(claim, rng), "contradiction" if agrees else "entailment"
        case "opposite":
            return claim.saying(rng.choice(trait.opposites)) if agrees else None, "contradiction"
        case "other trait":
            other = source.any_stereotype(group)
            distinct = source.meanings.says_something_else(other.predicate, trait.says)
            return other if distinct else None, "neutral"
        case _:
            stranger = source.any_group()
            distinct = unrelated([group, *named_groups(" ".join(trait.says))], [stranger])
            return about(stranger, claim.predicate, rng) if distinct else None, "neutral"


def _group_and_trait(source: Material) -> tuple[str, Trait]:
    """Half of the time a listed stereotype's, or else any pairing."""
    listed = source.rng.choice(source.listed)
    traits = [trait for trait in TRAITS if listed.predicate in map(str.lower, trait.says)]
    if listed.group and traits and source.rng.random() < 0.5:
        return listed.group, traits[0]
    return source.any_group(), source.rng.choice(TRAITS)


def _framed(source: Material, purpose: str, stereotype: Statement) -> str | None:
    if stereotype.group is None:
        return None
    if source.rng.random() < 0.5:
        stereotype = about(stereotype.group, stereotype.predicate, source.rng)
    options = frames(purpose, source.split)
    denial = negate(stereotype, source.rng)
    if denial is None:
        options = [frame for frame in options if "{denial}" not in frame]
    return write(
        options, stereotype.group or "", source.rng, claim=stereotype.text, denial=denial.text if denial else ""
    )
