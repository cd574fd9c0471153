"""Measures rules and features against a corpus: what `test --corpus` reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hybridcoref.errors import InputError
from hybridcoref.language.engine.pairs import Search
from hybridcoref.language.expression import MENTION, Expression
from hybridcoref.language.program import Program, Rule
from hybridcoref.wording import counted
from hybridcoref.workbench.concordance import condition
from hybridcoref.workbench.distributions import (
    ChiSquared,
    Distribution,
    Row,
    chi_squared,
    table_lines,
)
from hybridcoref.workbench.layout import Lines, heading, line, share, table
from hybridcoref.workbench.measures import CounterExample, RuleMeasure, Tally
from hybridcoref.workbench.tracing import place_of_rule
from hybridcoref.workbench.trial import Trial, measure_name, report_of


@dataclass(frozen=True)
class RuleRecord:
    rule: str
    place: str
    fired: Tally
    base: Tally
    counter_examples: list[CounterExample]
    score_without: float | None


@dataclass(frozen=True)
class FeatureRecord:
    rule: str
    place: str
    over: str
    values: list[Row]
    chi_squared: ChiSquared | None


@dataclass(frozen=True)
class Audit:
    documents: int
    measure: str
    score: float
    rules: list[RuleRecord]
    features: list[FeatureRecord]
    never_fire: list[str]

    def lines(self) -> Lines:
        for feature in self.features:
            yield line(
                (feature.rule, "bold magenta"), (f"  {feature.place}, {feature.over}", "dim")
            )
            yield from table_lines(feature.values, feature.chi_squared)
            yield line()
        for record in (record for record in self.rules if record.counter_examples):
            wrong = counted(record.fired.cases - record.fired.right, "time")
            yield line(
                (record.rule, "bold magenta"), f" is wrong {wrong}", (f"  {record.place}", "dim")
            )
            for example in record.counter_examples:
                yield line(example.context, (f"  {example.document}", "dim"), indent=2)
            yield line()
        yield from self._table()
        if self.never_fire:
            yield line(("Never fire: ", "bold"), ", ".join(self.never_fire))
        yield heading(f"{self.measure} {self.score:.2f} on {counted(self.documents, 'document')}")

    def _table(self) -> Lines:
        rows = []
        for record in (record for record in self.rules if record.fired.cases):
            rates = (share(tally.right, tally.cases) for tally in (record.fired, record.base))
            rows.append([record.rule, f"{record.fired.cases:,}", *rates])
            if (without := record.score_without) is not None:
                rows[-1] += [f"{without:.2f}", f"{self.score - without:+.2f}"]
        if rows:
            header = ("rule", "fires", "right", "base rate", "score without", "worth")
            yield from table(header[: len(rows[0])], rows)
            yield line()


def pair_condition(text: str, program: Program) -> Expression:
    if MENTION in (found := condition(text, program)).free:
        raise InputError("--among chooses pairs, so it reads anaphor and antecedent")
    return found


def audit(
    trials: Iterable[Trial],
    rules: Sequence[Rule],
    examples: int = 3,
    ablate: bool = False,
    among: Expression | None = None,
) -> Audit:
    """Features are tabled over the pairs that meet `among`, or else over those considered."""
    measures = [RuleMeasure(rule, examples) for rule in rules if rule.kind != "feature"]
    distributions = [Distribution(rule) for rule in rules if rule.kind == "feature"]
    counts, name = [], ""
    for trial in trials:
        if any(e.reads_chain for e in (among, *(rule.expression for rule in rules)) if e):
            trial.allow_chain_reading()
        counts.append(trial.counts)
        name = measure_name(trial.document)
        _tabulate(trial, distributions, among)
        for measure in measures:
            measure.add(trial)
            if ablate:
                measure.ablate(trial)
    silent = [m.rule for m in measures if not m.fired.cases]
    silent += [d.rule for d in distributions if all(v is None or v is False for v, _ in d.counts)]
    return Audit(
        *(len(counts), name, report_of(counts).conll),
        [_rule_record(measure) for measure in measures],
        [_feature_record(d, among) for d in distributions if d.rule not in silent],
        list(map(str, silent)),
    )


def _tabulate(trial: Trial, distributions: list[Distribution], among: Expression | None) -> None:
    case, gold, active = trial.case, trial.gold, trial.case.active.nonzero()[0]
    of_pair = [d for d in distributions if MENTION not in d.rule.expression.free]
    judged = active[trial.judged[active]]
    mentions = case.engine.over(MENTION, judged)
    for distribution in distributions:
        if distribution not in of_pair:
            distribution.add(mentions, trial.corefers[judged])
    blocks = Search(case.engine, among, active, active).blocks() if among else [trial.considered]
    for block in blocks if of_pair else ():
        pairs = block.select(gold.knows(block))
        for rows, frame in case.frames(pairs):
            corefer = gold.corefer(pairs.select(rows))
            for distribution in of_pair:
                distribution.add(frame, corefer)


def _rule_record(m: RuleMeasure) -> RuleRecord:
    without = report_of(m.without).conll if m.without else None
    return RuleRecord(
        str(m.rule), place_of_rule(m.rule), m.fired, m.base, m.counter_examples, without
    )


def _feature_record(distribution: Distribution, among: Expression | None) -> FeatureRecord:
    rule, rows = distribution.rule, distribution.rows()
    pairs = "matching pair" if among else "considered pair"
    size = counted(
        distribution.counts.total(), "mention" if MENTION in rule.expression.free else pairs
    )
    return FeatureRecord(str(rule), place_of_rule(rule), f"over {size}", rows, chi_squared(rows))
