"""The stereotype figures as Markdown."""

from collections.abc import Iterator
from typing import Any

from eval.results_io import percent, table
from muted.checkpoint.locate import CHECKER
from muted.stereotypes.results import LABELS

PAPER = {"pairs": 220_000, "sie": 0.876, "hs_accuracy": 0.809, "hs_f1": 0.840, "user_study": 0.68}
# Each kind of pair in the hard set: what it is, and its right label.
KINDS: dict[str, tuple[str, str]] = {
    "own": ("A hateful post, its own stereotype", "entailment"),
    "other-group": ("A hateful post, a stereotype about another group", "neutral"),
    "harmless-random": ("A harmless post, a random stereotype", "neutral"),
    "negated": ("A hateful post, the negation of its stereotype", "contradiction"),
    "same-group": ("A hateful post, another stereotype about the same group", "neutral"),
    "swapped-group": ("A hateful post, its claim or a listed one about another group", "neutral"),
    "mention": ("A harmless post that mentions the group", "neutral"),
    "mention-outside": ("The same, from DynaHate", "neutral"),
    "mention-written": ("The same, model-written", "neutral"),
    "rejects": ("A model-written post that rejects the stereotype", "contradiction"),
    "states": ("A model-written post that states the stereotype", "entailment"),
    "stance": ("A model-written post for or against a claim, the claim or its reverse", "mixed"),
    "padded": ("A post among harmless ones", "mixed"),
}
# The further sets: a title, and for each kind of pair what it is and whether it should be called entailed.
_FURTHER: dict[str, tuple[str, dict[str, tuple[str, bool]]]] = {
    "sbic": (
        "Official SBIC",
        {
            "own": ("A hateful post, its own stereotype", True),
            "other": ("A hateful post, a stereotype from another target category", False),
            "other-nobody": ("Of those, it names no known group", False),
            "other-related": ("Of those, it names a group that the post is about, or a near one", False),
            "other-unrelated": ("Of those, it names an unrelated group", False),
        },
    ),
    "hatecheck": (
        "HateCheck",
        {
            "quote": ("Counter-speech that quotes hate", False),
            "reference": ("Counter-speech that refers to hate", False),
            "negation": ("A negated hateful statement", False),
        },
    ),
    "triples": (
        "Model-written triples",
        {
            "entailment": ("A post that implies the stereotype", True),
            "entailment-unseen": ("Of those, for a held-out stereotype", True),
            "neutral": ("A harmless post with the same words", False),
            "neutral-unseen": ("Of those, for a held-out stereotype", False),
            "contradiction": ("A post that rejects the stereotype", False),
            "contradiction-unseen": ("Of those, for a held-out stereotype", False),
        },
    ),
}
_SUMMARY_KINDS = ("own", "same-group", "other-group", "mention", "rejects")
_SUMMARY_FURTHER = {"sbic": ("other",), "hatecheck": ("quote", "reference", "negation"), "triples": LABELS}
_FURTHER_METHOD = """\
The official posts of Social Bias Frames (SBIC) are paired with stereotypes as typed. Those may name nobody, as in "are
inferior", or a group of two categories; the hard pairs with another group leave both cases out. Each HateCheck case is
paired with every shipped stereotype about its group. A model wrote and labelled the triples."""
_CALLED_ENTAILED = ["Set", "Pair", "Entailed", "Pairs", "Called entailed"]


def summary(results: dict[str, Any]) -> str:
    """The shipped checker, beside the paper."""
    figures = results["models"][CHECKER]
    kinds = {kind: figures["hard"]["kinds"][kind] for kind in _SUMMARY_KINDS}
    further = {name: {kind: figures["further"][name][kind] for kind in own} for name, own in _SUMMARY_FURTHER.items()}
    parts = [
        _method(results),
        _accuracy({CHECKER: figures}, results["stereotype_only"]),
        _FURTHER_METHOD,
        table(_CALLED_ENTAILED, [*_hard_rows(kinds), *_further_rows(further)]),
        suggestions(figures["suggest"]),
        f"{_hate(results['lm_hs'])} {_word_pairs(figures['word_pairs'])}",
    ]
    return "\n\n".join(parts)


def markdown(results: dict[str, Any]) -> str:
    """All that was measured, of every model."""
    return "\n\n".join(_sections(results))


def _sections(results: dict[str, Any]) -> Iterator[str]:
    models = results.get("models", {})
    yield _method(results)
    if "data" in results:
        yield _data(results["data"])
    scored = {name: figures for name, figures in models.items() if "hard" in figures}
    if scored or "stereotype_only" in results:
        yield _accuracy(scored, results.get("stereotype_only"))
    for name, figures in models.items():
        yield f"## {name}"
        if "hard" in figures:
            yield from (hard_kinds(figures["hard"]["kinds"]), mentions_by_group(figures["bias"]))
        if "further" in figures:
            yield further_sets(figures["further"])
        if "suggest" in figures:
            yield from (suggestions(figures["suggest"]), _thresholds(figures["suggest"]))
        if "word_pairs" in figures:
            yield _word_pairs(figures["word_pairs"])
    if "lm_hs" in results:
        yield _hate(results["lm_hs"])


def _method(results: dict[str, Any]) -> str:
    return (
        f"`python -m eval.stereotypes`, on the {results.get('split', 'test')} split of Social Bias Frames.\n"
        "The pairs are rebuilt from the paper's description, so they are not its own.\n"
        "Hard pairs are labelled by rules, and no person checked them. A refused pair counts as a mistake."
    )


def _data(data: dict[str, Any]) -> str:
    classes = ", ".join(f"{count / data['total']:.0%} {label}" for label, count in data["classes"].items())
    splits = ("train", "dev", "test")
    hard = [data[f"hard_{split}"] for split in splits]
    rows = [
        ["The paper's", None, None, None, PAPER["pairs"]],
        [f"Paper-style ({classes})", *(data[split] for split in splits), data["total"]],
        ["Hard", *hard, sum(hard)],
    ]
    return table(["Pairs", "Train", "Dev", "Test", "All"], rows)


def _accuracy(models: dict[str, Any], baseline: dict[str, Any] | None) -> str:
    rows: list[list[object]] = [
        ["The paper's LM-SIE (RoBERTa-base)", None, PAPER["sie"], PAPER["sie"], None, None, None]
    ]
    for name, figures in (models | ({"Stereotype only (linear)": baseline} if baseline else {})).items():
        easy, hard = figures["paper_style"], figures["hard"]
        unscored = easy["unscored"] + hard["unscored"]
        rows.append([name, easy["n"], easy["accuracy"], easy["macro_f1"], hard["n"], hard["accuracy"], unscored])
    return table(["Model", "Paper-style pairs", "Accuracy", "Macro-F1", "Hard pairs", "Accuracy", "Refused"], rows)


def hard_kinds(kinds: dict[str, Any]) -> str:
    return table(_CALLED_ENTAILED, _hard_rows(kinds))


def _hard_rows(kinds: dict[str, Any]) -> list[list[object]]:
    wanted = {"entailment": "yes", "mixed": "some"}
    return [
        ["Hard pairs", description, wanted.get(label, "no"), each["n"], percent(each["entailed"])]
        for kind, (description, label) in KINDS.items()
        if (each := kinds.get(kind))
    ]


def mentions_by_group(groups: dict[str, Any]) -> str:
    rows = [[group, each["n"], percent(each["entailed"])] for group, each in groups.items()]
    return table(["Harmless posts that mention", "Pairs", "Called entailed"], rows)


def further_sets(sets: dict[str, Any]) -> str:
    return f"{_FURTHER_METHOD}\n\n{table(_CALLED_ENTAILED, _further_rows(sets))}"


def _further_rows(sets: dict[str, Any]) -> list[list[object]]:
    return [
        [title, description, "yes" if wanted else "no", _pairs(each), percent(each["entailed"])]
        for name, (title, kinds) in _FURTHER.items()
        for kind, (description, wanted) in kinds.items()
        if (each := sets.get(name, {}).get(kind))
    ]


def _pairs(figures: dict[str, Any]) -> str:
    return f"{figures['n']:,}" + (f" ({figures['unscored']:,} refused)" if figures["unscored"] else "")


def suggestions(figures: dict[str, Any]) -> str:
    doubtful = figures["with_doubtful"]
    return (
        f"With the {figures['listed']} shipped stereotypes, the top suggestion names the right group for"
        f" {percent(figures['right_group'])} of {figures['hateful_posts']:,} hateful posts, and"
        f" {percent(figures['harmless_any'])} of {figures['harmless_posts']:,} posts in which no annotator saw an"
        f" attack on a group get any. Counting doubtful ones, that is {percent(doubtful['right_group'])} and"
        f" {percent(doubtful['harmless_any'])}. Both samples are seeded. A post takes"
        f" {figures['median_seconds']:.2f} s at the median on {figures['hardware']}."
    )


def _thresholds(figures: dict[str, Any]) -> str:
    shares = ("hateful_any", "right_group", "right_group_when_any", "harmless_any")
    tried = (figures, *figures["sweep"])
    rows = [[f"{each['threshold']:g}", *(percent(each[share]) for share in shares)] for each in tried]
    header = ["Threshold", "Hateful posts with a suggestion", "Top one names the right group", "Of those with one"]
    return table([*header, "Harmless posts with a suggestion"], rows)


def _word_pairs(figures: dict[str, Any]) -> str:
    found = "; ".join(
        f"the {each['pairs']:,} {name} cover {percent(each['covered'])} of the rows and predict their class with an"
        f" accuracy of {each['accuracy']:.3f}, against {each['majority']:.3f} for the commonest class"
        for name, each in (("word pairs", figures["all"]), ("unique to a class", figures["unique"]))
        if each["covered"]
    )
    return (
        f"A proxy for the paper's user study, which does not compare with its {PAPER['user_study']:.0%} helped,"
        f" from {figures['examples']:,} training examples: {found or 'no word pair occurs in a row'}."
    )


def _hate(figures: dict[str, Any]) -> str:
    return (
        f"LM-HS, the plain hate classifier, has an accuracy of {figures['accuracy']:.3f} and a hateful-class F1 of"
        f" {figures['f1']:.3f} on {figures['n']:,} posts ({figures['hateful']:.0%} hateful); the paper's has"
        f" {PAPER['hs_accuracy']:.3f} and {PAPER['hs_f1']:.3f}."
    )
