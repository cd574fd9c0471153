"""Matches between classes of mentions that a condition cannot tell apart.

A thousand "he" and a thousand "she" are a million forbidden pairs, but one pair of classes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.frame import Engine
from hybridcoref.language.engine.pairs import Pairs, Search
from hybridcoref.language.engine.planning import plan
from hybridcoref.language.expression import ANAPHOR, ANTECEDENT, Expression
from hybridcoref.language.values import Bag, Column, distinct_rows


@dataclass(frozen=True)
class Classes:
    """Each class is named by one member: its last anaphor, or its first antecedent."""

    members: Column  # in text order
    names: Column  # for each member

    def rows(self) -> Iterator[tuple[int, int]]:
        return zip(self.members.tolist(), self.names.tolist(), strict=True)

    def lists(self) -> dict[int, list[int]]:
        members: dict[int, list[int]] = {}
        for member, name in self.rows():
            members.setdefault(name, []).append(member)
        return members

    def bag(self, names: Column) -> Bag:
        """The members of each named class."""
        order = self.names.argsort(kind="stable")
        starts, ends = (self.names[order].searchsorted(names, side) for side in ("left", "right"))
        return Bag(starts, ends - starts, self.members.take(order), names < 0)


@dataclass(frozen=True)
class ClassMatches:
    """A pair of mentions matches when their classes do, and the antecedent is the earlier."""

    anaphors: Classes
    antecedents: Classes
    pairs: Pairs  # of class names

    def spanning_pairs(self) -> Iterator[Pairs]:
        """A few matching pairs that connect the same mentions as all of them. Nearest first."""
        last, first = self.pairs
        rows, anaphors = self.anaphors.bag(last).flat()
        stride = int(max(last[-1], self.antecedents.members[-1])) + 1
        places = np.sort(self.antecedents.names * stride + self.antecedents.members)
        later = anaphors > first.take(rows)
        anaphors, classes = anaphors[later], first.take(rows[later])
        nearest = places.take(places.searchsorted(classes * stride + anaphors) - 1) % stride
        yield Pairs(anaphors, nearest).select(np.lexsort((-nearest, anaphors)))
        yield Pairs(anaphors, classes)
        rows, antecedents = self.antecedents.bag(first).flat()
        yield Pairs(last.take(rows), antecedents).select(antecedents < last.take(rows))

    def members(self) -> Iterator[tuple[list[int], list[int]]]:
        """The anaphors and the antecedents of each matching pair of classes, in text order."""
        sides = self.anaphors.lists(), self.antecedents.lists()
        return ((sides[0][later], sides[1][earlier]) for later, earlier in self.pairs.rows())


def match_classes(engine: Engine, condition: Expression, mentions: Column) -> ClassMatches | None:
    """None when nothing matches."""
    return engine.searched(partial(_match, engine, condition, mentions), condition, mentions)


def _match(engine: Engine, condition: Expression, mentions: Column) -> ClassMatches | None:
    search = plan(condition, ANTECEDENT)
    anaphors = mentions.take(engine.over(ANAPHOR, mentions).where(search.outer))
    if not len(anaphors):
        return None
    antecedents = mentions.take(engine.over(ANTECEDENT, mentions).where(search.inner))
    if not len(antecedents) or antecedents[0] >= anaphors[-1]:
        return None
    later = _classes(engine, condition, ANAPHOR, anaphors[::-1])
    earlier = _classes(engine, condition, ANTECEDENT, antecedents)
    named = anaphors[anaphors == later[::-1]], antecedents[antecedents == earlier]
    pairs = Search(engine, condition, *named).all()
    if not pairs.size:
        return None
    return ClassMatches(
        _matched(anaphors, later[::-1], pairs.anaphors),
        _matched(antecedents, earlier, pairs.antecedents),
        pairs,
    )


def _matched(members: Column, names: Column, matched: Column) -> Classes:
    kept = np.bincount(matched, minlength=members[-1] + 1).take(names) > 0
    return Classes(members[kept], names[kept])


def _classes(engine: Engine, condition: Expression, role: Expression, members: Column) -> Column:
    """For each member, the first in the given order of which the condition reads the same."""
    if len(members) == 1 or singles_out(condition, role):
        return members
    frame, values = engine.over(role, members), readings(condition, role)
    columns = [engine.tables.numbered(frame.whole(value), value.type) for value in values]
    texts = engine.tables.texts(role.type).numbers.take(members)
    firsts, numbers = distinct_rows([texts, *columns])
    return members.take(firsts).take(numbers)


@lru_cache(maxsize=4096)
def singles_out(condition: Expression, role: Expression) -> bool:
    """Whether it reads words, nodes or mentions, so that hardly any two mentions are alike."""
    values = readings(condition, role)
    return any(entity in value.type for value in values for entity in types.ENTITIES)


@lru_cache(maxsize=16384)
def readings(expression: Expression, role: Expression) -> frozenset[Expression]:
    """The largest parts that read this mention and nothing else."""
    if expression.free == {role}:
        return frozenset([expression])
    parts = (arg for arg in expression.args if role in arg.free)
    return frozenset().union(*(readings(part, role) for part in parts))
