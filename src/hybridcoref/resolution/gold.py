"""What a corpus says about the markables of a case."""

import numpy as np

from hybridcoref.corpora import labelled_pairs
from hybridcoref.evaluation import align
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.values import Column, distinct
from hybridcoref.resolution.case import Case


class Gold:
    """Markables are aligned with gold mentions by span, MIN or head."""

    def __init__(self, case: Case) -> None:
        chains = case.document.chains
        self.mentions = [mention for chain in chains for mention in chain.mentions]
        numbers = np.repeat(np.arange(len(chains)), [len(chain.mentions) for chain in chains])
        self.partial = labelled_pairs(case.document) is not None  # as in GAP
        self.aligned = np.full(case.size, -1)  # for each markable, its place in `mentions`
        # A skipped markable stands for a gold mention only if no other can.
        for markables in (case.active.nonzero()[0], (~case.active).nonzero()[0]):
            free = np.setdiff1d(np.arange(len(self.mentions)), self.aligned)
            found = align([self.mentions[k] for k in free], map(case.mention, markables.tolist()))
            self.aligned[markables[list(found)]] = free[list(found.values())]
        self.chains = np.append(numbers, -1).take(self.aligned)  # -1 outside any gold chain
        self._pronoun = -1
        for pair in labelled_pairs(case.document) or ():
            self._pronoun = self.mentions.index(pair.pronoun)

    def corefer(self, pairs: Pairs) -> Column:
        chains = self.chains[pairs.anaphors]
        same: Column = (chains >= 0) & (chains == self.chains[pairs.antecedents])
        return same

    def knows(self, pairs: Pairs) -> Column:
        """Whether the corpus says anything of each pair."""
        if not self.partial:
            return np.ones(pairs.size, bool)
        later, earlier = self.aligned[pairs.anaphors], self.aligned[pairs.antecedents]
        known: Column = ((later | earlier) >= 0) & (
            (later == self._pronoun) | (earlier == self._pronoun)
        )
        return known

    def presumes(self, pairs: Pairs, case: Case) -> Column:
        """Pairs of a labelled pronoun that are very likely wrong, though no label says so.

        They are those with a phrase that is no pronoun, and has no word of the pronoun's name.
        """
        names = [p.name for p in labelled_pairs(case.document) or () if p.corefer]
        presumed: Column = (self.aligned[pairs.anaphors] == self._pronoun) & bool(names)
        words, parse = {word for name in names for word in name.text.split()}, case.tables.parse
        for row in presumed.nonzero()[0]:
            head = case.tables.markables.heads[pairs.antecedents[row]]
            presumed[row] = parse.pos[head] != "PRON" and parse.forms[head] not in words
        return presumed

    @property
    def has_antecedent(self) -> Column:
        return _repeats(self.chains)

    @property
    def has_anaphor(self) -> Column:
        return _repeats(self.chains[::-1])[::-1]

    def mentions_that_are(self, target: str) -> Column:
        """Which markables are "anaphors", "antecedents", "non_anaphors" or "non_antecedents"."""
        flags = self.has_antecedent if target.endswith("anaphors") else self.has_anaphor
        return ~flags if target.startswith("non_") else flags


def _repeats(chains: Column) -> Column:
    repeats: Column = chains >= 0
    repeats[distinct(chains)[0]] = False
    return repeats
