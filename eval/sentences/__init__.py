"""Sentence-level figures: by language and label, HateCheck, false alarms and bias."""

from eval.sentences.tables import markdown

__all__ = ["markdown"]
