"""A dependency parse as plain columns, one row for each word."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Parse:
    """The words of a text, in order. White space is never a word.

    Tags and relations are those of spaCy's English pipelines: Penn Treebank and ClearNLP.
    """

    text: str
    starts: Indexes  # character offsets into `text`
    ends: Indexes
    forms: list[str]  # as the parser saw them: curly quotes are straight
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    relations: list[str]
    heads: Indexes  # the word that each depends on, always in its own sentence; -1 for a root
    sentences: Indexes  # numbered from 0
    paragraphs: Indexes  # numbered from 0
    entity_types: list[str]  # "" outside a named entity
    entities: Indexes  # the first word of the word's named entity; -1 outside one
    brackets: tuple[str, ...] = ()  # a bracketed tree for each sentence, when they were given

    def __len__(self) -> int:
        return len(self.forms)
