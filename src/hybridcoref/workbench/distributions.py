"""A feature's values against coreference, with a chi-squared test (Uryupina 2007, Table 4.7)."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
lazy from scipy.stats import chi2_contingency

from hybridcoref.language import types
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.program import Rule
from hybridcoref.language.values import Column, distinct_rows
from hybridcoref.workbench.layout import Lines, line, p_text, share, table
from hybridcoref.workbench.tracing import quoted

MOST_ROWS = 8
LEAST_EXPECTED = 5  # in a cell, for the test to be trusted


@dataclass(frozen=True)
class Row:
    value: str
    corefer: int
    others: int


@dataclass(frozen=True)
class ChiSquared:
    statistic: float
    degrees_of_freedom: int
    p_value: float
    reliable: bool

    def __str__(self) -> str:
        doubt = "" if self.reliable else f" (unreliable: a cell expects under {LEAST_EXPECTED})"
        return (
            f"χ²({self.degrees_of_freedom}) = {self.statistic:,.1f}, {p_text(self.p_value)}{doubt}"
        )


@dataclass(eq=False)
class Distribution:
    rule: Rule
    counts: Counter[tuple[Any, bool]] = field(default_factory=Counter)

    def add(self, frame: Frame, corefer: Column) -> None:
        feature = self.rule.expression
        column = frame[feature]
        firsts, numbers = distinct_rows([column, corefer])
        values = frame.engine.tables.vocabulary.decode(column.take(firsts), feature.type)
        cells = zip(values, corefer[firsts].tolist(), strict=True)
        self.counts.update(dict(zip(cells, np.bincount(numbers).tolist(), strict=True)))

    def rows(self) -> list[Row]:
        labels, cells = self._labels(), Counter[tuple[str, bool]]()
        for (value, corefer), count in self.counts.items():
            cells[labels.get(value, "others"), corefer] += count
        order = dict.fromkeys([*labels.values(), "others"])
        rows = (Row(label, cells[label, True], cells[label, False]) for label in order)
        return [row for row in rows if row.corefer or row.others]

    def _labels(self) -> dict[Any, str]:
        sizes = Counter[Any]()
        for (value, _), count in self.counts.items():
            sizes[value] += count * (value is not None)
        if self.rule.expression.type == types.TRUTH:
            labels = {True: "true", False: "false"}
        elif self.rule.expression.type == types.NUMBER:
            labels = _ranges(+sizes)
        else:
            labels = {value: quoted(value) for value, _ in (+sizes).most_common(MOST_ROWS)}
        return {**labels, None: "unknown"}


def _ranges(sizes: Counter[float]) -> dict[Any, str]:
    """Each number under the name of its range. The ranges are about equally full."""
    groups: list[list[float]] = [[]]
    left, held = sizes.total(), 0
    for value in sorted(sizes):
        if held and (len(sizes) <= MOST_ROWS or held >= left / (MOST_ROWS - len(groups) + 1)):
            groups.append([])
            left, held = left - held, 0
        groups[-1].append(value)
        held += sizes[value]
    return {
        value: " to ".join(dict.fromkeys(f"{end:.4g}" for end in (group[0], group[-1])))
        for group in groups
        for value in group
    }


def chi_squared(rows: list[Row]) -> ChiSquared | None:
    """Pearson's test, with no correction. None if the table has but one row or column."""
    observed = np.array([(row.corefer, row.others) for row in rows])
    if len(rows) < 2 or not observed.sum(axis=0).all():
        return None
    test = chi2_contingency(observed, correction=False)
    reliable = bool(test.expected_freq.min() >= LEAST_EXPECTED)
    return ChiSquared(float(test.statistic), int(test.dof), float(test.pvalue), reliable)


def table_lines(rows: list[Row], test: ChiSquared | None) -> Lines:
    cells = (
        (r.value, f"{r.corefer:,}", f"{r.others:,}", share(r.corefer, r.corefer + r.others))
        for r in rows
    )
    yield from table(("value", "corefer", "do not", "rate"), cells, indent=2)
    yield line(str(test or "No test: only one value or one outcome occurs"), indent=2)
