"""Trains `detector NAME for TARGET [from EXPR, ...]`: a logistic regression over mentions.

The result is an ordinary expression of `mention`, which rules read like any other.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.preprocessing import OneHotEncoder

from hybridcoref.errors import TrainingError
from hybridcoref.language import building, types
from hybridcoref.language.expression import MENTION, Expression, call, constant, make
from hybridcoref.language.program import Detector
from hybridcoref.language.values import Column, Vocabulary, shown
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold
from hybridcoref.scoring.encoding import LEAST_USES, Coding


def learn_detectors(detectors: Sequence[Detector], cases: Iterable[Case]) -> dict[str, Expression]:
    columns: dict[Expression, list[Any]] = {value: [] for d in detectors for value in d.inputs}
    flags: dict[str, list[bool]] = {detector.name: [] for detector in detectors}
    for case in cases if detectors else ():
        gold, active = Gold(case), case.active.nonzero()[0]
        mentions = case.engine.over(MENTION, active)
        for value, column in columns.items():
            column += mentions.decoded(value)
        for detector in detectors:
            flags[detector.name] += gold.mentions_that_are(detector.target)[active].tolist()
    return {d.name: _fit(d, [columns[v] for v in d.inputs], flags[d.name]) for d in detectors}


def _fit(detector: Detector, columns: list[list[Any]], flags: list[bool]) -> Expression:
    if not columns:
        raise TrainingError(f"detector {detector.name} has no feature of mention to read")
    if len(set(flags)) < 2:
        cause = f"needs mentions that are {detector.target} and mentions that are not"
        raise TrainingError(f"detector {detector.name} {cause}, and the corpus lacks one kind")
    inputs, labels = zip(*map(_categories, detector.inputs, columns, strict=True), strict=True)
    encoder = OneHotEncoder()
    matrix = encoder.fit_transform(np.array(labels, object).T)
    frequent = np.asarray(matrix.sum(0)).ravel() >= LEAST_USES
    fitted = LogisticRegression(alpha=1 / 0.3, max_iter=500).fit(
        matrix.multiply(frequent).tocsr(), flags
    )
    ends = np.cumsum([len(names) for names in encoder.categories_])
    weights = np.split(fitted.coef_[0].round(4), ends[:-1])
    terms = [
        *map(_weighed, inputs, encoder.categories_, weights, strict=True),
        _number(fitted.intercept_[0]),
    ]
    return call("logistic", call("sum", building.collection(terms)))


def _categories(value: Expression, column: list[Any]) -> tuple[Expression, list[str]]:
    """The input and its values as strings. A number becomes the number of its range."""
    if value.type == types.NUMBER:
        cuts = Coding.fit(types.NUMBER, np.array(column, float), Vocabulary()).values or [0]
        value = call("count", building.collection([call("<", _number(c), value) for c in cuts]))
        ranges = np.searchsorted(cuts, np.array(column, float)).tolist()
        column = [None if x is None else place for x, place in zip(column, ranges, strict=True)]
    return building.category([value]), list(map(shown, column))


def _weighed(value: Expression, names: Sequence[str], weights: Column) -> Expression:
    entries = ((name, float(weight)) for name, weight in zip(names, weights, strict=True) if weight)
    return make("weigh", types.NUMBER, [value], tuple(chain.from_iterable(entries)))


def _number(number: float) -> Expression:
    return constant(float(number), types.NUMBER)
