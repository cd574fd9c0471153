"""Builds chains link by link, so that none ever holds a forbidden pair."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import networkx as nx

from hybridcoref.language.engine.classes import ClassMatches
from hybridcoref.language.program import Rule

Class = tuple[Rule, int]  # mentions that a forbid cannot tell apart


class Conflict(NamedTuple):
    """A forbidden pair with one mention in each of two chains."""

    rule: Rule
    anaphor: int
    antecedent: int


@dataclass(slots=True)
class _Chain:
    """Of each class, a chain keeps just the member that is forbidden to the most others."""

    members: list[int]
    anaphors: dict[Class, int] = field(default_factory=dict)  # the last
    antecedents: dict[Class, int] = field(default_factory=dict)  # the first

    def absorb(self, other: _Chain) -> None:
        self.members += other.members
        for name, mention in other.anaphors.items():
            self.anaphors[name] = max(mention, self.anaphors.get(name, mention))
        for name, mention in other.antecedents.items():
            self.antecedents[name] = min(mention, self.antecedents.get(name, mention))


def _shared(held: dict[Class, int], forbidden: set[Class]) -> list[Class]:
    """In an order that is the same in every run."""
    return sorted(held.keys() & forbidden, key=itemgetter(1))


class Chains:
    """Mentions are numbered in text order. Each edge of `graph` has a `rule` or a `score`."""

    def __init__(self, size: int) -> None:
        self.graph: nx.Graph[int] = nx.Graph()
        self.owners = list(range(size))  # for each mention, one member that names its chain
        self._chains = [_Chain([mention]) for mention in range(size)]
        self._forbidden_antecedents: dict[Class, set[Class]] = {}
        self._forbidden_anaphors: dict[Class, set[Class]] = {}

    def copy(self) -> Chains:
        other = Chains(0)
        other.graph, other.owners = self.graph.copy(), self.owners.copy()
        other._chains = [
            _Chain(chain.members.copy(), chain.anaphors.copy(), chain.antecedents.copy())
            for chain in self._chains
        ]
        other._forbidden_antecedents = self._forbidden_antecedents
        other._forbidden_anaphors = self._forbidden_anaphors
        return other

    def forbid(self, rule: Rule, matches: ClassMatches) -> None:
        """Block every later merge that would bring a matching pair together."""
        names: dict[int, Class] = {}
        for mention, name in matches.anaphors.rows():
            self._of(mention).anaphors[names.setdefault(name, (rule, name))] = mention
        for mention, name in matches.antecedents.rows():
            chain = self._of(mention)
            chain.antecedents.setdefault(names.setdefault(name, (rule, name)), mention)
        for later, earlier in matches.pairs.rows():
            self._forbidden_antecedents.setdefault(names[later], set()).add(names[earlier])
            self._forbidden_anaphors.setdefault(names[earlier], set()).add(names[later])

    def conflicts(self, one: int, other: int) -> Iterator[Conflict]:
        """The reasons why the chains of two mentions cannot be merged."""
        small, large = self._by_size(one, other)
        for name, anaphor in small.anaphors.items():
            for partner in _shared(large.antecedents, self._forbidden_antecedents[name]):
                if large.antecedents[partner] < anaphor:
                    yield Conflict(name[0], anaphor, large.antecedents[partner])
        for name, antecedent in small.antecedents.items():
            for partner in _shared(large.anaphors, self._forbidden_anaphors[name]):
                if antecedent < large.anaphors[partner]:
                    yield Conflict(name[0], large.anaphors[partner], antecedent)

    def link(self, anaphor: int, antecedent: int, **reason: object) -> bool:
        """Merge two chains unless that is forbidden, and say whether they are now one."""
        if self.owners[anaphor] == self.owners[antecedent]:
            return True
        if any(self.conflicts(anaphor, antecedent)):
            return False
        self.graph.add_edge(anaphor, antecedent, **reason)
        small, large = self._by_size(anaphor, antecedent)
        for member in small.members:
            self.owners[member] = large.members[0]
        large.absorb(small)
        return True

    def groups(self) -> list[list[int]]:
        """The chains of two or more, in text order."""
        return sorted(map(sorted, nx.connected_components(self.graph)))

    def _of(self, mention: int) -> _Chain:
        return self._chains[self.owners[mention]]

    def _by_size(self, one: int, other: int) -> tuple[_Chain, _Chain]:
        first, second = self._of(one), self._of(other)
        return (first, second) if len(first.members) <= len(second.members) else (second, first)
