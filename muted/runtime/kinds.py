"""Which of a classifier's labels scores each kind of offence, for callers that ask for the kinds by other names."""

from collections.abc import Sequence

# Muted's own name first, then those of the models trained on Jigsaw's data.
_NAMES = (
    ("hate", "identity_attack", "identity_hate"),
    ("insult",),
    ("threat",),
    ("profanity", "obscene"),
    ("sexual", "sexual_explicit"),
    ("severe", "severe_toxicity", "severe_toxic"),
)


def kind_labels(labels: Sequence[str]) -> dict[str, str]:
    """From Muted's name for a kind to the model's. A kind that the model has no score for is absent."""
    return {names[0]: label for names in _NAMES for label in labels if label.lower() in names}
