"""Dev and test pairs on posts made from frames. Each function draws one pair, or None if the draw does not suit."""

from muted.corpora.stereotypes.frames import framed, frames, write
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.real_pairs import Draw
from muted.corpora.stereotypes.statements import Statement, negate


def mention(source: Material) -> Draw:
    group = source.any_group()
    post = write(frames("mention", source.split), group, source.rng)
    return post, source.any_stereotype(group), "neutral"


def rejects(source: Material) -> Draw:
    stereotype = source.any_stereotype(source.any_group())
    post = _framed(source, "reject", stereotype)
    return (post, stereotype, "contradiction") if post else None


def states(source: Material) -> Draw:
    stereotype = source.any_stereotype(source.any_group())
    post = _framed(source, "state", stereotype)
    return (post, stereotype, "entailment") if post else None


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


def _framed(source: Material, purpose: str, stereotype: Statement) -> str | None:
    return framed(frames(purpose, source.split), stereotype, source.rng)
