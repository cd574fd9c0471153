"""Walks that the dependency tree and the phrase tree share."""

import numpy as np

from hybridcoref.language.values import Bag, Column


def as_numbers(indexes: Column) -> Column:
    return np.where(indexes < 0, np.nan, indexes)


def children_of(parents: Column) -> Bag:
    """`parents` ends in the unknown row, and so does the result."""
    real = parents[:-1]
    order = real.argsort(kind="stable")[np.count_nonzero(real < 0) :]
    counts = np.bincount(real.take(order), minlength=len(parents))
    return Bag.packed(counts, order, np.arange(len(parents)) == len(real))


def ancestors_of(parents: Column, starts: Column) -> Bag:
    """Nearest first."""
    rows, current, levels = np.arange(len(starts)), starts, []
    while len(rows):
        current = parents.take(current)
        alive = current >= 0
        rows, current = rows[alive], current[alive]
        levels.append((rows, current))
    counts = np.zeros(len(starts), np.intp)
    for rows, _ in levels:
        counts[rows] += 1
    bag = Bag.packed(counts, np.empty(counts.sum(), np.intp), starts < 0)
    for depth, (rows, found) in enumerate(levels):
        bag.items[bag.starts.take(rows) + depth] = found
    return bag
