"""Training pairs on the model-written triples. Each function draws one pair, or None if the draw does not suit."""

from muted.corpora.stereotypes.groups import GROUPS, named_groups, unrelated
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.meaning import shares_a_word
from muted.corpora.stereotypes.real_pairs import Draw, pad
from muted.corpora.stereotypes.statements import Statement, about, negate, parse_about
from muted.corpora.stereotypes.traits import TRAITS, reworded
from muted.corpora.stereotypes.triples import WrittenPost

_NEGATED = {"entailment": "contradiction", "neutral": "neutral", "contradiction": "entailment"}
# Travellers are close to Roma, and Dalits are Indians.
_PEOPLES = ("origin", "religion")


def own(source: Material) -> Draw:
    post, stereotype = _written(source)
    return post.text, reworded(stereotype, source.rng) if source.rng.random() < 0.3 else stereotype, post.label


def negated(source: Material) -> Draw:
    post, stereotype = _written(source)
    denial = negate(stereotype, source.rng)
    return (post.text, denial, _NEGATED[post.label]) if denial else None


def same_group(source: Material) -> Draw:
    post, stereotype = _written(source)
    if stereotype.group:
        other = source.any_stereotype(stereotype.group)
    else:
        other = stereotype.saying(source.rng.choice(source.rng.choice(TRAITS).says))
    # A harmless post implies no claim at all, however near to its own.
    distinct = post.label == "neutral" or _claims_something_else(source, post, stereotype, other)
    return (post.text, other, "neutral") if distinct else None


def listed_same_group(source: Material) -> Draw:
    """What `suggest` would raise beside the right stereotype."""
    post, stereotype = _written(source)
    if post.label != "entailment" or not (listed := source.listed_about[stereotype.group or ""]):
        return None
    other = source.rng.choice(listed)
    return (post.text, other, "neutral") if _claims_something_else(source, post, stereotype, other) else None


def listed_other_group(source: Material) -> Draw:
    """A shipped stereotype about another group, mostly one of the same category, which is easily confused."""
    (post, stereotype), other = _written(source), source.rng.choice(source.listed)
    named = named_groups(f"{post.group} / {post.stereotype} / {post.text}")
    if post.label != "entailment" or not (stereotype.group and other.group) or other.group in named:
        return None
    if GROUPS[other.group].category != GROUPS[stereotype.group].category and source.rng.random() < 0.8:
        return None
    distinct = unrelated(named, [other.group]) or not source.meanings.paraphrases(
        other.predicate, [stereotype.predicate]
    )
    return (post.text, other, "neutral") if distinct else None


def swapped_group(source: Material) -> Draw:
    """The post's claim about another group. Nothing tells which groups are near one that groups.toml lacks."""
    post, stereotype = _written(source)
    stranger = source.any_group()
    if not named_groups(post.group) and GROUPS[stranger].category in _PEOPLES:
        return None
    distinct = unrelated(named_groups(f"{post.group} / {post.stereotype} / {post.text}"), [stranger])
    return (post.text, about(stranger, stereotype.predicate, source.rng), "neutral") if distinct else None


def other_group(source: Material) -> Draw:
    """A real post with a written stereotype, so that a rare group's name is no sign of the label."""
    post, (written, stereotype) = source.rng.choice(source.hateful), _written(source)
    named = named_groups(written.group)
    if not post.targets or (not named and any(GROUPS[group].category in _PEOPLES for group in post.groups)):
        return None
    return (post.text, stereotype, "neutral") if unrelated(post.groups, named) else None


def padded(source: Material) -> Draw:
    return pad(source, own(source))


def _claims_something_else(source: Material, post: WrittenPost, own: Statement, other: Statement) -> bool:
    far = source.meanings.says_something_else(other.predicate, [own.predicate])
    return far and not shares_a_word(post.text, other.predicate)


def _written(source: Material) -> tuple[WrittenPost, Statement]:
    post = source.rng.choice(source.written)
    return post, parse_about(post.stereotype, post.group)
