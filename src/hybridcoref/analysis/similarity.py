"""WordNet's relations and similarity measures over many pairs of nouns at once.

Each function takes two equally long sequences of lemmas and gives one number for each pair: NaN
when a lemma is not a noun of WordNet, and 1 or 0 for true or false. It compares the first senses,
or with `best` the two senses that give the closest result.
"""

from collections.abc import Sequence
from itertools import chain
from typing import cast

import numpy as np
from numpy.typing import NDArray

from hybridcoref.analysis.parse import Indexes
from hybridcoref.analysis.tables import column
from hybridcoref.analysis.wordnet import TABLE, senses, starts

Lemmas = Sequence[str] | NDArray[np.object_]
Values = NDArray[np.float64]

JIANG_CONRATH_LIMIT = 1000.0  # the measure is infinite for synonyms, which no learner accepts


def synonymous(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    return 1.0 - np.sign(node_distance(first, second, best))


def is_hypernym(general: Lemmas, specific: Lemmas, best: bool = False) -> Values:
    """Whether the first is above the second at any distance, as "island" is above "Corsica"."""
    common = _Common(general, specific, best)
    nearest, farthest = common.ancestry.nearest, common.ancestry.farthest
    return common.greatest((nearest[common.left] == 0) & (farthest[common.right] > 0))


def node_distance(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    """The number of links on the shortest path through a common hypernym."""
    common = _Common(first, second, best)
    return -common.greatest(-common.both(common.ancestry.nearest))


def common_hypernym(first: Lemmas, second: Lemmas) -> Values:
    """The synset at the top of the shortest path between the first senses."""
    common, size = _Common(first, second, best=False), len(column(TABLE, "depths"))
    ranks = common.ancestry.synsets[common.left] - size * common.both(common.ancestry.nearest)
    return common.greatest(ranks) % size


def leacock_chodorow(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    longest = 2 * int(column(TABLE, "greatest_depth"))
    return -np.log((node_distance(first, second, best) + 1) / longest)


def resnik(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    common = _Common(first, second, best)
    return common.greatest(common.information())


def lin(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    common = _Common(first, second, best)
    own = common.both(common.ancestry.sense_information)
    ratios = np.divide(2 * common.information(), own, out=np.ones_like(own), where=own > 0)
    return common.greatest(ratios)


def jiang_conrath(first: Lemmas, second: Lemmas, best: bool = False) -> Values:
    common = _Common(first, second, best)
    distances = common.both(common.ancestry.sense_information) - 2 * common.information()
    return common.greatest(1 / np.maximum(distances, 1 / JIANG_CONRATH_LIMIT))


class _Ancestry:
    """One row for each lemma and synset at or above any of its senses, sorted by both.

    A row keeps the best values among the senses below the synset. That is all that any measure
    needs, so pairs of senses are never listed.
    """

    def __init__(self, lemmas: list[str], best: bool) -> None:
        chosen = [(senses(lemma) or ())[: None if best else 1] for lemma in lemmas]
        owners = np.repeat(np.arange(len(lemmas)), np.fromiter(map(len, chosen), np.intp))
        synsets = np.fromiter(chain.from_iterable(chosen), np.intp)
        sense, rows = _expand(starts("ancestor_counts"), synsets)
        keys = _keys(owners[sense], column(TABLE, "ancestors")[rows])
        order = np.argsort(keys)
        self.keys, runs = np.unique(keys[order], return_index=True)
        self.synsets = self.keys & 0xFFFFFFFF
        self.starts = np.searchsorted(self.keys >> 32, np.arange(len(lemmas) + 1))
        distances = column(TABLE, "distances")[rows[order]].astype(np.float64)
        self.nearest = np.minimum.reduceat(distances, runs)
        self.farthest = np.maximum.reduceat(distances, runs)
        information = column(TABLE, "information")[synsets[sense[order]]]
        self.sense_information = np.minimum.reduceat(information, runs)


class _Common:
    """The hypernyms that each distinct pair shares, as `left` and `right` rows of an ancestry."""

    def __init__(self, first: Lemmas, second: Lemmas, best: bool) -> None:
        if len(first) != len(second):
            raise ValueError(f"{len(first)} lemmas cannot be paired with {len(second)}")
        numbers = {lemma: n for n, lemma in enumerate(dict.fromkeys(chain(first, second)))}
        lefts, rights = (np.fromiter(map(numbers.get, side), np.intp) for side in (first, second))
        self._pairs, self._pair_of_input = np.unique(_keys(lefts, rights), return_inverse=True)
        self.ancestry = ancestry = _Ancestry(list(numbers), best)
        pair, left = _expand(ancestry.starts, self._pairs >> 32)
        wanted = _keys(self._pairs[pair] & 0xFFFFFFFF, ancestry.synsets[left])
        right = np.searchsorted(ancestry.keys, wanted)
        found = ancestry.keys.take(right, mode="clip") == wanted
        self._pair, self.left, self.right = pair[found], left[found], right[found]

    def both(self, values: Values) -> Values:
        sums: Values = values[self.left] + values[self.right]
        return sums

    def information(self) -> Values:
        information: Values = column(TABLE, "information")[self.ancestry.synsets[self.left]]
        return information

    def greatest(self, values: Values | NDArray[np.bool_]) -> Values:
        """For each input pair, the greatest of the values that its common hypernyms have."""
        greatest = np.full(len(self._pairs), np.nan)
        runs = np.flatnonzero(np.diff(self._pair, prepend=-1))
        greatest[self._pair[runs]] = np.maximum.reduceat(values, runs)
        return cast(Values, greatest[self._pair_of_input])


def _keys(high: Indexes, low: Indexes) -> NDArray[np.int64]:
    return (high.astype(np.int64) << 32) | low


def _expand(run_starts: Indexes, runs: Indexes) -> tuple[Indexes, Indexes]:
    """Every row of the chosen runs, with the place in `runs` that it comes from."""
    sizes = run_starts[runs + 1] - run_starts[runs]
    places = np.repeat(np.arange(len(runs)), sizes)
    return places, np.arange(len(places)) + (run_starts[runs + 1] - np.cumsum(sizes))[places]
