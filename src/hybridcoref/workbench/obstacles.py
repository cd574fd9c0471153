"""The stages that kept two markables out of one chain."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import MENTION, WORD
from hybridcoref.language.program import Rule
from hybridcoref.language.values import TRUE, Column
from hybridcoref.resolution.case import Case
from hybridcoref.workbench.trial import Trial, pair


class Stage(StrEnum):
    linked = "linked"
    not_a_markable = "not a markable"
    skipped = "skipped"
    forbidden = "forbidden"
    linked_elsewhere = "linked elsewhere"
    never_considered = "never considered"
    rejected = "rejected"
    outscored = "outscored"
    scored_too_low = "scored too low"


class Obstacle(NamedTuple):
    stage: Stage
    about: tuple[int, ...]  # the skipped markable, or the anaphor and antecedent that it concerns
    rule: Rule | None = None


def frame_of(case: Case, *markables: int) -> Frame:
    """One row: a mention with its head word, or an anaphor and its antecedent."""
    if len(markables) == 1:
        rows = np.array(markables)
        return Frame(case.engine, {MENTION: rows, WORD: case.tables.markables.heads[rows]}, 1)
    return case.engine.pairs(*pair(*markables))


def matching(case: Case, kind: str, *markables: int) -> list[Rule]:
    """The rules of a kind whose condition is true, the user's first."""
    frame = frame_of(case, *markables)
    rules = sorted(case.program.of_kind(kind), key=lambda rule: not rule.added)
    return [rule for rule in rules if frame[rule.expression][0] == TRUE]


def candidate_scores(case: Case, anaphor: int, scores: Column | None = None) -> dict[int, float]:
    """The anaphor's candidates, the best first."""
    rows = slice(*case.candidates.anaphors.searchsorted([anaphor, anaphor + 1]))
    own = (case.scores if scores is None else scores)[rows].tolist()
    scored = zip(case.candidates.antecedents[rows].tolist(), own, strict=False)
    return dict(sorted(scored, key=lambda item: -item[1]))


def scorer_choice(case: Case, anaphor: int) -> int | None:
    """What the anaphor chose. A choice that was in its chain already left no link."""
    chains, scores = case.chains, candidate_scores(case, anaphor)
    edges = chains.graph.adj.get(anaphor, {})
    chosen = [other for other in scores if "score" in edges.get(other, {})]
    mates = [other for other in scores if chains.owners[other] == chains.owners[anaphor]]
    return next(iter(chosen or [other for other in mates if scores[other] > 0]), None)


def obstacles(trial: Trial, anaphor: int, antecedent: int) -> list[Obstacle]:
    """All that stands between two markables of different chains. The first is what decided."""
    case = trial.case
    forbids = list(_forbids(case, anaphor, antecedent))
    skips = [
        Obstacle(Stage.skipped, (markable,), rule)
        for markable in (anaphor, antecedent)
        if not case.active[markable]
        for rule in matching(case, "skip", markable)
    ]
    fate = skips or list(_fate(trial, anaphor, antecedent))
    direct = any(forbid.about == (anaphor, antecedent) for forbid in forbids)
    if forbids and not skips and (direct or _was_wanted(trial, anaphor, antecedent)):
        return forbids + [obstacle for obstacle in fate if obstacle.rule]
    return fate + forbids


def _forbids(case: Case, anaphor: int, antecedent: int) -> Iterator[Obstacle]:
    """One pair for each rule: these two if they match it, or else two from their chains."""
    through = {
        c.rule: (c.anaphor, c.antecedent) for c in case.chains.conflicts(anaphor, antecedent)
    }
    direct = matching(case, "forbid", anaphor, antecedent) if through else []
    order = case.program.of_kind("forbid")
    for rule in sorted(through, key=lambda r: (r not in direct, not r.added, order.index(r))):
        about = (anaphor, antecedent) if rule in direct else through[rule]
        yield Obstacle(Stage.forbidden, about, rule)


def _was_wanted(trial: Trial, anaphor: int, antecedent: int) -> bool:
    """Whether a rule, or the scorer's first choice, would have merged the two chains."""
    case, owners = trial.case, trial.case.chains.owners
    best, score = next(iter(candidate_scores(case, anaphor).items()), (anaphor, 0.0))
    if owners[best] == owners[antecedent] and score > trial.resolver.profile.threshold:
        return True
    kinds = ("join",) if case.settled[anaphor] else ("join", "link")
    return any(matching(case, kind, anaphor, antecedent) for kind in kinds)


def _fate(trial: Trial, anaphor: int, antecedent: int) -> Iterator[Obstacle]:
    case, both = trial.case, (anaphor, antecedent)
    if case.settled[anaphor]:
        yield _settlement(case, anaphor)
    elif antecedent in candidate_scores(case, anaphor):
        lost = scorer_choice(case, anaphor) is not None
        yield Obstacle(Stage.outscored if lost else Stage.scored_too_low, both)
    else:
        rows = slice(*trial.considered.anaphors.searchsorted([anaphor, anaphor + 1]))
        if antecedent not in trial.considered.antecedents[rows]:
            yield Obstacle(Stage.never_considered, both)
        yield from (Obstacle(Stage.rejected, both, r) for r in matching(case, "reject", *both))


def _settlement(case: Case, anaphor: int) -> Obstacle:
    """The `link` that gave the anaphor its antecedent. One within its chain left no edge."""
    owners = case.chains.owners
    for other, why in case.chains.graph.adj[anaphor].items():
        if other < anaphor and "rule" in why and why["rule"].kind == "link":
            return Obstacle(Stage.linked_elsewhere, (anaphor, other), why["rule"])
    mates = (other for other in reversed(range(anaphor)) if owners[other] == owners[anaphor])
    return next(
        Obstacle(Stage.linked_elsewhere, (anaphor, other), rule)
        for other in mates
        for rule in matching(case, "link", anaphor, other)
    )
