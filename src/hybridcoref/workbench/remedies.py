"""For each kind of rule, the rows that it could act on and what acting on each would gain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hybridcoref.language.compiler import compile_expression
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.engine.pairs import Pairs, Search
from hybridcoref.language.expression import MENTION
from hybridcoref.language.values import Column, distinct_rows
from hybridcoref.workbench.atoms import PAIR, SINGLE, near
from hybridcoref.workbench.trial import Trial

STEP = 2  # what a suggested `prefer` adds or takes away
NEAREST = 8  # of a suggested `consider`
BROKEN = -2.0  # losing a right link costs about twice what dropping a wrong one gains
CHAIN_MATES, DECOYS = 12, 2
# The pairs that are looked at besides the profile's, with how many of each an anaphor gets.
_WIDER = {near(1): 12, "anaphor.head.lemma.lower == antecedent.head.lemma.lower": 4}


class Rows(NamedTuple):
    frame: Frame
    gains: Column
    groups: Column  # in order; a rule gains only what the first row it matches in a group does


class Evidence:
    """What one resolved text says about each kind of rule."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.case, self.gold = trial, trial.case, trial.gold

    def to_link(self) -> Rows:
        return self._rows(self._pool, self._worth(self._pool))

    def to_consider(self) -> Rows:
        """Pairs that the scorer never saw, and would have chosen."""
        pairs, active = self._pool, self.case.active
        unseen = ~np.isin(pairs.codes, self.trial.considered.codes)
        pairs = pairs.select(unseen & active[pairs.anaphors] & active[pairs.antecedents])
        if (scorer := self.trial.resolver.model.final) is None or not pairs.size:
            return self._rows(pairs.select(slice(0)), np.zeros(0))
        scores = np.concatenate([scorer.score(frame) for _, frame in self.case.frames(pairs)])
        wins = scores > self._bar[pairs.anaphors]
        # Pairs that would lose still take up places, and time.
        rows = self._rows(pairs, np.where(wins, self._worth(pairs), -0.005))
        return rows._replace(groups=np.arange(pairs.size))

    def to_prefer(self) -> Rows:
        pairs = self.case.candidates
        close = (self.case.scores + STEP > self._bar[pairs.anaphors]) & self.gold.knows(pairs)
        return self._rows(pairs.select(close), self._worth(pairs)[close])

    def to_disfavour(self) -> Rows:
        links, threshold = self.trial.links, self.trial.resolver.profile.threshold
        weak = self._bar[links.anaphors] < threshold + STEP
        links = links.select(self.gold.knows(links) & weak & ~self.case.settled[links.anaphors])
        gains = np.where(self.gold.has_antecedent[links.anaphors], 0.3, 1.0)
        return self._rows(links, np.where(self.gold.corefer(links), BROKEN, gains))

    def to_forbid(self) -> Rows:
        """Pairs within our chains. Those between the same two chains of the key count once."""
        pairs = _earlier_mates(np.array(self.case.chains.owners, np.intp), CHAIN_MATES)
        pairs = pairs.select(self.gold.knows(pairs))
        right, chains = self.gold.corefer(pairs), self.gold.chains
        sides = [
            np.where(chains[side] < 0, chains.max(initial=0) + 1 + side, chains[side])
            for side in pairs
        ]
        parts = [np.minimum(*sides), np.maximum(*sides), np.where(right, pairs.anaphors, -1)]
        groups = distinct_rows(parts)[1]
        order = groups.argsort(kind="stable")
        frame = self.case.engine.pairs(*pairs.select(order))
        return Rows(frame, np.where(right, BROKEN, 1.0)[order], groups[order])

    def to_skip(self) -> Rows:
        linked = np.unique(self.trial.links)
        linked = linked[self.trial.judged[linked]]
        gains = np.where(self.trial.corefers[linked], BROKEN, 1.0)
        return Rows(self.case.engine.over(MENTION, linked), gains, linked)

    def _rows(self, pairs: Pairs, gains: Column) -> Rows:
        """An anaphor's nearest match comes first."""
        order = np.lexsort((-pairs.antecedents, pairs.anaphors))
        return Rows(
            self.case.engine.pairs(*pairs.select(order)), gains[order], pairs.anaphors[order]
        )

    def _worth(self, pairs: Pairs) -> Column:
        """What the anaphor gains by taking this antecedent in place of its own."""
        right, links = self.gold.corefer(pairs), self.trial.links
        state = np.zeros(self.case.size)
        state[links.anaphors] = np.where(self.gold.corefer(links), 1, -1)
        gains = (np.where(right, 1.0, -1.0) - state[pairs.anaphors]).clip(-1.5, 1.5)
        return np.where(self.trial.together(pairs), 0, gains)

    @cached_property
    def _bar(self) -> Column:
        """The score that a new choice of each anaphor would have to beat."""
        bar = np.full(self.case.size, self.trial.resolver.profile.threshold)
        np.maximum.at(bar, self.case.candidates.anaphors, self.case.scores)
        return bar

    @cached_property
    def _pool(self) -> Pairs:
        everyone, engine = np.arange(self.case.size), self.case.engine
        parts = [self.case.candidates]
        for text, limit in _WIDER.items():
            condition = compile_expression(text, self.case.program)
            parts.append(Search(engine, condition, everyone, everyone).nearest(limit))
        # The key's pairs come with their neighbours, or being far apart would look like a clue.
        anaphors, antecedents = _earlier_mates(self.gold.chains, 3)
        for shift in range(-DECOYS, DECOYS + 1):
            parts.append(Pairs(anaphors, (antecedents + shift).clip(0, anaphors - 1)))
        pairs = Pairs.union(parts)
        return pairs.select(self.gold.knows(pairs))


def _earlier_mates(chains: Column, most: int) -> Pairs:
    """Each mention with the nearest ones before it in its chain. -1 is no chain."""
    order = chains.argsort(kind="stable")
    order = order[chains[order] >= 0]
    steps = (Pairs(order[step:], order[:-step]) for step in range(1, most + 1))
    return Pairs.union(p.select(chains[p.anaphors] == chains[p.antecedents]) for p in steps)


@dataclass(frozen=True)
class Remedy:
    rows: Callable[[Evidence], Rows]
    roles: tuple[str, ...]
    openings: tuple[str, ...]  # of the statements that are tried, with {} for the name


def remedies() -> Iterator[Remedy]:
    yield Remedy(Evidence.to_link, PAIR, ("link {}", "join {}"))
    yield Remedy(Evidence.to_consider, PAIR, (f"consider {{}} nearest {NEAREST}",))
    yield Remedy(Evidence.to_prefer, PAIR, (f"prefer {{}} by {STEP}",))
    yield Remedy(Evidence.to_disfavour, PAIR, (f"prefer {{}} by -{STEP}",))
    yield Remedy(Evidence.to_forbid, PAIR, ("forbid {}",))
    yield Remedy(Evidence.to_skip, SINGLE, ("skip {}",))
