"""A community's own thresholds and words, and the decision that they give for a post."""

from muted.policy.rules import Policy, PolicyError, Thresholds

__all__ = ["Policy", "PolicyError", "Thresholds"]
