"""The corpora that Muted is trained and measured on, as one record type."""

from muted.corpora.catalogue import CORPORA, NAMES, load
from muted.corpora.corpus import Corpus
from muted.corpora.download import fetch
from muted.corpora.record import LABELS, Pair, Record
from muted.corpora.word_lists import word_list

__all__ = ["CORPORA", "LABELS", "NAMES", "Corpus", "Pair", "Record", "fetch", "load", "word_list"]
