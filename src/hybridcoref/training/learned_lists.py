"""Fills `list NAME learn EXPR for TARGET` with the values that a chi-squared test picks."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.stats import chi2

from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import MENTION
from hybridcoref.language.program import LearnedList
from hybridcoref.language.values import Column, distinct_rows
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold
from hybridcoref.training.samples import labelled

SIGNIFICANCE = 0.01
LEAST_USES = 10
Counts = Counter[tuple[str | None, bool]]  # of each value, inside and outside the target class


def learn_lists(
    lists: Sequence[LearnedList], cases: Iterable[Case], sampling: str
) -> dict[str, list[str]]:
    counts = {wanted.name: Counts() for wanted in lists}
    for case in cases if lists else ():
        gold, active = Gold(case), case.active.nonzero()[0]
        pairs = labelled(case, gold, sampling)
        mentions, links = case.engine.over(MENTION, active), case.engine.pairs(*pairs)
        for wanted in lists:
            if wanted.target.endswith("links"):
                frame, flags = links, gold.corefer(pairs) == (wanted.target == "links")
            else:
                frame, flags = mentions, gold.mentions_that_are(wanted.target)[active]
            counts[wanted.name].update(_counted(frame, frame[wanted.value], flags))
    return {name: _telling(table) for name, table in counts.items()}


def _counted(frame: Frame, values: Column, flags: Column) -> dict[tuple[str | None, bool], int]:
    firsts, numbers = distinct_rows([values, flags.astype(np.intp)])
    strings = frame.engine.tables.vocabulary.strings(values[firsts])
    keys = zip(strings, flags[firsts].tolist(), strict=True)
    return dict(zip(keys, np.bincount(numbers).tolist(), strict=True))


def _telling(counts: Counts) -> list[str]:
    """The values that are in the class more often than chance allows, by a 2 by 2 table each."""
    values = sorted({value for value, _ in counts if value is not None})
    inside, total = sum(n for (_, flag), n in counts.items() if flag), counts.total()
    if not 0 < inside < total:
        return []
    hits = np.array([counts[value, True] for value in values], float)
    uses = hits + [counts[value, False] for value in values]
    share = inside / total
    excess, variance = hits - uses * share, uses * (1 - uses / total) * share * (1 - share)
    telling = (
        (excess > 0) & (uses >= LEAST_USES) & (excess**2 > chi2.isf(SIGNIFICANCE, 1) * variance)
    )
    return [value for value, chosen in zip(values, telling, strict=True) if chosen]
