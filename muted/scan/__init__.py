"""Analysing whole files: rows in, the same rows out with a result beside each."""

from muted.scan.job import Progress, scan_file
from muted.scan.report import render_report
from muted.scan.shards import scan_folder
from muted.scan.summary import Place, Post, Summary
from muted.tables.columns import ColumnError
from muted.tables.labelled import read_labelled
from muted.tables.readers import SUFFIXES
from muted.tables.table import Layout, Limits

__all__ = [
    "SUFFIXES",
    "ColumnError",
    "Layout",
    "Limits",
    "Place",
    "Post",
    "Progress",
    "Summary",
    "read_labelled",
    "render_report",
    "scan_file",
    "scan_folder",
]
