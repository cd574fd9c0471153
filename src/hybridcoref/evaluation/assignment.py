"""The best one-to-one pairing of two sets, where few pairs are possible."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

Pair = tuple[int, int]


def best_pairing(weights: dict[Pair, float]) -> list[Pair]:
    """The pairs with the greatest total of positive weights, using no row or column twice.

    Each connected group is solved alone, so a book needs no matrix of all its chains.
    """
    return [pair for group in _groups(weights) for pair in _solve(group, weights)]


def _groups(weights: dict[Pair, float]) -> Iterator[list[Pair]]:
    columns_of: dict[int, list[int]] = defaultdict(list)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row, column in weights:
        columns_of[row].append(column)
        rows_of[column].append(row)
    for first in list(columns_of):
        group, rows = [], [first]
        while rows:
            row = rows.pop()
            for column in columns_of.pop(row, []):
                group.append((row, column))
                rows += rows_of.pop(column, [])
        if group:
            yield group


def _solve(group: list[Pair], weights: dict[Pair, float]) -> list[Pair]:
    rows, columns = (sorted(set(side)) for side in zip(*group, strict=True))
    if len(rows) == 1 or len(columns) == 1:
        return [max(sorted(group), key=weights.__getitem__)]
    matrix = np.zeros((len(rows), len(columns)))
    places = (
        np.searchsorted(rows, [r for r, _ in group]),
        np.searchsorted(columns, [c for _, c in group]),
    )
    matrix[places] = [weights[pair] for pair in group]
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return [(rows[r], columns[c]) for r, c in chosen if matrix[r, c] > 0]
