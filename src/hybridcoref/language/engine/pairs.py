"""Finds the pairs of mentions that meet a condition."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hybridcoref.language.engine.frame import Engine
from hybridcoref.language.engine.indexing import narrow
from hybridcoref.language.engine.planning import pair_plans
from hybridcoref.language.expression import ALWAYS, ANAPHOR, Expression
from hybridcoref.language.values import Bag, Column, blocks

BLOCK = 200_000  # pairs tried at once
_SHIFT = 32
_NOTHING = np.zeros(0, np.intp)


class Pairs(NamedTuple):
    """In the order of their anaphors, and then of their antecedents."""

    anaphors: Column
    antecedents: Column

    @classmethod
    def union(cls, parts: Iterable[Pairs]) -> Pairs:
        filled = [part.codes for part in parts if part.size]
        if not filled:
            return cls(_NOTHING, _NOTHING)
        codes = np.sort(np.concatenate(filled))
        codes = codes[np.concatenate(([True], codes[1:] != codes[:-1]))]
        return cls(codes >> _SHIFT, codes & (2**_SHIFT - 1))

    @property
    def codes(self) -> Column:
        codes: Column = self.anaphors << _SHIFT | self.antecedents
        return codes

    @property
    def size(self) -> int:
        return len(self.anaphors)

    def select(self, rows: Column | slice) -> Pairs:
        return Pairs(self.anaphors[rows], self.antecedents[rows])

    def last(self, limit: int) -> Pairs:
        """The last few pairs of each anaphor."""
        ends = self.anaphors.searchsorted(self.anaphors, "right")
        return self.select(ends - np.arange(self.size) <= limit)

    def rows(self) -> Iterator[tuple[int, int]]:
        return zip(self.anaphors.tolist(), self.antecedents.tolist(), strict=True)


class Search:
    """The matches of a condition, each antecedent before its anaphor. Both are given in order."""

    def __init__(
        self, engine: Engine, condition: Expression, anaphors: Column, antecedents: Column
    ) -> None:
        self.engine, self.anaphors = engine, anaphors
        frame = engine.over(ANAPHOR, anaphors)
        starts = antecedents.searchsorted(engine.tables.texts(ANAPHOR.type).starts.take(anaphors))
        earlier = Bag(starts, antecedents.searchsorted(anaphors) - starts, antecedents, starts < 0)
        narrowed = ((narrow(frame, earlier, plan), plan.residual) for plan in pair_plans(condition))
        self._branches = [(bag, test) for bag, test in narrowed if len(bag.items)]

    def blocks(self) -> Iterator[Pairs]:
        """All the matches, some anaphors at a time."""
        if not self._branches:
            return
        sizes = sum((bag.counts for bag, _ in self._branches), np.zeros_like(self.anaphors))
        for block in blocks(sizes, BLOCK):
            rows = np.arange(block.start, block.stop)
            tried = (self._tried(rows, bag.take(rows), test) for bag, test in self._branches)
            yield Pairs.union(pairs for pairs, _ in tried)

    def all(self) -> Pairs:
        return Pairs.union(self.blocks())

    def nearest(self, limit: int, anaphors: Column | None = None) -> Pairs:
        """The nearest matches of each anaphor, found by looking back in ever wider steps."""
        rows = self.anaphors.searchsorted(self.anaphors if anaphors is None else anaphors)
        found = (part for b in self._branches for part in self._look_back(rows, *b, limit))
        return Pairs.union(found).last(limit)

    def _look_back(self, rows: Column, bag: Bag, test: Expression, limit: int) -> Iterator[Pairs]:
        left, missing = bag.counts.take(rows), np.full(len(rows), limit)
        width = limit if test is ALWAYS else 2 * limit + 16
        while np.count_nonzero(searching := (left > 0) & (missing > 0)):
            rows, left, missing = rows[searching], left[searching], missing[searching]
            counts = np.minimum(left, width)
            left = left - counts
            window = Bag(bag.starts.take(rows) + left, counts, bag.items, counts < 0)
            for block in blocks(counts, BLOCK):
                some = window.take(np.arange(block.start, block.stop))
                pairs, matched = self._tried(rows[block], some, test)
                missing[block] -= np.bincount(matched, minlength=len(some))
                yield pairs.last(limit)
            width *= 4

    def _tried(self, rows: Column, bag: Bag, test: Expression) -> tuple[Pairs, Column]:
        owners, antecedents = bag.flat()
        pairs = Pairs(self.anaphors.take(rows).take(owners), antecedents)
        if test is ALWAYS or not pairs.size:
            return pairs, owners
        matched = self.engine.pairs(*pairs).where(test)
        return pairs.select(matched), owners.take(matched)
