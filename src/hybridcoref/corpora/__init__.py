"""Annotated corpora: telling their formats apart, reading them into documents, writing them out."""

from hybridcoref.corpora.detection import detect
from hybridcoref.corpora.formats import WRITABLE
from hybridcoref.corpora.gap import LabelledPair, labelled_pairs
from hybridcoref.corpora.reading import read_corpus, read_documents
from hybridcoref.corpora.source import format_of, place_of
from hybridcoref.corpora.writing import render, render_all, write_corpus

__all__ = [
    "WRITABLE",
    "LabelledPair",
    "detect",
    "format_of",
    "labelled_pairs",
    "place_of",
    "read_corpus",
    "read_documents",
    "render",
    "render_all",
    "write_corpus",
]
