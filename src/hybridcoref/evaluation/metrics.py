"""The coreference metrics. Each reads only how many mentions each two chains share.

Definitions: MUC, Vilain et al. (1995); B-cubed and CEAF for predicted mentions, Pradhan et al.
(2014); BLANC, Luo et al. (2014); LEA, Moosavi and Strube (2016).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from hybridcoref.evaluation.assignment import Pair, best_pairing

CONLL_METRICS = ("muc", "bcub", "ceafe")
ALL_METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mentions")


@dataclass(frozen=True, slots=True)
class Overlap:
    key: list[int]  # the size of each chain
    response: list[int]
    shared: Mapping[Pair, int]  # by key chain and response chain, where not 0


class Score(NamedTuple):
    """From 0 to 100."""

    recall: float
    precision: float
    f1: float


class Counts(NamedTuple):
    """The numerators and denominators of a score, which add up over documents."""

    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    def score(self) -> Score:
        recall = 100 * self.recalled / self.in_key if self.in_key else 0.0
        precision = 100 * self.correct / self.in_response if self.in_response else 0.0
        both = recall + precision
        return Score(recall, precision, 2 * recall * precision / both if both else 0.0)


def muc(overlap: Overlap) -> Counts:
    links = sum(shared - 1 for shared in overlap.shared.values())
    key, response = overlap.key, overlap.response
    return Counts(links, sum(key) - len(key), links, sum(response) - len(response))


def bcub(overlap: Overlap) -> Counts:
    recalled = sum(n * n / overlap.key[k] for (k, _), n in overlap.shared.items())
    correct = sum(n * n / overlap.response[r] for (_, r), n in overlap.shared.items())
    return Counts(recalled, sum(overlap.key), correct, sum(overlap.response))


def ceafe(overlap: Overlap) -> Counts:
    key, response = overlap.key, overlap.response
    best = _best_total(
        {(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in overlap.shared.items()}
    )
    return Counts(best, len(key), best, len(response))


def ceafm(overlap: Overlap) -> Counts:
    best = _best_total(dict(overlap.shared))
    return Counts(best, sum(overlap.key), best, sum(overlap.response))


def lea(overlap: Overlap) -> Counts:
    recalled = correct = 0.0
    for (k, r), shared in overlap.shared.items():
        key, response = overlap.key[k], overlap.response[r]
        if key == response == 1:  # a singleton's only link is to itself
            recalled, correct = recalled + 1, correct + 1
        elif shared > 1:
            recalled += key * comb(shared, 2) / comb(key, 2)
            correct += response * comb(shared, 2) / comb(response, 2)
    return Counts(recalled, sum(overlap.key), correct, sum(overlap.response))


def mentions(overlap: Overlap) -> Counts:
    found = sum(overlap.shared.values())
    return Counts(found, sum(overlap.key), found, sum(overlap.response))


def links(overlap: Overlap) -> Counts:
    right = _pairs(overlap.shared.values())
    return Counts(right, _pairs(overlap.key), right, _pairs(overlap.response))


def non_links(overlap: Overlap) -> Counts:
    by_key, by_response = Counter[int](), Counter[int]()
    for (k, r), shared in overlap.shared.items():
        by_key[k] += shared
        by_response[r] += shared
    linked = (
        _pairs(by_key.values()) + _pairs(by_response.values()) - _pairs(overlap.shared.values())
    )
    right = comb(by_key.total(), 2) - linked
    in_key, in_response = (comb(sum(s), 2) - _pairs(s) for s in (overlap.key, overlap.response))
    return Counts(right, in_key, right, in_response)


def _pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _best_total(similarities: dict[Pair, float]) -> float:
    return sum(similarities[pair] for pair in best_pairing(similarities))


# BLANC is the mean of two scores. Every other metric is one.
PARTS: dict[str, tuple[Callable[[Overlap], Counts], ...]] = {
    **{metric.__name__: (metric,) for metric in (muc, bcub, ceafe, ceafm, lea, mentions)},
    "blanc": (links, non_links),
}


def count(overlap: Overlap, metrics: Iterable[str]) -> dict[str, Counts]:
    return {part.__name__: part(overlap) for metric in metrics for part in PARTS[metric]}


def score_of(metric: str, totals: Mapping[str, Counts], corefud: bool = False) -> Score:
    """A part of which the key has no case, such as the links of singletons, is not averaged in.

    The CorefUD scorer does average it in, as 0, if the response has a case.
    """
    parts = [totals.get(part.__name__, Counts()) for part in PARTS[metric]]
    present = [part for part in parts if part.in_key or (corefud and part.in_response)]
    scores = [part.score() for part in present or [Counts()]]
    return Score(*(sum(values) / len(scores) for values in zip(*scores, strict=True)))
