"""Finds short conjunctions that pick out rows of high gain.

Shallow trees propose them, and a local search then fits each to the gain itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from hybridcoref.language.values import Column

MOST_ATOMS = 3
ATOM_COST = 0.4  # what a further condition must gain, besides its discount
LEAST_GAIN = 0.5
TREES, SAMPLE, SEEDS, SHORTLIST = 24, 4000, 24, 12
OVERLAP = 0.7  # two rules that share more of the rows they mend are taken for one

Conjunction = frozenset[int]  # of atoms


@dataclass
class Problem:
    """Of the rows of one group that a rule matches, only the first counts."""

    holds: Column  # a row of packed bits for each atom
    discounts: Column  # for each atom, the share of a rule's gain that is left once it is used
    gains: Column
    groups: Column  # in order

    def best(self, most: int) -> list[Conjunction]:
        """The most gainful, of which no two mend the same rows."""
        if not (self.gains > 0).any():
            return []
        seeds = sorted({frozenset(), *self._paths()}, key=self._promise)[:SEEDS]
        chosen: dict[Conjunction, set[int]] = {}
        for rule in sorted(set(map(self._improved, seeds)), key=self._rank):
            rows = self._rows(rule)
            mends = set(self.groups[rows[self.gains[rows] > 0]].tolist())
            fresh = all(len(mends & o) <= OVERLAP * len(mends | o) for o in chosen.values())
            if rule and fresh and self._value(rule) >= LEAST_GAIN:
                chosen[rule] = mends
        return list(chosen)[:most]

    def _paths(self) -> Iterator[Conjunction]:
        """The conditions that hold on the way to each node of a small forest."""
        random = np.random.default_rng(0)
        sides = [(sign * self.gains > 0).nonzero()[0] for sign in (1, -1)]
        rows = np.concatenate([random.permutation(side)[:SAMPLE] for side in sides])
        matrix = (self.holds[:, rows >> 3] >> (7 - (rows & 7)).astype(np.uint8) & 1).T
        forest = RandomForestClassifier(TREES, max_depth=4, max_features=0.1, random_state=0)
        forest.fit(matrix, self.gains[rows] > 0)
        for tree in (estimator.tree_ for estimator in forest.estimators_):
            paths: dict[int, Conjunction] = {0: frozenset()}
            for node in (tree.feature >= 0).nonzero()[0]:  # a parent comes before its children
                paths[tree.children_left[node]] = paths[node]
                paths[tree.children_right[node]] = paths[node] | {int(tree.feature[node])}
            yield from (path for path in paths.values() if len(path) <= MOST_ATOMS)

    def _improved(self, rule: Conjunction) -> Conjunction:
        """Drop, add or swap one condition for as long as that gains."""
        while True:
            shorter = [rule - {atom} for atom in rule]
            stems = shorter + [rule] * (len(rule) < MOST_ATOMS)
            longer = [stem | {atom} for stem in stems for atom in self._promising(stem)]
            best = min([rule, *shorter, *longer], key=self._rank)
            if best == rule:
                return rule
            rule = best

    def _promising(self, stem: Conjunction) -> list[int]:
        """The atoms that look best when rows are merely counted, which bits do quickly."""
        if stem not in self._shortlists:
            totals = []
            for side in self._sides:
                wanted = self._bits(stem) & side
                places = wanted.nonzero()[0]
                totals.append(np.bitwise_count(self.holds[:, places] & wanted[places]).sum(axis=1))
            good, bad = (total.astype(float) for total in totals)
            orders = (np.argsort(w * bad - good, kind="stable") for w in (0.25, 1, 3))
            self._shortlists[stem] = [int(a) for order in orders for a in order[: SHORTLIST // 2]]
        return self._shortlists[stem]

    def _promise(self, rule: Conjunction) -> tuple[float, list[int]]:
        """A seed should hold many good rows. Its bad ones may yet be cut away."""
        good, bad = (int(np.bitwise_count(self._bits(rule) & side).sum()) for side in self._sides)
        return -(good**2) / (good + bad + 1), sorted(rule)

    def _rank(self, rule: Conjunction) -> tuple[float, list[int]]:
        return -self._value(rule), sorted(rule)

    def _value(self, rule: Conjunction) -> float:
        if rule not in self._values:
            rows = self._rows(rule)
            firsts = rows[np.diff(self.groups[rows], prepend=-1) != 0]
            gain = float(self.gains[firsts].sum())
            kept = min(gain, gain * float(self.discounts[sorted(rule)].prod()))
            self._values[rule] = kept - ATOM_COST * len(rule)
        return self._values[rule]

    def _bits(self, rule: Conjunction) -> Column:
        bits: Column = np.bitwise_and.reduce(self.holds[sorted(rule)], axis=0)
        return bits

    def _rows(self, rule: Conjunction) -> Column:
        return cast(
            Column, np.unpackbits(self._bits(rule), count=len(self.gains)).view(bool).nonzero()[0]
        )

    @cached_property
    def _sides(self) -> tuple[Column, Column]:
        return np.packbits(self.gains > 0), np.packbits(self.gains < 0)

    @cached_property
    def _values(self) -> dict[Conjunction, float]:
        return {}

    @cached_property
    def _shortlists(self) -> dict[Conjunction, list[int]]:
        return {}
