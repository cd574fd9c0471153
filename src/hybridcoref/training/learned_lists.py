"""Fills `list NAME learn EXPR for TARGET` with the values that a chi-squared test picks."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.stats import chi2_contingency

from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import MENTION
from hybridcoref.language.program import LearnedList
from hybridcoref.language.values import Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold
from hybridcoref.training.samples import labelled

SIGNIFICANCE = 0.05
LEAST_USES = 5


def learn_lists(
    lists: Sequence[LearnedList], cases: Iterable[Case], sampling: str
) -> dict[str, list[str]]:
    counts = {wanted.name: Counter[tuple[str | None, bool]]() for wanted in lists}
    for case in cases if lists else ():
        targets = _targets(case, Gold(case), sampling)
        for wanted in lists:
            frame, flags = targets[wanted.target.removeprefix("non_")]
            flags = flags ^ wanted.target.startswith("non_")
            counts[wanted.name].update(
                zip(frame.decoded(wanted.value), flags.tolist(), strict=True)
            )
    return {name: _telling(table) for name, table in counts.items()}


def _targets(case: Case, gold: Gold, sampling: str) -> dict[str, tuple[Frame, Column]]:
    pairs, active = labelled(case, gold, sampling), case.active.nonzero()[0]
    mentions = case.engine.over(MENTION, active)
    return {
        "anaphors": (mentions, gold.has_antecedent[active]),
        "antecedents": (mentions, gold.has_anaphor[active]),
        "links": (case.engine.pairs(*pairs), gold.corefer(pairs)),
    }


def _telling(counts: Counter[tuple[str | None, bool]]) -> list[str]:
    totals = np.array(
        [sum(n for (_, flag), n in counts.items() if flag == side) for side in (1, 0)]
    )
    chosen = []
    for value in sorted({value for value, _ in counts if value is not None}):
        own = np.array([counts[value, True], counts[value, False]])
        is_likely = own.sum() >= LEAST_USES and own[0] * totals[1] > own[1] * totals[0]
        if is_likely and chi2_contingency([own, totals - own]).pvalue < SIGNIFICANCE:
            chosen.append(value)
    return chosen
