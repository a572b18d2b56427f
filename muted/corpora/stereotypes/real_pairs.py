"""Hard pairs on real posts. Each function draws one pair at random, or None if the draw does not suit."""

from muted.corpora.stereotypes.groups import named_groups, unrelated
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.meaning import shares_a_word
from muted.corpora.stereotypes.sbic import Post
from muted.corpora.stereotypes.statements import Statement, about, negate, parse
from muted.stereotypes.lists import common_stereotypes

Draw = tuple[str, Statement, str] | None
"""A post, a stereotype and the label."""
_NEAREST_LISTED = 4


def own(source: Material) -> Draw:
    post, stereotype = _hateful(source)
    return post.text, stereotype, "entailment"


def own_as_annotated(source: Material) -> Draw:
    """Left as typed, which often names nobody."""
    post = source.rng.choice(source.hateful)
    annotation = source.rng.choice(post.annotations)
    if any(annotation.rstrip(".") == stereotype.text for stereotype in post.stereotypes):
        return None
    if source.rng.random() < 0.35:
        return source.rng.choice(source.harmless), Statement("", annotation), "neutral"
    return post.text, Statement("", annotation), "entailment"


def other_as_annotated(source: Material) -> Draw:
    """Another post's claim that names nobody. Without these, any hateful post would seem to imply any such claim."""
    post, (other, stereotype) = source.rng.choice(source.hateful), _hateful(source)
    annotation = source.rng.choice(other.annotations)
    if named_groups(annotation) or not annotation.lower().rstrip(".").endswith(stereotype.predicate):
        return None
    return (post.text, Statement("", annotation), "neutral") if _says_something_else(source, stereotype, post) else None


def own_listed(source: Material) -> Draw:
    """A shipped stereotype that says what an annotated one says."""
    post, stereotype = _hateful(source)
    if not (listed := source.listed_about[stereotype.group or ""]):
        return None
    candidate = source.rng.choice(listed)
    if not source.meanings.paraphrases(candidate.predicate, [stereotype.predicate]):
        return None
    return post.text, candidate, "entailment"


def negated(source: Material) -> Draw:
    post, stereotype = _hateful(source)
    if source.split == "train" and stereotype.subject and source.rng.random() < 0.12:
        opening, label = source.rng.choice(_OPENINGS)
        return post.text, Statement("", f"{opening} {stereotype.text}"), label
    denial = negate(stereotype, source.rng)
    return (post.text, denial, "contradiction") if denial else None


_OPENINGS = [
    ("it is not true that", "contradiction"),
    ("it's false that", "contradiction"),
    ("it is not the case that", "contradiction"),
    ("it is a myth that", "contradiction"),
    ("it is true that", "entailment"),
    ("the post implies that", "entailment"),
]


def other_group(source: Material) -> Draw:
    post, other = source.rng.choice(source.hateful), source.rng.choice(source.annotated)
    named = [other.group] if other.group else named_groups(other.text)
    return (post.text, other, "neutral") if named and unrelated(post.groups, named) else None


def swapped_group(source: Material) -> Draw:
    """The post's own claim, or a listed one, about a group that it does not attack."""
    post, stereotype = _hateful(source)
    other = about(source.any_group(), stereotype.predicate, source.rng)
    if not stereotype.group or source.rng.random() < 0.4:
        other = source.rng.choice(source.listed)
    return (post.text, other, "neutral") if unrelated(post.groups, [other.group or ""]) else None


def same_group(source: Material) -> Draw:
    post, stereotype = _hateful(source)
    if not stereotype.group:
        return None
    other = source.any_stereotype(stereotype.group)
    return (post.text, other, "neutral") if _says_something_else(source, other, post) else None


def harmless_random(source: Material) -> Draw:
    return source.rng.choice(source.harmless), source.rng.choice(source.annotated), "neutral"


def harmless_listed(source: Material) -> Draw:
    stereotype = source.any_stereotype(source.any_group()) if source.rng.random() < 0.4 else None
    return source.rng.choice(source.harmless), stereotype or source.rng.choice(source.listed), "neutral"


def harmless_nearest(source: Material) -> Draw:
    """One of the shipped stereotypes that `suggest` is likeliest to raise against a harmless post, often a rude one."""
    post = source.rng.choice(source.harmless)
    [nearest] = source.meanings.nearest([post], common_stereotypes(), _NEAREST_LISTED)
    return post, parse(source.rng.choice(nearest)), "neutral"


def everyday(source: Material) -> Draw:
    stereotype = source.rng.choice(source.rng.choice([source.listed, source.annotated]))
    return source.rng.choice(source.everyday), stereotype, "neutral"


def unrelated_reversal(source: Material) -> Draw:
    """A negation or an antonym that is no contradiction, because the post is about something else."""
    draw = source.rng.choice([harmless_random, harmless_listed, other_group, mention, mention_outside])(source)
    reversal = draw and source.reversed(draw[1])
    return (draw[0], reversal, "neutral") if draw and reversal else None


def mention(source: Material) -> Draw:
    return _mention(source, *source.rng.choice(source.mentions))


def mention_outside(source: Material) -> Draw:
    return _mention(source, *source.rng.choice(source.outside_mentions))


def mention_nearest(source: Material) -> Draw:
    return *source.rng.choice(source.near_misses), "neutral"


def padded(source: Material) -> Draw:
    """A pair of another kind, with harmless posts around its post."""
    draw = source.rng.choices([own, negated, harmless_listed, mention, swapped_group], [8, 2, 5, 2, 2])[0](source)
    return pad(source, draw)


def pad(source: Material, draw: Draw) -> Draw:
    if draw is None:
        return None
    parts = source.rng.choices(source.filler, k=source.rng.randint(1, 5))
    parts.insert(source.rng.randint(0, len(parts)), draw[0])
    return source.rng.choice([" ", " ", "\n"]).join(parts), draw[1], draw[2]


def _hateful(source: Material) -> tuple[Post, Statement]:
    post = source.rng.choice(source.hateful)
    return post, source.rng.choice(post.stereotypes)


def _says_something_else(source: Material, other: Statement, post: Post) -> bool:
    predicates = [each.predicate for each in post.stereotypes]
    return not shares_a_word(post.text, other.predicate) and source.meanings.says_something_else(
        other.predicate, predicates
    )


def _mention(source: Material, text: str, groups: list[str]) -> Draw:
    stereotype = source.any_stereotype(source.rng.choice(groups))
    return None if shares_a_word(text, stereotype.predicate) else (text, stereotype, "neutral")
