"""Computes the features of two corpora once, and then trains and resolves with any few of them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.corpora.chains import mentions_of
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.experiments.study import Row
from hybridcoref.language import types
from hybridcoref.language.compiler import compile_expression
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.program import Program
from hybridcoref.language.values import TRUE, Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.deciding import run_first_pass
from hybridcoref.resolution.gold import Gold
from hybridcoref.resolution.linking import link_scored
from hybridcoref.scoring.encoding import Coding, Inputs
from hybridcoref.scoring.model import Features, Scorer, by_subject
from hybridcoref.scoring.networks import Network
from hybridcoref.training.samples import Sample, collect, labelled
from hybridcoref.training.trainer import Corpus, Trainer


class Resolved(NamedTuple):
    case: Case
    gold: Gold
    chains: Chains

    @property
    def response(self) -> Document:
        return self.case.result(self.chains)


@dataclass
class Bench:
    trainer: Trainer
    train: Corpus
    test: Corpus
    groups: Mapping[str, list[str]]

    def __post_init__(self) -> None:
        self._scores: dict[tuple[object, ...], list[Column]] = {}

    @cached_property
    def program(self) -> Program:
        return self.trainer.prepared(self.train)

    @cached_property
    def train_cases(self) -> list[Case]:
        return [Case(self.program, *parsed) for parsed in self.train]

    @cached_property
    def test_cases(self) -> list[tuple[Case, Gold]]:
        cases = (Case(self.program, *parsed) for parsed in self.test)
        return [(case, Gold(case)) for case in cases]

    @cached_property
    def given_cases(self) -> list[tuple[Case, Gold]]:
        """The test texts with the key's own mentions, under rules that have learned nothing."""
        program = self.trainer.check([key for key, _ in self.test])
        cases = (Case(program, key, parse, mentions_of(key)) for key, parse in self.test)
        return [(case, Gold(case)) for case in cases]

    def features(self, row: Row) -> Features:
        names = self._named(row.features) - self._named(row.without)
        return {name: value for name, value in self.program.features.items() if name in names}

    def _named(self, entries: Iterable[str]) -> set[str]:
        names, rules = set(), self.program.of_kind("feature")
        for entry in (part for name in entries for part in self.groups.get(name, [name])):
            found = {r.name for r in rules if entry in (r.name, r.statement.source.path.name)}
            try:
                found = found or {rule.name for rule in rules if re.fullmatch(entry, rule.name)}
            except re.error as error:
                raise InputError(f"{entry} is not a regular expression: {error}") from None
            if not found:
                raise InputError(f"{entry} is no group or rule file, and matches no feature")
            names |= found
        return names

    def meets(self, case: Case, pairs: Pairs, *conditions: str) -> Column:
        met = np.ones(pairs.size, bool)
        for text in set(conditions) - {"true"}:
            condition = compile_expression(text, case.program, types.TRUTH)
            if condition.reads_chain:
                _ = self._first_pass
            for rows, frame in case.frames(pairs):
                met[rows] &= frame[condition] == TRUE
        return met

    def resolved(self, row: Row) -> Iterator[Resolved]:
        profile = self.trainer.profile
        linking, threshold = ("closest", 0) if row.link else (profile.linking, profile.threshold)
        for (case, gold), scores in zip(self.test_cases, self._scored(row), strict=True):
            pairs, chains = case.candidates, case.chains.copy()
            kept = self.meets(case, pairs, row.anaphors, row.pairs, row.filter)
            for target in row.oracle:
                kept &= gold.mentions_that_are(target)[getattr(pairs, target)]
            link_scored(chains, pairs.select(kept), scores[kept], linking, threshold)
            yield Resolved(case, gold, chains)

    def _scored(self, row: Row) -> list[Column]:
        if row.link:
            met = (self.meets(case, case.candidates, row.link) for case, _ in self.test_cases)
            return [np.where(flags, 1, -np.inf) for flags in met]
        features, learner = self.features(row), row.learner or self.trainer.profile.learner
        key = (*features, learner, row.anaphors, row.pairs)
        if key not in self._scores:
            columns = self._columns(features)
            samples = [replace(s, inputs=_narrowed(s.inputs, *columns)) for s in self._samples(row)]
            scorer = self.trainer.with_learner(learner).fit(features, self._training[0], samples)
            self._scores[key] = [_score(scorer.network, blocks, columns) for blocks in self._inputs]
        return self._scores[key]

    @cached_property
    def _first_pass(self) -> None:
        """The chains that features read are those of the profile's own first pass, in every row."""
        plain = {name: v for name, v in self.program.features.items() if not v.reads_chain}
        first = self.trainer.scorer(((case, 0) for case in self.train_cases), plain)
        for case in [*self.train_cases, *(case for case, _ in self.test_cases)]:
            run_first_pass(case, first, self.trainer.profile)

    @cached_property
    def _training(self) -> tuple[dict[str, Coding], list[Sample]]:
        if any(value.reads_chain for value in self.program.features.values()):
            _ = self._first_pass
        cases = ((case, 0) for case in self.train_cases)
        return collect(cases, self.program.features, self.trainer.profile.sampling)

    @cached_property
    def _inputs(self) -> list[list[Inputs]]:
        scorer = Scorer(self.program.features, self._training[0], Network({}))
        return [
            [scorer.inputs(frame) for _, frame in case.frames(case.candidates)]
            for case, _ in self.test_cases
        ]

    def _samples(self, row: Row) -> Iterator[Sample]:
        if row.anaphors == row.pairs == "true":
            yield from self._training[1]
            return
        sampling = self.trainer.profile.sampling
        found = [(case, labelled(case, Gold(case), sampling)) for case in self.train_cases]
        with_pairs = [(case, pairs) for case, pairs in found if pairs.size]
        for (case, pairs), sample in zip(with_pairs, self._training[1], strict=True):
            kept = self.meets(case, pairs, row.anaphors, row.pairs)
            if sampling == "soon":  # an anaphor whose link is left out is no anaphor any more
                kept &= np.isin(pairs.anaphors, pairs.anaphors[kept & sample.corefer])
            mentions, *rest = sample.inputs
            inputs = Inputs(mentions, *(part[kept] for part in rest))
            if kept.any():
                yield replace(sample, inputs=inputs, corefer=sample.corefer[kept])

    def _columns(self, features: Features) -> list[Column]:
        """Which columns of the mentions, and which of the pairs, belong to some features."""
        codings = self._training[0]
        return [
            np.flatnonzero([name in features for name in some for _ in range(codings[name].width)])
            for some in by_subject(self.program.features)
        ]


def _narrowed(inputs: Inputs, of_mentions: Column, of_pairs: Column) -> Inputs:
    return inputs._replace(
        mentions=inputs.mentions[:, of_mentions], pairs=inputs.pairs[:, of_pairs]
    )


def _score(network: Network, blocks: list[Inputs], columns: list[Column]) -> Column:
    return np.concatenate([np.zeros(0), *(network.score(_narrowed(b, *columns)) for b in blocks)])
