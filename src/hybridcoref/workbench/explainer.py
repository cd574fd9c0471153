"""Says why mentions are, or are not, in one chain. It only reads what the resolver decided."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import networkx as nx

from hybridcoref.document import Mention
from hybridcoref.errors import InputError
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.expression import MENTION, WORD
from hybridcoref.language.program import Rule
from hybridcoref.language.values import shown
from hybridcoref.wording import counted
from hybridcoref.workbench.excerpts import excerpt
from hybridcoref.workbench.explanation import Candidate, Explanation, Reason
from hybridcoref.workbench.finding import Finder
from hybridcoref.workbench.obstacles import (
    Obstacle,
    Stage,
    candidate_scores,
    frame_of,
    matching,
    obstacles,
    scorer_choice,
)
from hybridcoref.workbench.tracing import Citation, Tracer, described, place_of_rule
from hybridcoref.workbench.trees import phrase_trees
from hybridcoref.workbench.trial import Trial, pair
from hybridcoref.workbench.weights import heaviest

FEATURES_OF_A_PAIR, FEATURES_IN_A_LIST, RIVALS = 6, 3, 3
Words = str | Mention


class Explainer:
    def __init__(self, trial: Trial, depth: int = 0) -> None:
        self.trial, self.case = trial, trial.case
        self.finder = Finder(self.case)
        self.tracer = Tracer(self.case.program.names, depth)

    def explain(
        self,
        a: Words | None = None,
        b: Words | None = None,
        *,
        tree: bool = False,
        rules: Sequence[str] = (),
        with_key: bool = False,
    ) -> Explanation:
        """`rules` names further rules to show the values of, whether they match or not."""
        if a is None and b is None and not rules:
            found = self._whole_text()
        elif a is None or b is None:
            raise InputError("Give the words of two mentions, as in: Anna she#2")
        else:
            found = self._two(a, b, rules, with_key)
        return replace(found, trees=phrase_trees(self.case.tables, found.mentions) if tree else [])

    def _whole_text(self) -> Explanation:
        reasons = list(self._links(self.trial.links, FEATURES_IN_A_LIST))
        chains = counted(len(self.case.chains.groups()), "chain")
        return Explanation(f"{counted(len(reasons), 'link')} in {chains}.", reasons)

    def _two(self, a: Words, b: Words, rules: Sequence[str], with_key: bool) -> Explanation:
        found = sorted(map(self.finder.find, (a, b)), key=lambda f: (f[0].start, -f[0].end))
        (first, antecedent), (second, anaphor) = found
        if first == second:
            label = self.finder.label(first)
            raise InputError(f"Both are the mention {label}. A second one is written as in she#2")
        in_key, named = None, [self._named(name) for name in rules]
        if antecedent is None or anaphor is None:
            reasons = [self._no_markable(mention) for mention, number in found if number is None]
        else:
            reasons = self._reasons(anaphor, antecedent)
            reasons += [r for same in named for r in self._asked(same, anaphor, antecedent)]
            if with_key and self.trial.gold.knows(pair(anaphor, antecedent))[0]:
                in_key = bool(self.trial.gold.corefer(pair(anaphor, antecedent))[0])
        together = reasons[0].stage == Stage.linked
        both = " and ".join(map(self.finder.label, (first, second)))
        context = excerpt(self.finder.text, first, second)
        return Explanation(
            f"{both} are {'' if together else 'not '}in one chain.",
            [replace(r, context=None) if r.context == context else r for r in reasons],
            *([first, second], context, together, reasons[0].stage, in_key),
        )

    def _reasons(self, anaphor: int, antecedent: int) -> list[Reason]:
        chains = self.case.chains
        if chains.owners[anaphor] != chains.owners[antecedent]:
            return list(map(self._obstacle, obstacles(self.trial, anaphor, antecedent)))
        steps = list(pairwise(nx.shortest_path(chains.graph, antecedent, anaphor)))
        if len(steps) > 1:
            links = Pairs.union(pair(max(step), min(step)) for step in steps)
            return list(self._links(links, FEATURES_IN_A_LIST))
        (link,) = self._links(pair(anaphor, antecedent), FEATURES_OF_A_PAIR)
        rivals = [] if link.score is None else self._ranking(anaphor, antecedent)
        return [replace(link, candidates=rivals)]

    def _links(self, links: Pairs, most: int) -> Iterator[Reason]:
        for both, scored in zip(links.rows(), self._scored(links, most), strict=True):
            later, earlier = self._labels(*both)
            opening = f"{later} is linked to {earlier} by"
            if rule := self.case.chains.graph.edges[both].get("rule"):
                yield self._reason(Stage.linked, f"{opening} a rule.", both, [rule])
            else:
                yield replace(scored, summary=f"{opening} {self.trial.reason(*both)}.")

    def _scored(self, pairs: Pairs, most: int) -> Iterator[Reason]:
        """Each pair's score, with the features and the `prefer` rules that went into it."""
        scorer, profile = self.trial.resolver.model.final, self.trial.resolver.profile
        weights = heaviest(scorer, self.case.engine, pairs, most) if scorer else iter(())
        own_share = 1 - profile.encoder_weight * bool(len(self.case.encoder_scores))
        for both in pairs.rows():
            reason = self._reason(Stage.linked, "", both, matching(self.case, "prefer", *both))
            score = candidate_scores(self.case, both[0]).get(both[1])
            features = [replace(w, weight=w.weight * own_share) for w in next(weights, [])]
            encoded = candidate_scores(self.case, both[0], self.case.encoder_scores).get(both[1])
            yield replace(reason, score=score, features=features, encoder_score=encoded)

    def _obstacle(self, obstacle: Obstacle) -> Reason:
        stage, about, rule = obstacle
        labels = self._labels(*about)
        if rule is None:
            unseen = stage == Stage.never_considered
            return self._unconsidered(*about) if unseen else self._passed_over(stage, *about)
        summary = {
            Stage.skipped: "Skipped: {0} takes no part.",
            Stage.forbidden: "Forbidden: no chain may hold both {1} and {0}.",
            Stage.linked_elsewhere: "Linked elsewhere: a rule gave {0} the antecedent {1}.",
            Stage.rejected: "Rejected: a rule hides this pair from the scorer.",
        }[stage]
        return self._reason(stage, summary.format(*labels), about, [rule])

    def _unconsidered(self, anaphor: int, antecedent: int) -> Reason:
        both = anaphor, antecedent
        later, earlier = self._labels(*both)
        rules = matching(self.case, "consider", *both)
        cause = "nearer candidates filled the places" if rules else "no consider rule matches"
        summary = f"Never considered: {earlier} is no candidate for {later}, since {cause}."
        reason = self._reason(Stage.never_considered, summary, both, rules)
        return replace(reason, candidates=self._ranking(*both))

    def _passed_over(self, stage: Stage, anaphor: int, antecedent: int) -> Reason:
        (reason,) = self._scored(pair(anaphor, antecedent), FEATURES_OF_A_PAIR)
        later, earlier = self._labels(anaphor, antecedent)
        summary, rules = f"Scored too low: {later} took no antecedent.", reason.rules
        if (chosen := scorer_choice(self.case, anaphor)) is not None:
            summary = f"Outscored: {later} chose {self._labels(chosen)[0]} over {earlier}."
            for rule in matching(self.case, "prefer", anaphor, chosen):
                cited = self._cite(rule, anaphor, chosen)
                rules.append(replace(cited, rule=f"{cited.rule}, for {self._labels(chosen)[0]}"))
        ranking = self._ranking(anaphor, antecedent)
        return replace(reason, stage=stage, summary=summary, rules=rules, candidates=ranking)

    def _ranking(self, anaphor: int, antecedent: int) -> list[Candidate]:
        """The best candidates, with the chosen one and the best of the antecedent's chain."""
        scores, owners = candidate_scores(self.case, anaphor), self.case.chains.owners
        mates = [other for other in scores if owners[other] == owners[antecedent]]
        notes = dict.fromkeys(mates[:1], f"in the chain of {self._labels(antecedent)[0]}")
        notes |= {antecedent: "asked about"}
        if (chosen := scorer_choice(self.case, anaphor)) is not None:
            notes[chosen] = "chosen"
        candidates = [
            Candidate(self.finder.mentions[n], self._labels(n)[0], score, notes.get(n, ""))
            for rank, (n, score) in enumerate(scores.items())
            if rank < RIVALS or n in notes
        ]
        threshold = self.trial.resolver.profile.threshold
        none = Candidate(None, "no antecedent", threshold, "chosen" if chosen is None else "")
        return sorted([*candidates, none], key=lambda c: -c.score) if candidates else []

    def _no_markable(self, mention: Mention) -> Reason:
        near = self.finder.overlapping((mention.start, mention.end))
        there = ", ".join(map(self.finder.label, near or self.finder.closest(mention)))
        summary = f"Not a markable: no markable rule finds {self.finder.label(mention)}."
        nearest = f" The nearest mentions are {there}." if there else ""
        return Reason(Stage.not_a_markable, summary + nearest, [mention])

    def _named(self, name: str) -> list[Rule]:
        rules = self.case.program.rules
        if found := [rule for rule in rules if name in (rule.name, rule.statement.name)]:
            return found
        raise InputError(f"there is no rule {name}{suggestion(name, (r.name for r in rules))}")

    def _asked(self, rules: list[Rule], anaphor: int, antecedent: int) -> Iterator[Reason]:
        self.trial.allow_chain_reading()
        for rule in rules:
            of_one = rule.expression.free & {MENTION, WORD}
            for about in [(antecedent,), (anaphor,)] if of_one else [(anaphor, antecedent)]:
                (value,) = frame_of(self.case, *about).decoded(rule.expression)
                value = described(value, rule.expression.type, self.case.tables)
                subject = " and ".join(reversed(self._labels(*about)))
                yield self._reason("asked", f"For {subject}, {rule} is {value}.", about, [rule])

    def _reason(self, stage: str, summary: str, about: Sequence[int], rules: list[Rule]) -> Reason:
        mentions = [self.finder.mentions[number] for number in reversed(about)]
        context = excerpt(self.finder.text, *mentions)
        return Reason(stage, summary, mentions, context, [self._cite(r, *about) for r in rules])

    def _cite(self, rule: Rule, *about: int) -> Citation:
        option = f" by {shown(rule.weight)}" if rule.weight else ""
        option += f" nearest {rule.nearest}" if rule.nearest else ""
        values = self.tracer.values(rule, frame_of(self.case, *about))
        return Citation(f"{rule}{option}", place_of_rule(rule), rule.description, values)

    def _labels(self, *markables: int) -> list[str]:
        return [self.finder.label(self.finder.mentions[number]) for number in markables]
