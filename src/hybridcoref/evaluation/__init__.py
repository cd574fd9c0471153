"""Measuring a response against a key."""

from hybridcoref.evaluation.gap import GapReport, score_gap
from hybridcoref.evaluation.matching import MATCHINGS, align
from hybridcoref.evaluation.metrics import ALL_METRICS, CONLL_METRICS, Score
from hybridcoref.evaluation.report import Comparison, DocumentCounts, Report
from hybridcoref.evaluation.scorer import score

__all__ = [
    "ALL_METRICS",
    "CONLL_METRICS",
    "MATCHINGS",
    "Comparison",
    "DocumentCounts",
    "GapReport",
    "Report",
    "Score",
    "align",
    "score",
    "score_gap",
]
