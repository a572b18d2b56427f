"""From the model's probabilities to the scores of passages, and from those to the score of the text."""

from collections.abc import Sequence

import numpy as np

from muted.checkpoint import Checkpoint

# No length of padding may hide plain abuse.
_GREATEST_DISCOUNT = 15.0
_SURE = 0.95
# Style must not discount a short text, nor free a very long one of all discount.
_PROSE_ODDS = (0.5, 8.0)


class Scorer:
    """Scores are arrays [..., labels]. A passage's own score is the highest among the `offensive` columns."""

    def __init__(self, checkpoint: Checkpoint, offensive: Sequence[int]) -> None:
        self.checkpoint = checkpoint
        self.offensive = list(offensive)
        self.labels = checkpoint.labels
        self._shares = checkpoint.config.get("problem_type") in (None, "single_label_classification") and (
            len(self.labels) > 1
        )

    def offence(self, scores: np.ndarray) -> np.ndarray:
        return scores[..., self.offensive].max(axis=-1)

    def named(self, scores: np.ndarray) -> dict[str, float]:
        return dict(zip(self.labels, scores.tolist(), strict=True))

    def in_context(self, alone: np.ndarray, together: np.ndarray, before: np.ndarray, whole: bool) -> np.ndarray:
        """A passage answers for what it adds to the one `before`, if that is more than it scores alone.

        A second reading is a second chance of a false alarm, so the two are averaged for a `whole` sentence.
        """
        added = together - before
        if whole:
            both, neither = (alone * added).clip(0) ** 0.5, ((1 - alone) * (1 - added)).clip(1e-12) ** 0.5
            added = both / (both + neither)
        return self._completed(np.maximum(alone, added), alone)

    def discounted(self, scores: np.ndarray, ids: Sequence[int], starts: Sequence[int]) -> np.ndarray:
        """Divide the odds by the text's length in `long_text` tokens: more passages are more chances of a false alarm.

        The length counts for more against a passage that reads like edited prose, and for less against one that reads
        like a post. A passage that surely offends makes the others likelier to, so each earns that length once more.
        """
        length, prose = len(ids) / self.checkpoint.settings.long_text, self.checkpoint.prose
        if length * (_PROSE_ODDS[1] if prose else 1) <= 1:
            return scores
        odds = np.exp(prose.log_odds(ids, starts).clip(*np.log(_PROSE_ODDS)))[:, None] if prose else 1.0
        sure = int((self.offence(scores) >= _SURE).sum())
        divisor = np.clip(length * odds / (1 + sure), 1, _GREATEST_DISCOUNT)
        shares = scores.clip(0, 1)
        return self._completed(shares / (shares + (1 - shares) * divisor), scores)

    def overall(self, scores: np.ndarray) -> np.ndarray:
        """Independent labels may each peak in another passage; shares of a softmax only make sense together."""
        return scores[self.offence(scores).argmax()] if self._shares else scores.max(axis=0)

    def _completed(self, changed: np.ndarray, original: np.ndarray) -> np.ndarray:
        """`changed` made consistent: under a softmax, the other labels share what the offensive ones leave."""
        if not self._shares:
            return self.checkpoint.covering(changed)
        offensive = np.isin(np.arange(len(self.labels)), self.offensive)
        kept, others = changed * offensive, original * ~offensive
        taken = kept.sum(axis=-1, keepdims=True)
        left = np.maximum(0, 1 - taken) / np.maximum(others.sum(axis=-1, keepdims=True), 1e-12)
        return kept / np.maximum(1, taken) + others * left
