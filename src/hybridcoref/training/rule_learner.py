"""Learns a list of rules by sequential covering, after Cohen's (1995) IREP*, the core of Ripper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from hybridcoref.language import types
from hybridcoref.language.values import Column
from hybridcoref.scoring.encoding import OTHER, Coding
from hybridcoref.scoring.networks import RuleList, passing


@dataclass(frozen=True)
class RuleLearner:
    """A test is a row: its first column, its end, and whether one of those must be present."""

    most_rules: int = 60
    least_pairs: int = 5  # right ones that a rule must cover among the pairs held out
    least_precision: float = 0.5
    patience: int = 5  # rules that may fail before the search ends

    def fit(self, matrix: csr_array, corefer: Column, codings: Sequence[Coding]) -> RuleList:
        tests, random = np.array(list(_tests(codings))), np.random.default_rng(0)
        rules, scores, failures = list[Column](), [], 0
        while len(rules) < self.most_rules and failures < self.patience:
            growing = random.random(len(corefer)) < 2 / 3
            rule = _grown(matrix[growing], corefer[growing], tests)
            rule, right, wrong = _pruned(rule, matrix[~growing], corefer[~growing])
            if right < self.least_pairs or right <= self.least_precision * (right + wrong):
                failures += 1
                continue
            rules.append(rule)
            scores.append(max(np.log((right + 1) / (wrong + 1)), 0.01))
            left = ~passing(matrix, rule).all(axis=1)
            matrix, corefer = matrix[left], corefer[left]
        owners = np.repeat(np.arange(len(rules)), [len(rule) for rule in rules])
        chosen = np.concatenate([tests[:0], *rules])
        return RuleList({"tests": chosen, "rules": owners, "score": np.array(scores)})


def _tests(codings: Sequence[Coding]) -> Iterator[tuple[int, int, int]]:
    """A number is at most a bound or not, and any other feature has a value or not."""
    start = 0
    for coding in codings:
        for code in range(coding.width - (coding.type == types.NUMBER)):
            if coding.type == types.NUMBER:  # the commonest value has no column to look at
                first, end = (code + 1, coding.width) if coding.commonest <= code else (0, code + 1)
            elif code == OTHER and coding.type != types.TRUTH:
                continue
            else:
                first, end = (0, coding.width) if coding.commonest == code else (code, code + 1)
            yield from ((start + first, start + end, wanted) for wanted in (0, 1))
        start += coding.width


def _covered(matrix: csr_array, weights: Column, tests: Column) -> Column:
    totals = np.append(0, (weights.astype(np.float32) @ matrix).cumsum(dtype=np.float64))
    present = totals[tests[:, 1]] - totals[tests[:, 0]]
    covered: Column = np.where(tests[:, 2], present, weights.sum() - present)
    return covered


def _grown(matrix: csr_array, corefer: Column, tests: Column) -> Column:
    """Add the test with the greatest FOIL gain, until no wrong pair is left."""
    chosen = []
    while 0 < corefer.sum() < len(corefer):
        right, wrong = _covered(matrix, corefer, tests), _covered(matrix, ~corefer, tests)
        precisions: Column = np.maximum(right, 1) / np.maximum(right + wrong, 1)
        gains = right * np.log(precisions / corefer.mean())
        if gains.max() < 1e-6:
            break
        chosen.append(gains.argmax())
        rows = passing(matrix, tests[chosen[-1:]])[:, 0]
        matrix, corefer = matrix[rows], corefer[rows]
    return tests.take(np.array(chosen, np.intp), axis=0)


def _pruned(rule: Column, matrix: csr_array, corefer: Column) -> tuple[Column, int, int]:
    """The start of the rule that does best on other pairs, with its right and wrong ones."""
    if not len(rule):
        return rule, 0, 0
    covered = np.logical_and.accumulate(passing(matrix, rule), axis=1)
    right, wrong = covered[corefer].sum(axis=0), covered[~corefer].sum(axis=0)
    best = ((right + 1) / (right + wrong + 2) * (right > 0)).argmax()
    return rule[: best + 1], int(right[best]), int(wrong[best])
