"""Scores what the hard rules leave open, and links it."""

from collections.abc import Callable

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.values import TRUE, Column
from hybridcoref.profile import Profile
from hybridcoref.resolution.case import BLOCK, Case
from hybridcoref.resolution.linking import NEGLIGIBLE, calibrate, link_scored
from hybridcoref.scoring.model import Model, Scorer

Encoder = Callable[[Case], Column]  # a second opinion on each candidate pair
Frames = list[tuple[slice, Frame]] | None


def decide(case: Case, model: Model, profile: Profile, encoder: Encoder | None = None) -> None:
    """Complete the chains of a case. If anything reads `.chain`, a first pass comes before."""
    if encoder:
        case.encoder_scores = profile.encoder_weight * encoder(case)
    if model.reads_chain or any(r.expression.reads_chain for r in case.program.of_kind("prefer")):
        # Both passes read the same columns, which a text of a few blocks can keep.
        frames = list(case.frames(case.candidates)) if case.candidates.size <= 2 * BLOCK else None
        first = run_first_pass(case, model.first, profile, frames)
        case.scores = _second_scores(case, model, profile, frames, first)
    else:
        case.scores = _first_scores(case, model.final, profile, None)
    _link(case, case.chains, case.scores, profile)
    calibrate(case.chains, profile.calibration_slope, profile.calibration_shift)


def run_first_pass(
    case: Case, scorer: Scorer | None, profile: Profile, frames: Frames = None
) -> Column:
    """Sets the chains that `.chain` reads, and gives the scores that led to them."""
    chains, scores = case.chains.copy(), _first_scores(case, scorer, profile, frames)
    _link(case, chains, scores, profile)
    case.tables.first_chains = np.array(chains.owners, np.intp)
    return scores


def _link(case: Case, chains: Chains, scores: Column, profile: Profile) -> None:
    # With no scorer, a long chain would win by pooling scores that say nothing.
    pools_nothing = profile.learner == "none" and profile.linking == "chains"
    linking = "best" if pools_nothing else profile.linking
    link_scored(chains, case.candidates, scores, linking, profile.threshold)


def _first_scores(case: Case, scorer: Scorer | None, profile: Profile, frames: Frames) -> Column:
    """With no scorer, only `prefer` can raise a pair above "no antecedent"."""
    scores = np.zeros(case.candidates.size)
    for rows, frame in frames or case.frames(case.candidates):
        own = scorer.score(frame) if scorer else -1.0
        scores[rows] = _mixed(case, profile, own, rows) + _preferred(case, frame, late=False)
    return scores


def _second_scores(
    case: Case, model: Model, profile: Profile, frames: Frames, first: Column
) -> Column:
    """Three pairs in four are hopeless after the first pass, and keep its score."""
    scores = first.copy()
    for rows, frame in frames or case.frames(case.candidates):
        late = _preferred(case, frame, late=True)
        scores[rows] += late
        hopeful = np.flatnonzero(scores[rows] > profile.threshold + NEGLIGIBLE)
        if model.reads_chain and model.final and len(hopeful):
            some, places = frame.selected(hopeful), hopeful + rows.start
            own = _mixed(case, profile, model.final.score(some), places)
            scores[places] = own + _preferred(case, some, late=False) + late.take(hopeful)
    return scores


def _mixed(
    case: Case, profile: Profile, own: Column | float, rows: Column | slice
) -> Column | float:
    if not len(case.encoder_scores):
        return own
    mixed: Column = (1 - profile.encoder_weight) * own + case.encoder_scores[rows]
    return mixed


def _preferred(case: Case, frame: Frame, *, late: bool) -> Column:
    """What the `prefer` rules add: those that read `.chain`, or the others."""
    total = np.zeros(frame.size)
    for rule in case.program.of_kind("prefer"):
        if rule.expression.reads_chain == late:
            total += rule.weight * (frame[rule.expression] == TRUE)
    return total
