"""From counts to the measures of Versley (2007). A row is a word, and a column a context."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack
from scipy.special import xlogy

from hybridcoref.analysis.thesaurus import Lists
from hybridcoref.language.values import Column, ranges
from hybridcoref.thesaurus.workers import mapped

BLOCK = 200  # words that are compared with all others in one task


def mutual_information(counts: csr_array) -> csr_array:
    """log P(row, column) / (P(row) P(column)), where that is above 0."""
    both, row, column, total = _margins(counts)
    return _positive(counts, np.log(both * total / (row * column)))


def log_likelihood(counts: csr_array) -> csr_array:
    """Dunning's G², for the pairs that occur more often than by chance."""
    both, row, column, total = _margins(counts)
    cells = both, row - both, column - both, total - row - column + both
    margins = row, total - row, column, total - column
    statistic = 2 * (sum(map(_x_log_x, cells)) - sum(map(_x_log_x, margins)) + _x_log_x(total))
    return _positive(counts, np.where(both * total > row * column, statistic, 0))


def pattern_scores(counts: csr_array) -> csr_array:
    """The evidence that the row is a kind of the column, less that for the reverse, as a share."""
    balance = csr_array(counts - counts.T)
    evidence = _positive(balance, balance.data)
    both, row, _, _ = _margins(evidence)
    return _positive(evidence, both / (row + 1))


def feature_focus(weights: csr_array, similar: csr_array) -> csr_array:
    """For each feature of a word, the summed similarity of its neighbours that share it."""
    has = weights.sign()
    blocks = (slice(start, start + BLOCK) for start in range(0, has.shape[0], BLOCK))
    return csr_array(vstack([(similar[rows] @ has).multiply(has[rows]) for rows in blocks]))


def most_similar(weights: csr_array, limit: int, jobs: int = 1) -> csr_array:
    """Each row's nearest others by the weighted Jaccard measure: sum of minima / sum of maxima."""
    size = weights.shape[0]
    blocks = (range(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))
    return csr_array(vstack(list(mapped(_Jaccard(weights, limit), blocks, jobs))))


@dataclass(frozen=True)
class _Jaccard:
    weights: csr_array
    limit: int

    @cached_property
    def by_feature(self) -> csc_array:
        return self.weights.tocsc()

    def __call__(self, words: range) -> csr_array:
        totals = self.weights.sum(axis=1)
        shared = np.array([self._minima(word) for word in words])
        either = totals[words, None] + totals - shared
        similarity = np.divide(shared, either, out=np.zeros(shared.shape), where=shared > 0)
        similarity[range(len(words)), words] = 0
        cut = max(similarity.shape[1] - self.limit, 0)
        similarity[similarity < np.partition(similarity, cut)[:, cut, None]] = 0
        return best(csr_array(similarity), self.limit)

    def _minima(self, word: int) -> Column:
        own = slice(*self.weights.indptr[word : word + 2])
        others = self.by_feature[:, self.weights.indices[own]]
        minima = np.minimum(others.data, self.weights.data[own].repeat(np.diff(others.indptr)))
        return np.bincount(others.indices, minima, self.weights.shape[0])


def best(matrix: csr_array, limit: int) -> csr_array:
    lists = as_lists(matrix, limit)
    return csr_array((lists.values, lists.neighbours, lists.starts), matrix.shape)


def as_lists(matrix: csr_array, limit: int) -> Lists:
    """The greatest values of each row. Of two that are equal, the lower column comes first."""
    sizes = np.diff(matrix.indptr)
    order = np.lexsort((matrix.indices, -matrix.data, np.arange(len(sizes)).repeat(sizes)))
    counts = np.minimum(sizes, limit)
    kept = order[ranges(matrix.indptr[:-1], counts)]
    return Lists(counts, matrix.indices[kept], matrix.data[kept])


def _margins(counts: csr_array) -> tuple[Column, Column, Column, float]:
    """For each stored pair: its count, its row's total and its column's. Then the sum of all."""
    rows = counts.sum(axis=1).repeat(np.diff(counts.indptr))
    return counts.data, rows, counts.sum(axis=0)[counts.indices], counts.data.sum()


def _positive(shape_of: csr_array, values: Column) -> csr_array:
    matrix = shape_of.copy()
    matrix.data = np.maximum(values, 0)
    matrix.eliminate_zeros()
    return matrix


def _x_log_x(x: Column | float) -> Column:
    product: Column = xlogy(x, x)
    return product
