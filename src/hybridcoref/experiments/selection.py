"""Antecedent selection as Versley (2007) scores it: the mentions, and which are old, are given."""

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.errors import InputError
from hybridcoref.experiments.bench import Bench
from hybridcoref.experiments.study import Row
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.program import Program, Rule
from hybridcoref.resolution import hard_rules


def selection(bench: Bench, row: Row) -> dict[str, float]:
    """Only the row's cascade runs. NSH is for the links after its first stage, the same head."""
    if not row.cascade:
        raise InputError(f"row {row.name}: needs a cascade, which is a list of link rules")
    wanted, stages = 0, np.zeros((len(row.cascade), 2), int)  # right links, and all links
    for case, gold in bench.given_cases:
        mentions, chains = np.arange(case.size), Chains(case.size)
        chosen = gold.has_antecedent & bench.meets(case, Pairs(mentions, mentions), row.anaphors)
        wanted, settled = wanted + int(chosen.sum()), ~chosen
        for name in row.cascade:
            hard_rules.link(_link(case.program, name), case.engine, mentions, chains, settled)
        for one, other, why in chains.graph.edges(data=True):
            is_right = gold.chains[one] == gold.chains[other]
            stages[row.cascade.index(why["rule"].name)] += is_right, 1
    (right, given), (right_later, given_later) = stages.sum(0).tolist(), stages[1:].sum(0).tolist()
    return {
        "precision": 100 * right / max(given, 1),
        "recall": 100 * right / max(wanted, 1),
        "f1": 200 * right / max(wanted + given, 1),
        "nsh_precision": 100 * right_later / max(given_later, 1),
        "nsh_links": given_later,
    }


def _link(program: Program, name: str) -> Rule:
    links = {rule.name: rule for rule in program.of_kind("link")}
    if name not in links:
        raise InputError(f"cascade: there is no link rule {name}{suggestion(name, links)}")
    return links[name]
