"""A dependency parse as plain columns, one row for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import cast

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
    texts: tuple[int, ...] = (0,)  # the first word of each text, if it is several run together

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def lower_forms(self) -> list[str]:
        return list(map(str.lower, self.forms))


def run_together(parses: Sequence[Parse]) -> Parse:
    """The texts, each followed by a line end. Sentences and paragraphs keep their numbers."""
    words = [0, *accumulate(map(len, parses))][:-1]
    characters = [0, *accumulate(len(parse.text) + 1 for parse in parses)][:-1]

    def strings(name: str) -> list[str]:
        return list(chain.from_iterable(getattr(parse, name) for parse in parses))

    def indexes(name: str, shifts: list[int] | None = None) -> Indexes:
        column = np.concatenate([getattr(parse, name) for parse in parses])
        if shifts is None:
            return column
        return cast(
            Indexes, np.where(column < 0, -1, column + np.repeat(shifts, list(map(len, parses))))
        )

    return Parse(
        "".join(parse.text + "\n" for parse in parses),
        indexes("starts", characters),
        indexes("ends", characters),
        forms=strings("forms"),
        lemmas=strings("lemmas"),
        pos=strings("pos"),
        tags=strings("tags"),
        relations=strings("relations"),
        heads=indexes("heads", words),
        sentences=indexes("sentences"),
        paragraphs=indexes("paragraphs"),
        entity_types=strings("entity_types"),
        entities=indexes("entities", words),
        texts=tuple(words),
    )
