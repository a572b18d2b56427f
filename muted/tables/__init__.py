"""Reading and writing files of posts: tables, platform exports and plain text."""

from muted.tables.columns import ColumnError
from muted.tables.labelled import read_labelled
from muted.tables.readers import SUFFIXES
from muted.tables.table import Layout, Limits

__all__ = ["SUFFIXES", "ColumnError", "Layout", "Limits", "read_labelled"]
