"""Turns feature values into the indicator columns that every learner reads.

Each value of a feature has a column: a truth value, a range of numbers, a frequent string, any
other string, or unknown. The commonest is left at zero, which keeps the matrix sparse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybridcoref.language import types
from hybridcoref.language.values import Column, Vocabulary

RANGES = 14  # at most, of a number
LEAST_USES = 8  # of a string that gets its own column
UNKNOWN, OTHER = 0, 1  # the codes of strings that have no column of their own


@dataclass(frozen=True)
class Coding:
    """Numbers the values of one feature from 0."""

    type: types.Type
    values: Sequence[Any]  # the upper ends of a number's ranges, or the frequent strings
    commonest: int = 0

    @classmethod
    def fit(cls, type_: types.Type, column: Column, vocabulary: Vocabulary) -> Coding:
        values: Sequence[Any] = ()
        if type_ == types.NUMBER:
            values = _cuts(column[~np.isnan(column)])
        elif type_ != types.TRUTH:
            frequent = np.flatnonzero(np.bincount(column[column >= 0]) >= LEAST_USES)
            values = sorted(vocabulary.strings(frequent))
        codes = cls(type_, values).codes(column, vocabulary)
        return cls(type_, values, int(np.bincount(codes, minlength=1).argmax()))

    @property
    def width(self) -> int:
        return 3 if self.type == types.TRUTH else len(self.values) + 2

    @cached_property
    def _cuts(self) -> Column:
        return np.array([*self.values, np.inf])

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {None: UNKNOWN} | {value: code for code, value in enumerate(self.values, 2)}

    def codes(self, column: Column, vocabulary: Vocabulary) -> Column:
        if self.type == types.TRUTH:
            return column
        if self.type == types.NUMBER:
            return self._cuts.searchsorted(column)  # NaN sorts last
        used = np.zeros(len(vocabulary) + 1, bool)
        used[column] = True
        present, table = used[:-1].nonzero()[0], np.empty(len(used), np.int32)
        table[present] = [self._numbers.get(text, OTHER) for text in vocabulary.strings(present)]
        table[-1] = UNKNOWN
        return table.take(column)


def _cuts(numbers: Column) -> list[float]:
    """Ranges of about equal weight, where a value that is very common counts as one range."""
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= RANGES:
        return list(values[:-1].tolist())
    weights = np.minimum(counts, np.sort(counts)[:-2].sum() / RANGES).cumsum()
    places = weights.searchsorted(np.linspace(0, weights[-1], RANGES + 1)[1:-1])
    return list(np.unique(values[places]).tolist())


def indicators(
    codings: Sequence[Coding], columns: Sequence[Column], size: int, vocabulary: Vocabulary
) -> csr_array:
    """A row for each mention or pair, with the columns of one feature after another's."""
    codes = np.empty((len(codings), size), np.int32)
    for row, coding, column in zip(codes, codings, columns, strict=True):
        row[:] = coding.codes(column, vocabulary)
    offsets = np.cumsum([0, *(coding.width for coding in codings)], dtype=np.int32)
    codes = codes.T.copy()
    present = codes != np.array([coding.commonest for coding in codings], np.int32)
    codes += offsets[:-1]
    places = present.ravel().nonzero()[0]
    starts = places.searchsorted(np.arange(size + 1) * len(codings)).astype(np.int32)
    ones = np.ones(len(places), np.float32)
    return csr_array((ones, codes.ravel().take(places), starts), shape=(size, offsets[-1]))


class Inputs(NamedTuple):
    """What a network scores. `anaphors` and `antecedents` are rows of `mentions`."""

    mentions: csr_array
    pairs: csr_array
    anaphors: Column
    antecedents: Column
