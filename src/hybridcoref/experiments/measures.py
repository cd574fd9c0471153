"""What a table reports for each of its rows."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from hybridcoref.evaluation import score
from hybridcoref.evaluation.metrics import Counts
from hybridcoref.experiments.bench import Bench, Resolved
from hybridcoref.experiments.selection import selection
from hybridcoref.experiments.study import Row
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.program import Detector
from hybridcoref.scoring.model import by_subject
from hybridcoref.training.detectors import learn_detectors

Figures = dict[str, float]
UNFOUND, OTHER = "no markable", "other"


def rates(right: float, wanted: float, given: float) -> Figures:
    return Counts(right, wanted, right, given).score()._asdict()


def muc(bench: Bench, row: Row) -> Figures:
    """The MUC score. A mention matches by its MIN or head, since markables are minimal phrases."""
    responses = [resolved.response for resolved in bench.resolved(row)]
    found = score([key for key, _ in bench.test], responses, matching="min", metrics=["muc"])["muc"]
    return found._asdict()


def links(bench: Bench, row: Row) -> Figures:
    """Of the markables that the row is about, how many were linked to one of their own chain."""
    counts = np.zeros(3)
    for resolved in bench.resolved(row):
        wanted, given = (
            pairs.select(bench.meets(resolved.case, pairs, row.anaphors, row.pairs))
            for pairs in (gold_links(resolved), given_links(resolved))
        )
        counts += resolved.gold.corefer(given).sum(), wanted.last(1).size, given.size
    return rates(*counts)


def gold_links(resolved: Resolved) -> Pairs:
    """Each anaphoric markable with each of its antecedents."""
    chains = resolved.gold.chains
    members = (np.flatnonzero(chains == chain) for chain in np.unique(chains[chains >= 0]))
    return Pairs.union(Pairs(*some[np.array(np.tril_indices(len(some), -1))]) for some in members)


def given_links(resolved: Resolved) -> Pairs:
    ends = np.sort(np.array(resolved.chains.graph.edges, np.intp).reshape(-1, 2))
    return Pairs.union([Pairs(ends[:, 1], ends[:, 0])]).last(1)


def detector(bench: Bench, row: Row) -> Figures:
    """How well the row's features of one mention find its target. With none, all are taken."""
    inputs = tuple(v for v in by_subject(bench.features(row))[0].values() if not v.reads_chain)
    wanted = [Detector(row.name, inputs, row.target)] if row.features else []
    trained = learn_detectors(wanted, bench.train_cases).get(row.name)
    counts = np.zeros(3)
    for case, gold in bench.test_cases:
        flags = gold.mentions_that_are(row.target) & case.active
        found = case.active & (case.mentions[trained] > 0.5 if trained else True)
        counts += (flags & found).sum(), flags.sum(), found.sum()
    return rates(*counts)


def _missed(resolved: Resolved) -> tuple[Pairs, Figures]:
    """The key's anaphors that share a chain with none of their antecedents."""
    gold, wanted = resolved.gold, gold_links(resolved).last(1)
    groups = np.where(gold.chains < 0, -1, gold.chains * len(gold.chains) + resolved.chains.owners)
    found = np.ones(len(groups), bool)
    found[np.unique(groups, return_index=True)[1]] = False
    in_key = len(gold.mentions) - len(resolved.case.document.chains)
    return wanted.select(~found[wanted.anaphors]), {UNFOUND: in_key - wanted.size}


def _wrong(resolved: Resolved) -> tuple[Pairs, Figures]:
    given = given_links(resolved)
    return given.select(~resolved.gold.corefer(given)), {}


def _errors(find: Callable[[Resolved], tuple[Pairs, Figures]], bench: Bench, row: Row) -> Figures:
    counts: Counter[str] = Counter()
    for resolved in bench.resolved(row):
        pairs, unclassed = find(resolved)
        counts.update(unclassed)
        for name, condition in {**row.classes, OTHER: "true"}.items():
            met = bench.meets(resolved.case, pairs, condition)
            counts[name] += int(met.sum())
            pairs = pairs.select(~met)
    return {**counts, "total": counts.total()}


MEASURES: dict[str, Callable[[Bench, Row], Figures]] = {
    "muc": muc,
    "links": links,
    "detector": detector,
    "selection": selection,
    "recall_errors": partial(_errors, _missed),
    "precision_errors": partial(_errors, _wrong),
}
