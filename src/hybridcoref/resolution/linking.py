"""Turns scores into links. A score is in log-odds against "no antecedent"."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from math import exp, tanh
from operator import itemgetter

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.values import Column

Candidates = list[tuple[int, float]]  # antecedents with their scores, the nearest first
Choices = Iterator[tuple[int, float]]  # antecedents with their probabilities, the preferred first
NEGLIGIBLE = -4.0  # a candidate this far below "no antecedent" hardly adds to a chain's sum


def closest_first(candidates: Candidates, chains: Chains, threshold: float) -> Choices:
    return ((m, (1 + tanh(score / 2)) / 2) for m, score in candidates if score > threshold)


def best_first(candidates: Candidates, chains: Chains, threshold: float) -> Choices:
    return closest_first(sorted(candidates, key=itemgetter(1), reverse=True), chains, threshold)


def by_chain(candidates: Candidates, chains: Chains, threshold: float) -> Choices:
    """The mentions of one chain pool their probability, where they would otherwise split it."""
    candidates = sorted(candidates, key=itemgetter(1), reverse=True)
    peak = max(candidates[0][1], 0)
    best: dict[int, int] = {}
    masses: dict[int, float] = defaultdict(float)
    for mention, score in candidates:
        best.setdefault(chains.owners[mention], mention)
        masses[chains.owners[mention]] += exp(max(score - peak, -700))
    total = sum(masses.values()) + exp(-peak)
    for owner, mass in sorted(masses.items(), key=itemgetter(1), reverse=True):
        if mass > exp(min(threshold - peak, 700)):
            yield best[owner], mass / max(total, mass)
            total -= mass  # it was forbidden, so it is no rival of the next


STRATEGIES: dict[str, Callable[[Candidates, Chains, float], Choices]] = {
    "chains": by_chain,
    "best": best_first,
    "closest": closest_first,
}


def link_scored(
    chains: Chains, pairs: Pairs, scores: Column, strategy: str, threshold: float
) -> None:
    """In text order, each anaphor takes its first choice that is not forbidden."""
    rows = np.flatnonzero(scores > threshold + NEGLIGIBLE)
    scored = zip(*(column[rows].tolist() for column in (*pairs, scores)), strict=True)
    for anaphor, group in groupby(scored, itemgetter(0)):
        candidates = [(antecedent, score) for _, antecedent, score in group][::-1]
        for antecedent, probability in STRATEGIES[strategy](candidates, chains, threshold):
            if chains.link(anaphor, antecedent, score=probability):
                break


def calibrate(chains: Chains, slope: float, shift: float) -> None:
    """A scorer is too sure of texts that it has not seen. This changes no link."""
    if (slope, shift) != (1, 0):
        reasons = [why for *_, why in chains.graph.edges(data=True) if "score" in why]
        odds = slope * log_odds(np.array([why["score"] for why in reasons])) + shift
        for why, probability in zip(reasons, (1 + np.tanh(odds / 2)) / 2, strict=True):
            why["score"] = float(probability)


def log_odds(probabilities: Column) -> Column:
    inside = np.clip(probabilities, 1e-9, 1 - 1e-9)
    odds: Column = np.log(inside / (1 - inside))
    return odds
