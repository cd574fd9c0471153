"""One text on its way to chains. Training and the workbench read the same stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.chains import Chains
from hybridcoref.document import Chain, Document, Link, Mention
from hybridcoref.language.engine.frame import Engine, Frame
from hybridcoref.language.engine.pairs import Pairs, Search
from hybridcoref.language.expression import MENTION
from hybridcoref.language.program import Program, Rule
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import TRUE, Column, blocks
from hybridcoref.resolution import hard_rules
from hybridcoref.resolution.markables import find_markables, given_markables

BLOCK = 30_000  # pairs whose features are held at once


def _markable_rules(program: Program) -> list[object]:
    return [(rule.name, rule.expression, rule.extent) for rule in program.of_kind("markable")]


class Case:
    """A markable is known by its number. `given` mentions replace the rules' markables."""

    def __init__(
        self,
        program: Program,
        document: Document,
        parse: Parse,
        given: Sequence[Mention] | None = None,
        like: Case | None = None,  # the same text under other rules, whose columns are reused
    ) -> None:
        self.program, self.document = program, document
        self.tables = Tables(parse, document.regions, program.thesaurus)
        self.engine = Engine(self.tables)
        self._given: list[Mention] | None = None
        if like and _markable_rules(like.program) == _markable_rules(program):
            self.engine, self._given = like.engine.fork(), like._given
            self.tables = self.engine.tables
        elif given is None:
            self.tables.markables = find_markables(self.engine, program.of_kind("markable"))
        else:
            self.tables.markables, self._given = given_markables(parse, given)
        self.size = len(self.tables.markables)
        self.mentions = self.engine.over(MENTION, np.arange(self.size))
        self._unskipped = np.ones(self.size, bool)
        self.settled = np.zeros(self.size, bool)  # given an antecedent by a `link`
        self.scores = np.zeros(0)  # of the candidates, once they are scored
        self.encoder_scores = np.zeros(0)  # an encoder's part of those; empty without one

    def mention(self, number: int) -> Mention:
        found = self.tables.mention(number)
        return found if self._given is None else replace(self._given[number], head=found.head)

    @cached_property
    def chains(self) -> Chains:
        """At first, what the hard rules decide: the user's, and then the profile's."""
        chains = Chains(self.size)
        for added in (True, False):
            for rule in self.program.of_kind("skip", added=added):
                if added or self._given is None:
                    self._unskipped &= self.mentions[rule.expression] != TRUE
            self._unskipped[list(chains.graph)] = True  # the user's links revive a markable
            mentions = self._unskipped.nonzero()[0]
            for rule in self.program.of_kind("forbid", added=added):
                hard_rules.forbid(rule, self.engine, mentions, chains)
            for rule in self.program.of_kind("join", added=added):
                hard_rules.join(rule, self.engine, mentions, chains)
            for rule in self.program.of_kind("link", added=added):
                hard_rules.link(rule, self.engine, mentions, chains, self.settled)
        return chains

    @property
    def active(self) -> Column:
        """Whether each markable takes part, which only the hard rules can tell."""
        _ = self.chains
        return self._unskipped

    def considered_by(self, rule: Rule) -> Pairs:
        mentions = self.active.nonzero()[0]
        anaphors = mentions[~self.settled[mentions]]

        def pairs() -> Pairs:
            search = Search(self.engine, rule.expression, anaphors, mentions)
            return search.nearest(rule.nearest) if rule.nearest else search.all()

        limit = np.array([rule.nearest or 0])
        return self.engine.searched(pairs, rule.expression, limit, anaphors, mentions)

    @cached_property
    def candidates(self) -> Pairs:
        """The pairs that the scorer sees: considered, not rejected, and not yet in one chain."""
        owners = np.array(self.chains.owners, np.intp)
        pairs = Pairs.union(map(self.considered_by, self.program.of_kind("consider")))
        kept = owners[pairs.anaphors] != owners[pairs.antecedents]
        for rows, frame in self.frames(pairs):
            for rule in self.program.of_kind("reject"):
                kept[rows] &= frame[rule.expression] != TRUE
        return pairs.select(kept)

    def frames(self, pairs: Pairs) -> Iterator[tuple[slice, Frame]]:
        """The pairs, a block at a time. Of several short texts, a block holds whole ones."""
        texts = self.tables.texts(MENTION.type)
        edges = np.arange(pairs.size + 1)
        if texts.several:
            edges = pairs.anaphors.searchsorted(texts.edges)
        for block in blocks(edges[1:] - edges[:-1], BLOCK):
            rows = slice(edges[block.start], edges[block.stop])
            if rows.start < rows.stop:
                yield rows, self.engine.pairs(*pairs.select(rows))

    def result(self, found: Chains | None = None) -> Document:
        found = found or self.chains
        graph, hook = found.graph, self.program.hooks.get("informativeness")
        worth = np.nan_to_num(self.mentions[hook], nan=-np.inf) if hook else np.zeros(self.size)
        chains = []
        for group in found.groups():
            mentions = {number: self.mention(number) for number in group}
            links = [
                Link(
                    mentions[later],
                    mentions[earlier],
                    str(why.get("rule", "scorer")),
                    why.get("score"),
                )
                for later in group
                for earlier, why in graph.adj[later].items()
                if earlier < later
            ]
            chains.append(Chain(tuple(mentions.values()), tuple(links), int(worth[group].argmax())))
        return replace(self.document, chains=tuple(chains))
