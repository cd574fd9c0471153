"""The scores of a corpus, kept as counts by document for regrouping and resampling."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybridcoref.errors import InputError
from hybridcoref.evaluation.metrics import CONLL_METRICS, Counts, Score, score_of

SAMPLES = 1000
CONFIDENCE = 95
_VERSION = version("hybridcoref")


def sign(**settings: object) -> dict[str, str]:
    return {"hybridcoref": _VERSION} | {name: str(value) for name, value in settings.items()}


@dataclass(frozen=True)
class Signed:
    """A result that says how it was made."""

    settings: Mapping[str, str]

    @property
    def signature(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in self.settings.items())

    def signed(self, **settings: str) -> Self:
        """The same result with more in its signature, as in `signed(mentions="gold")`."""
        return replace(self, settings={**self.settings, **settings})


@dataclass(frozen=True, slots=True)
class DocumentCounts:
    id: str
    genre: str | None
    counts: Mapping[str, Counts]


class Comparison(NamedTuple):
    """How far one CoNLL score lies above another on the same documents."""

    difference: float
    interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True)
class Report(Signed):
    documents: tuple[DocumentCounts, ...]
    metrics: tuple[str, ...]
    corefud: bool = False  # the key is CoNLL-U, whose scorer differs in a corner of BLANC

    def __getitem__(self, metric: str) -> Score:
        if metric not in self.metrics:
            raise KeyError(f"{metric} was not among the metrics asked for")
        return score_of(metric, self._totals, self.corefud)

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B-cubed and CEAF-e."""
        return sum(self[metric].f1 for metric in CONLL_METRICS) / len(CONLL_METRICS)

    def by_document(self) -> list[tuple[str, Report]]:
        return [(d.id, replace(self, documents=(d,))) for d in self.documents]

    def by_genre(self) -> list[tuple[str, Report]]:
        groups: dict[str, list[DocumentCounts]] = {}
        for document in self.documents:
            groups.setdefault(document.genre or "unknown", []).append(document)
        return [(genre, replace(self, documents=tuple(groups[genre]))) for genre in sorted(groups)]

    def interval(self, samples: int = SAMPLES, seed: int = 0) -> tuple[float, float]:
        """A 95% interval of the CoNLL score, from drawing the documents again with replacement."""
        random, table = np.random.default_rng(seed), self._table
        return _middle([_conll(table[_draw(random, len(table))]) for _ in range(samples)])

    def compare(self, other: Report, samples: int = SAMPLES, seed: int = 0) -> Comparison:
        """This score less the other's, with a paired bootstrap interval.

        The two-sided p-value is from a paired permutation test, which swaps the two responses of
        random documents. Unlike a bootstrap's, it stays honest when the documents are few.
        """
        if [d.id for d in self.documents] != [d.id for d in other.documents]:
            raise InputError("a paired test needs two scores of the same documents")
        random, ours, theirs = np.random.default_rng(seed), self._table, other._table
        difference = _conll(ours) - _conll(theirs)
        drawn, as_extreme = [], 0
        for _ in range(samples):
            draw = _draw(random, len(ours))
            drawn.append(_conll(ours[draw]) - _conll(theirs[draw]))
            swap = random.random((len(ours), 1, 1)) < 0.5
            by_chance = _conll(np.where(swap, theirs, ours)) - _conll(np.where(swap, ours, theirs))
            as_extreme += abs(by_chance) >= abs(difference) - 1e-9
        return Comparison(difference, _middle(drawn), (as_extreme + 1) / (samples + 1))

    def as_json(self) -> dict[str, Any]:
        return self.scores_as_json() | {"signature": self.signature}

    def scores_as_json(self) -> dict[str, Any]:
        scores: dict[str, Any] = {metric: self[metric]._asdict() for metric in self.metrics}
        return scores | ({"conll": self.conll} if set(CONLL_METRICS) <= set(self.metrics) else {})

    @cached_property
    def _totals(self) -> dict[str, Counts]:
        names = self.documents[0].counts if self.documents else ()
        return {
            name: Counts(*map(sum, zip(*(d.counts[name] for d in self.documents), strict=True)))
            for name in names
        }

    @cached_property
    def _table(self) -> NDArray[np.float64]:
        """The counts of the CoNLL metrics, by document, metric and field."""
        rows = [[d.counts[metric] for metric in CONLL_METRICS] for d in self.documents]
        return np.array(rows, dtype=float).reshape(-1, len(CONLL_METRICS), len(Counts._fields))


def _draw(random: np.random.Generator, size: int) -> NDArray[np.int64]:
    return random.integers(size, size=size)


def _conll(table: NDArray[np.float64]) -> float:
    return sum(Counts(*row).score().f1 for row in table.sum(axis=0).tolist()) / len(CONLL_METRICS)


def _middle(values: list[float]) -> tuple[float, float]:
    tail = (100 - CONFIDENCE) / 2
    low, high = np.percentile(values, [tail, 100 - tail])
    return float(low), float(high)
