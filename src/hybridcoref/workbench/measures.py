"""How often each rule fires in a corpus, and how often it is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import comb

import numpy as np

from hybridcoref.evaluation import DocumentCounts
from hybridcoref.language.engine.pairs import Pairs, Search
from hybridcoref.language.program import Rule
from hybridcoref.language.values import TRUE, Column
from hybridcoref.resolution.hard_rules import link_choices
from hybridcoref.workbench.excerpts import Excerpt, excerpt
from hybridcoref.workbench.trial import Trial, with_rules


@dataclass
class Tally:
    cases: int = 0
    right: int = 0

    def add(self, right: Column) -> None:
        self.cases, self.right = self.cases + len(right), self.right + int(right.sum())


@dataclass(frozen=True)
class CounterExample:
    document: str
    context: Excerpt


@dataclass
class RuleMeasure:
    """One rule's record, gathered a document at a time. It is judged apart from other rules."""

    rule: Rule
    most_examples: int
    fired: Tally = field(default_factory=Tally)
    base: Tally = field(default_factory=Tally)  # of a rule that fired wherever this one could
    counter_examples: list[CounterExample] = field(default_factory=list)
    without: list[DocumentCounts] = field(default_factory=list)

    @property
    def claims_coreference(self) -> bool:
        return self.rule.kind in ("markable", "consider", "join", "link") or self.rule.weight > 0

    def add(self, trial: Trial) -> None:
        if self.rule.kind in ("markable", "skip"):
            self._add_mentions(trial)
        else:
            self._add_pairs(trial)

    def ablate(self, trial: Trial) -> None:
        others = (rule for rule in trial.resolver.program.rules if rule is not self.rule)
        self.without.append(trial.under(with_rules(trial.resolver, others)).counts)

    def _add_mentions(self, trial: Trial) -> None:
        case, right = trial.case, trial.corefers == self.claims_coreference
        if self.rule.kind == "skip":
            fired = case.mentions[self.rule.expression] == TRUE
        else:
            fired = np.array(case.tables.markables.kinds, object) == self.rule.name
        self.base.add(right[trial.judged])
        self.fired.add(right[fired & trial.judged])
        for markable in (fired & trial.judged & ~right).nonzero()[0][: self._room]:
            self._note(trial, markable)

    def _add_pairs(self, trial: Trial) -> None:
        gold = trial.gold
        for pairs in _firings(self.rule, trial):
            pairs = pairs.select(gold.knows(pairs))
            right = gold.corefer(pairs) == self.claims_coreference
            self.fired.add(right)
            wrong = pairs.select(~right)  # a near pair is the easiest to judge
            nearest = np.argsort(wrong.anaphors - wrong.antecedents, kind="stable")
            for both in wrong.select(nearest[: self._room]).rows():
                self._note(trial, *both)
        if self.rule.kind in ("reject", "prefer") or gold.partial:
            pairs = trial.considered.select(gold.knows(trial.considered))
            self.base.add(gold.corefer(pairs) == self.claims_coreference)
        else:
            chains = gold.chains[trial.case.active]
            links = sum(comb(size, 2) for size in np.bincount(chains[chains >= 0]).tolist())
            self.base.cases += comb(len(chains), 2)
            self.base.right += links if self.claims_coreference else comb(len(chains), 2) - links

    @property
    def _room(self) -> int:
        return self.most_examples - len(self.counter_examples)

    def _note(self, trial: Trial, *markables: int) -> None:
        context = excerpt(trial.document.text, *map(trial.case.mention, markables))
        self.counter_examples.append(CounterExample(trial.document.id, context))


def _firings(rule: Rule, trial: Trial) -> Iterator[Pairs]:
    case = trial.case
    revives = rule.added and rule.kind in ("join", "link")
    mentions = np.arange(case.size) if revives else case.active.nonzero()[0]
    if rule.kind == "consider":
        yield case.considered_by(rule)
    elif rule.kind in ("reject", "prefer"):
        for rows, frame in case.frames(trial.considered):
            yield trial.considered.select(rows).select(frame.where(rule.expression))
    elif rule.kind == "link":
        settled = np.zeros(case.size, bool)
        for pairs in link_choices(rule, case.engine, mentions, settled):
            settled[pairs.anaphors] = True
            yield pairs.select(np.unique(pairs.anaphors, return_index=True)[1])
    else:
        yield from Search(case.engine, rule.expression, mentions, mentions).blocks()
