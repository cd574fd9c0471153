"""Scores what the hard rules leave open, and links it."""

from collections.abc import Callable

import numpy as np

from hybridcoref.chains import Chains
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.values import TRUE, Column
from hybridcoref.profile import Profile
from hybridcoref.resolution.case import BLOCK, Case
from hybridcoref.resolution.linking import calibrate, link_scored
from hybridcoref.scoring.model import Model, Scorer

Encoder = Callable[[Case], Column]  # a second opinion on each candidate pair

Frames = list[tuple[slice, Frame]] | None


def decide(case: Case, model: Model, profile: Profile, encoder: Encoder | None = None) -> None:
    """Complete the chains of a case. If anything reads `.chain`, a first pass comes before."""
    frames: Frames = None
    if encoder:
        case.encoder_scores = profile.encoder_weight * encoder(case)
    if model.reads_chain or any(r.expression.reads_chain for r in case.program.of_kind("prefer")):
        # Both passes read the same columns, which a text of a few blocks can keep.
        frames = list(case.frames(case.candidates)) if case.candidates.size <= 2 * BLOCK else None
        run_first_pass(case, model.first, profile, frames)
    case.scores = _scores(case, model.final, profile, frames, first_pass=False)
    _link(case, case.chains, case.scores, profile)
    calibrate(case.chains, profile.calibration_slope, profile.calibration_shift)


def run_first_pass(
    case: Case, scorer: Scorer | None, profile: Profile, frames: Frames = None
) -> None:
    chains = case.chains.copy()
    _link(case, chains, _scores(case, scorer, profile, frames, first_pass=True), profile)
    case.tables.first_chains = np.array(chains.owners, np.intp)


def _link(case: Case, chains: Chains, scores: Column, profile: Profile) -> None:
    # With no scorer, a long chain would win by pooling scores that say nothing.
    pools_nothing = profile.learner == "none" and profile.linking == "chains"
    linking = "best" if pools_nothing else profile.linking
    link_scored(chains, case.candidates, scores, linking, profile.threshold)


def _scores(
    case: Case, scorer: Scorer | None, profile: Profile, frames: Frames, first_pass: bool
) -> Column:
    """With no scorer, only `prefer` can raise a pair above "no antecedent"."""
    scores = np.full(case.candidates.size, 0.0 if scorer else -1.0)
    for rows, frame in frames or case.frames(case.candidates):
        if scorer:
            scores[rows] = scorer.score(frame)
        if len(case.encoder_scores):
            scores[rows] = (1 - profile.encoder_weight) * scores[rows] + case.encoder_scores[rows]
        for rule in case.program.of_kind("prefer"):
            if not (first_pass and rule.expression.reads_chain):
                scores[rows] += rule.weight * (frame[rule.expression] == TRUE)
    return scores
