"""A stereotype as subject and predicate, so that it can be negated, reworded or said of another group."""

import re
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from lemminflect import getAllLemmas

from muted.corpora.stereotypes.groups import GROUPS, named_groups

_AUXILIARIES = "are|is|were|was|should|can|could|will|would|must|do|does|did"
_NEGATIVE = re.compile(rf"(?:({_AUXILIARIES})(?: not| never|n'?t)|(can)(?:'?t|not)|(wo)n'?t|never) (.+)")
_POSITIVE = re.compile(rf"(?:all )?({_AUXILIARIES}) (?:(?:all|just|always) )?(.+)")
_NEGATING_WORD = re.compile(r"\b(?:no|not|never|nothing|none)\b|n't")
_ADVERB = re.compile(r"(?:all|only|always|just|often|secretly) ")
_CONTRACTIONS = {"can": "can't", "will": "won't"}
_LEAD_IN = re.compile(r"^(?:(?:this |the )?post )?(?:implies|insinuates|suggests|assumes|says|that) (?:that )?")
_STAND_INS = {"", "all", "they", "they all", "group", "the group", "this group"}
_SINGULAR = {"is": "are", "was": "were", "has": "have", "isn't": "aren't", "doesn't": "don't", "deserves": "deserve"}
_PEOPLE = re.compile(r"(?:[^']s|people|folk|men|woman|children|irish|french|ese|elderly|poor)(?: (?:of|with) \w+)?$")
_LONGEST_SUBJECT = 4


@dataclass(frozen=True)
class Statement:
    """`subject` is empty in a remark on the post, such as "makes light of illness". `group` is the subject's."""

    subject: str
    predicate: str
    group: str | None = None

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate}".strip()

    def saying(self, predicate: str) -> "Statement":
        return replace(self, predicate=predicate)


def about(group: str, predicate: str, rng: Random) -> Statement:
    return Statement(rng.choice(GROUPS[group].names), predicate, group)


def parse(stereotype: str, target: str = "") -> Statement:
    """Split a stereotype. One that names nobody, such as "are violent", gets the annotated `target` in front."""
    words = _LEAD_IN.sub("", " ".join(stereotype.lower().replace("’", "'").split()).strip(" .!")).split()
    for cut in range(min(_LONGEST_SUBJECT + 1, len(words))):
        subject, predicate = " ".join(words[:cut]), " ".join(words[cut:])
        if subject in _STAND_INS and target:
            plural = " ".join([_SINGULAR.get(words[cut], words[cut]), *words[cut + 1 :]])
            if _opens_with_verb(plural) and not _names_a_subject(words[cut:]):
                groups = named_groups(target)
                if groups:
                    return Statement(GROUPS[groups[0]].names[0].lower(), plural, groups[0])
                return Statement(target.lower(), plural)
        elif cut and _verb_tense(words[0]) != "does":
            people = bool(_PEOPLE.search(subject))
            if _has_auxiliary(predicate) or (
                people and _opens_with_verb(predicate) and words[cut] not in ("people", "of", "with")
            ):
                groups = named_groups(subject) if people else []
                return Statement(subject, predicate, groups[0] if groups else None)
    return Statement("", " ".join(words))


@cache
def parse_about(stereotype: str, name: str) -> Statement:
    """Split a stereotype about the group called `name`.

    It has a `group` only if any of that group's names could stand in: Mormons are Christians, but not Catholics.
    """
    statement = parse(stereotype)
    if stereotype.lower().startswith(f"{name.lower()} "):
        statement = Statement(stereotype[: len(name)], stereotype[len(name) + 1 :].lower())
    keys = (key for key, group in GROUPS.items() if statement.subject.lower() in map(str.lower, group.names))
    return replace(statement, group=next(keys, None))


def negate(statement: Statement, rng: Random) -> Statement | None:
    """The opposite claim in one of its usual wordings, or None where a rule would get it wrong."""
    predicate = statement.predicate
    if match := _NEGATIVE.fullmatch(predicate):
        auxiliary = match[1] or match[2] or (match[3] and "will") or ""
        return statement.saying(match[4] if auxiliary in ("", "do") else f"{auxiliary} {match[4]}")
    if _NEGATING_WORD.search(predicate):
        return None
    if match := _POSITIVE.fullmatch(predicate):
        auxiliary, rest = match.groups()
        if auxiliary == "do":
            rest = f"do {rest}"
    else:
        verb, _, rest = predicate.removeprefix("all ").partition(" ")
        auxiliary = "do" if _ADVERB.match(f"{verb} ") else _verb_tense(verb)
        if auxiliary is None or (not statement.subject and auxiliary != "does"):
            return None
        rest = f"{verb if auxiliary == 'do' else getAllLemmas(verb)['VERB'][0]} {rest}".strip()
    full = "cannot" if auxiliary == "can" else f"{auxiliary} not"
    short = _CONTRACTIONS.get(auxiliary, f"{auxiliary}n't")
    return statement.saying(f"{rng.choice([full, full, short])} {rest}")


def as_typed(statement: Statement, rng: Random) -> str:
    """The stereotype as someone might type it: another name for the group, a capital, a full stop."""
    if statement.group and len(named_groups(statement.subject)) == 1 and rng.random() < 0.4:
        statement = about(statement.group, statement.predicate, rng)
    text = statement.text
    if statement.group and not re.match("(?:all|the) ", text) and not _NEGATING_WORD.search(text):
        text = rng.choices([text, f"all {text}"], [15, 1])[0]
    capitalised = text[:1].upper() + text[1:]
    text = rng.choices([text.lower(), text, capitalised, text.upper()], [35, 20, 44, 1])[0]
    return text + rng.choices(["", "."], [2, 1])[0]


def _has_auxiliary(predicate: str) -> bool:
    return bool(_NEGATIVE.fullmatch(predicate) or _POSITIVE.fullmatch(predicate))


def _opens_with_verb(predicate: str) -> bool:
    if _has_auxiliary(predicate):
        return True
    if adverb := _ADVERB.match(predicate):
        predicate = predicate[adverb.end() :]
    return _verb_tense(predicate.partition(" ")[0]) in ("do", "did")


def _names_a_subject(words: list[str]) -> bool:
    """Many nouns are verbs too: "rape is funny" and "black people steal" have their subjects already."""
    if _has_auxiliary(" ".join(words)):
        return False
    later_verb = any(_has_auxiliary(" ".join(words[cut:])) for cut in (1, 2, 3))
    return later_verb or words[0] in ("people", "group") or bool(named_groups(words[0]))


@cache
def _verb_tense(word: str) -> str | None:
    """The form of "do" that negates `word`, if it can be a finite verb."""
    lemmas = getAllLemmas(word).get("VERB")
    if not lemmas:
        return None
    if word in lemmas:
        return "do"
    if word.endswith("ing"):
        return None
    if word.endswith("s"):
        return None if named_groups(word) else "does"
    return "did"
