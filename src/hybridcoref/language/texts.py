"""Where each text begins and ends, when several short ones share their columns."""

from functools import cached_property

import numpy as np

from hybridcoref.language.values import Bag, Column, padded


class Texts:
    """Cuts the words, nodes or mentions into one run for each text. No rule sees past a run."""

    def __init__(self, edges: Column) -> None:
        self.edges = edges  # the first of each text, and then how many there are in all
        self.size = int(edges[-1])
        self.several = len(edges) > 2

    @cached_property
    def numbers(self) -> Column:
        """The text of each one."""
        return padded(np.arange(len(self.edges) - 1).repeat(self.edges[1:] - self.edges[:-1]))

    @cached_property
    def starts(self) -> Column:
        """For each one, the first of its text."""
        return np.concatenate((self.edges.take(self.numbers[:-1]), [0]))

    @cached_property
    def ends(self) -> Column:
        return np.concatenate((self.edges.take(self.numbers[:-1] + 1), [0]))

    def local(self, indexes: Column) -> Column:
        """Numbered from the start of their own texts."""
        return indexes - self.starts.take(indexes) if self.several else indexes

    def previous(self, indexes: Column) -> Column:
        return np.where(indexes > self.starts.take(indexes), indexes - 1, -1)

    def next(self, indexes: Column) -> Column:
        following = indexes + 1
        return np.where(following < self.ends.take(indexes), following, -1)

    def earlier(self, indexes: Column) -> Bag:
        return Bag.spanning(self.starts.take(indexes), indexes, self.size, indexes < 0)

    def later(self, indexes: Column) -> Bag:
        return Bag.spanning(indexes + 1, self.ends.take(indexes), self.size, indexes < 0)

    def whole(self) -> Bag:
        """With a row for each text."""
        starts, ends = self.edges[:-1], self.edges[1:]
        return Bag.spanning(starts, ends, self.size, starts < 0)
