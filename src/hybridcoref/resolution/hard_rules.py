"""Runs `forbid`, `join` and `link`."""

from collections.abc import Iterator
from heapq import merge

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.language.engine.classes import match_classes
from hybridcoref.language.engine.frame import Engine
from hybridcoref.language.engine.pairs import Pairs, Search
from hybridcoref.language.program import Ranking, Rule
from hybridcoref.language.values import Column


def forbid(rule: Rule, engine: Engine, mentions: Column, chains: Chains) -> None:
    if matches := match_classes(engine, rule.expression, mentions):
        chains.forbid(rule, matches)


def join(rule: Rule, engine: Engine, mentions: Column, chains: Chains) -> None:
    if not (matches := match_classes(engine, rule.expression, mentions)):
        return
    rows = (row for pairs in matches.spanning_pairs() for row in pairs.rows())
    blocked = sum(not chains.link(*row, rule=rule) for row in rows)
    if blocked:  # then those few pairs no longer stand for all the others
        for anaphors, antecedents in matches.members():
            _join_each(rule, anaphors, antecedents, chains)


def _join_each(rule: Rule, anaphors: list[int], antecedents: list[int], chains: Chains) -> None:
    """Try each anaphor with the nearest of the antecedents in each chain before it."""
    earlier: list[int] = []
    for mention, is_antecedent in merge(((m, 0) for m in anaphors), ((m, 1) for m in antecedents)):
        if is_antecedent:
            earlier.append(mention)
            continue
        earlier = sorted({chains.owners[other]: other for other in earlier}.values())
        for antecedent in reversed(earlier):
            chains.link(mention, antecedent, rule=rule)


def link(rule: Rule, engine: Engine, mentions: Column, chains: Chains, settled: Column) -> None:
    """Give each unsettled anaphor its first unforbidden match, and mark it as settled."""
    for pairs in link_choices(rule, engine, mentions, settled):
        for anaphor, antecedent in pairs.rows():
            if not settled[anaphor]:
                settled[anaphor] = chains.link(anaphor, antecedent, rule=rule)


def link_choices(rule: Rule, engine: Engine, mentions: Column, settled: Column) -> Iterator[Pairs]:
    """Each anaphor's matches, the preferred first. More follow for those that stay unsettled."""
    search = Search(engine, rule.candidacy, mentions[~settled[mentions]], mentions)
    if rule.ranking:
        yield from (_ranked(rule, rule.ranking, engine, pairs) for pairs in search.blocks())
        return
    anaphors, limit = search.anaphors, 1
    while len(anaphors) and (pairs := search.nearest(limit, anaphors)).size:
        yield pairs.select(np.lexsort((-pairs.antecedents, pairs.anaphors)))
        may_have_more = (np.bincount(pairs.anaphors) == limit).nonzero()[0]
        anaphors, limit = may_have_more[~settled[may_have_more]], limit * 8


def _ranked(rule: Rule, ranking: Ranking, engine: Engine, pairs: Pairs) -> Pairs:
    keys = engine.pairs(*pairs)[ranking.key]
    order = np.lexsort((-pairs.antecedents, -keys, pairs.anaphors))
    pairs = pairs.select(order[~np.isnan(keys[order])])
    if ranking.keep is None:
        return pairs
    ranks = np.arange(pairs.size) - pairs.anaphors.searchsorted(pairs.anaphors)
    pairs = pairs.select(ranks < ranking.keep)
    return pairs.select(engine.pairs(*pairs).where(rule.expression))
