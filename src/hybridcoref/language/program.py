"""Compiled rules: what the resolver, the trainer and the workbench run."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from hybridcoref.language import types
from hybridcoref.language.diagnostics import Diagnostic, Place
from hybridcoref.language.expression import ANTECEDENT, MENTION, Expression, connect, operands, walk
from hybridcoref.language.lowering import Scope
from hybridcoref.language.names import Names
from hybridcoref.language.sources import Statement

PAIR_KINDS = ("consider", "forbid", "join", "link", "reject", "prefer")
HARD_KINDS = ("skip", "forbid", "join", "link")
# The defines that the program itself reads, with their types.
HOOKS = {"name": types.STRING, "informativeness": types.NUMBER}
# Those of the rewrite, which english/rewriting.rules explains.
HOOKS |= {
    "rewrite_group": types.STRING,
    "rewrite_end": types.WORD,
    "rewrite_tail": types.STRING,
    "rewrite_possessive": types.TRUTH,
    "rewrite_capital": types.TRUTH,
    "rewrite_needs": types.STRING,
    "rewrite_voice": types.CATEGORY,
    "wording_words": types.collection_of(types.STRING),
    "wording_rank": types.NUMBER,
    "wording_possessive": types.STRING,
    "wording_offers": types.STRING,
    "wording_voice": types.CATEGORY,
}


@dataclass(frozen=True)
class Example:
    kind: str  # "matches", "spares" or "gives"
    text: str
    place: Place
    value: Expression | None = None  # what a feature gives


@dataclass(frozen=True)
class Ranking:
    """The `best` clause of a link."""

    key: Expression
    among: Expression
    keep: int | None


@dataclass(frozen=True, eq=False)
class Rule:
    kind: str
    name: str
    expression: Expression  # a feature's value, or the condition with `unless` worked in
    statement: Statement = field(repr=False)
    scope: Scope = field(repr=False)
    description: str = ""
    examples: tuple[Example, ...] = ()
    nearest: int | None = None
    weight: float = 0.0
    ranking: Ranking | None = None
    extent: tuple[Expression, ...] = ()  # a markable's first and last word

    @property
    def place(self) -> Place:
        return self.statement.source.place(self.statement.tree)

    @property
    def added(self) -> bool:
        """Whether it is the user's, and so outranks the profile's."""
        return self.statement.source.layer > 0

    @property
    def expressions(self) -> tuple[Expression, ...]:
        ranking = (self.ranking.key, self.ranking.among) if self.ranking else ()
        return (self.expression, *self.extent, *ranking)

    @cached_property
    def candidacy(self) -> Expression:
        """What a pair must meet to be looked at. Under `best N`, most of `when` comes later."""
        if self.ranking is None:
            return self.expression
        parts = operands("and", self.expression)
        early = [p for p in parts if self.ranking.keep is None or ANTECEDENT not in p.free]
        return connect("and", [self.ranking.among, *early])

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass(frozen=True)
class LearnedList:
    """A list that training fills with the values that go with a class of mentions or pairs."""

    name: str
    value: Expression
    target: str


@dataclass(frozen=True)
class Detector:
    """The probability, learned from its inputs, that a mention belongs to the target class."""

    name: str
    inputs: tuple[Expression, ...]
    target: str

    def matches(self, trained: object) -> bool:
        """Whether this is what was trained."""
        return isinstance(trained, Expression) and set(self.inputs) <= set(walk([trained]))

    def completed(self, rules: Iterable[Rule]) -> Detector:
        """One that names no inputs reads all the features of `mention` that it may."""
        values = (rule.expression for rule in rules if rule.kind == "feature")
        own = (v for v in values if MENTION in v.free and not (v.reads_chain or reads_detector(v)))
        return replace(self, inputs=self.inputs or tuple(dict.fromkeys(own)))


def reads_detector(value: Expression) -> bool:
    return any(part.op == "weigh" for part in walk([value]))


@dataclass(frozen=True)
class Program:
    rules: tuple[Rule, ...]
    learned_lists: tuple[LearnedList, ...]
    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]
    hooks: dict[str, Expression]  # those of HOOKS that the profile defines, applied to `mention`
    names: Names = field(repr=False)
    layer: int  # that of the last file
    detectors: tuple[Detector, ...] = ()
    thesaurus: str = ""  # the folder that its primitives read, or empty for the shipped one

    def of_kind(self, kind: str, *, added: bool | None = None) -> list[Rule]:
        return [rule for rule in self._kinds.get(kind, ()) if added in (None, rule.added)]

    @cached_property
    def _kinds(self) -> dict[str, list[Rule]]:
        kinds: dict[str, list[Rule]] = {}
        for rule in self.rules:
            kinds.setdefault(rule.kind, []).append(rule)
        return kinds

    @property
    def features(self) -> dict[str, Expression]:
        return {rule.name: rule.expression for rule in self.of_kind("feature")}
