"""Long text, from both sides: abuse that must not be lost in it, and clean documents that must not be flagged."""

from eval.passages.tables import markdown

__all__ = ["markdown"]
