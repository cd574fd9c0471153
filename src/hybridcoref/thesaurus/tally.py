"""Counts of pairs of strings, kept as a sparse matrix of bounded size."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from hybridcoref import limits
from hybridcoref.language.values import Column, Vocabulary, distinct


@dataclass(frozen=True)
class Names:
    """A column of strings that holds each distinct one once, and so is cheap to pass around."""

    strings: list[str]
    places: Column

    @classmethod
    def of(cls, column: Column, vocabulary: Vocabulary) -> Names:
        firsts, places = distinct(column)
        return cls(vocabulary.strings(column[firsts]), places.astype(np.int32))

    def numbered(self, vocabulary: Vocabulary) -> Column:
        return vocabulary.intern(self.strings).astype(np.int32).take(self.places)


@dataclass(frozen=True)
class Observations:
    rows: Names
    columns: Names
    weight: float | Column = 1.0


class Tally:
    """When it holds more pairs than the limit, it forgets the rarest half."""

    def __init__(self, limit: int = limits.THESAURUS_PAIRS) -> None:
        self.limit = limit
        self._rows, self._columns = Vocabulary(), Vocabulary()
        self._matrix = csr_array((0, 0), dtype=np.float64)
        self._waiting: list[tuple[Column, Column, Column]] = []
        self._waiting_pairs = 0

    def add(self, seen: Observations) -> None:
        rows, columns = seen.rows.numbered(self._rows), seen.columns.numbered(self._columns)
        self._waiting.append((rows, columns, np.broadcast_to(seen.weight, len(rows))))
        self._waiting_pairs += len(rows) + 100  # small arrays have their own cost
        if self._waiting_pairs > self.limit // 8:
            self._fold()

    def table(self) -> tuple[list[str], list[str], csr_array]:
        """The names of the rows, those of the columns, and the counts."""
        self._fold()
        return _strings(self._rows), _strings(self._columns), self._matrix

    def _fold(self) -> None:
        if not self._waiting:
            return
        rows, columns, weights = map(np.concatenate, zip(*self._waiting, strict=True))
        self._waiting, self._waiting_pairs = [], 0
        shape = len(self._rows), len(self._columns)
        self._matrix.resize(shape)
        self._matrix = self._matrix + csr_array((weights, (rows, columns)), shape)
        # A name takes as much memory as ten pairs.
        if self._matrix.nnz + 10 * sum(shape) > self.limit:
            self._forget()

    def _forget(self) -> None:
        counts = self._matrix.data
        counts[counts.argsort(kind="stable")[: len(counts) // 2]] = 0
        self._matrix.eliminate_zeros()
        rows, columns = (self._matrix.sum(axis).nonzero()[0] for axis in (1, 0))
        self._matrix = self._matrix[rows][:, columns]
        self._rows, self._columns = _only(self._rows, rows), _only(self._columns, columns)


def _strings(vocabulary: Vocabulary) -> list[str]:
    return vocabulary.strings(np.arange(len(vocabulary)))


def _only(vocabulary: Vocabulary, numbers: Column) -> Vocabulary:
    smaller = Vocabulary()
    smaller.intern(vocabulary.strings(numbers))
    return smaller
