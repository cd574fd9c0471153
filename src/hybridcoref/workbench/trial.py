"""One text resolved under one set of rules, beside its key."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.corpora import format_of
from hybridcoref.document import Document
from hybridcoref.evaluation import CONLL_METRICS, DocumentCounts, Report, score, score_gap
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.expression import MENTION
from hybridcoref.language.program import Rule
from hybridcoref.language.values import Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.deciding import run_first_pass
from hybridcoref.resolution.gold import Gold
from hybridcoref.resolver import Resolver
from hybridcoref.wording import sure


class Trial:
    def __init__(
        self, resolver: Resolver, document: Document, parse: Parse, like: Case | None = None
    ) -> None:
        self.resolver, self.document = resolver, document
        self.case = resolver.case(document, parse, document.given, like)

    def under(self, resolver: Resolver) -> Trial:
        """The same text under other rules. What both compute is computed once."""
        return Trial(resolver, self.document, self.case.tables.parse, self.case)

    def compacted(self) -> Trial:
        """This trial without its intermediate columns, so that a corpus of them fits in memory."""
        first_chains, self.case.engine = self.case.tables.first_chains, self.case.engine.fork()
        self.case.tables = self.case.engine.tables
        self.case.tables.first_chains = first_chains
        self.case.mentions = self.case.engine.over(MENTION, np.arange(self.case.size))
        return self

    @cached_property
    def gold(self) -> Gold:
        return Gold(self.case)

    @cached_property
    def counts(self) -> DocumentCounts:
        return counts_of(self.document, self.response)

    @cached_property
    def response(self) -> Document:
        return self.case.result()

    @cached_property
    def corefers(self) -> Column:
        """Whether the key has each markable in a chain of two or more."""
        sizes = np.array([*(len(chain.mentions) for chain in self.document.chains), 0])
        linked: Column = sizes[self.gold.chains] > 1
        return linked

    @cached_property
    def judged(self) -> Column:
        """Whether the key says anything of each markable."""
        known: Column = (self.gold.aligned >= 0) | (not self.gold.partial)
        return known

    @cached_property
    def considered(self) -> Pairs:
        return Pairs.union(map(self.case.considered_by, self.case.program.of_kind("consider")))

    @cached_property
    def links(self) -> Pairs:
        rows = sorted((max(edge), min(edge)) for edge in self.case.chains.graph.edges)
        return Pairs(*np.array(rows, np.intp).reshape(-1, 2).T)

    def reason(self, anaphor: int, antecedent: int) -> str:
        why = self.case.chains.graph.edges[anaphor, antecedent]
        return str(why.get("rule") or f"the scorer, {sure(why['score'])}")

    def together(self, pairs: Pairs) -> Column:
        owners = np.array(self.case.chains.owners, np.intp)
        same: Column = owners[pairs.anaphors] == owners[pairs.antecedents]
        return same

    def allow_chain_reading(self) -> None:
        """Run the first pass that `.chain` reads, if resolving had no need of it."""
        case = self.case
        if len(case.tables.first_chains) != case.size:
            first = Case(case.program, self.document, case.tables.parse, like=case)
            first.encoder_scores = case.encoder_scores
            run_first_pass(first, self.resolver.model.first, self.resolver.profile)
            case.tables.first_chains = first.tables.first_chains


def pair(anaphor: int, antecedent: int) -> Pairs:
    return Pairs(np.array([anaphor]), np.array([antecedent]))


def with_rules(resolver: Resolver, rules: Iterable[Rule]) -> Resolver:
    return replace(resolver, program=replace(resolver.program, rules=tuple(rules)))


def measure_name(key: Document) -> str:
    return "GAP F1" if format_of(key) == "gap" else "CoNLL F1"


def counts_of(key: Document, response: Document) -> DocumentCounts:
    if format_of(key) != "gap":
        return score([key], [response], metrics=CONLL_METRICS).documents[0]
    # GAP's one measure stands in for all three, so that their mean is its F1.
    counts = score_gap([key], [response]).counts["overall"]
    return DocumentCounts(key.id, key.genre, dict.fromkeys(CONLL_METRICS, counts))


def report_of(counts: Iterable[DocumentCounts]) -> Report:
    return Report({}, tuple(counts), CONLL_METRICS)
