"""Compiles one statement to its rules."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from lark import Token

from hybridcoref import limits
from hybridcoref.language import building, types
from hybridcoref.language.diagnostics import Diagnostic, Syntax, suggestion
from hybridcoref.language.expression import (
    ALWAYS,
    ANAPHOR,
    ANTECEDENT,
    FAULT,
    MENTION,
    NEVER,
    WORD,
    Expression,
    call,
    connect,
    constant,
    operands,
    walk,
)
from hybridcoref.language.lowering import ROLES, Lowering, Meaning, Scope, TooBig
from hybridcoref.language.program import (
    Detector,
    Example,
    LearnedList,
    Ranking,
    Rule,
    reads_detector,
)
from hybridcoref.language.sources import Statement, subtrees, token, tokens
from hybridcoref.language.syntax import unquoted

_PAIR: dict[str, Meaning] = {"anaphor": ANAPHOR, "antecedent": ANTECEDENT}
_ROLES_OF: dict[str, dict[str, Meaning]] = {
    "markable": {"word": WORD},
    "skip": {"mention": MENTION},
    "feature": ROLES,
    "list": ROLES,
    "detector": {"mention": MENTION},
}
_FEATURE_TYPES = (types.TRUTH, types.NUMBER, types.STRING, types.CATEGORY, types.FAULTY)
_ONCE = ("description", "nearest", "best", "weight", "extent")
MENTION_TARGETS = ("anaphors", "non_anaphors", "antecedents", "non_antecedents")
PAIR_TARGETS = ("links", "non_links")


def _member_name(family: str, labels: dict[str, str]) -> str:
    """An axis in capitals that is a part of the name is filled in. Others follow in brackets."""
    parts = family.split("_")
    filled = {axis: label for axis, label in labels.items() if axis.isupper() and axis in parts}
    rest = ",".join(label for axis, label in labels.items() if axis not in filled)
    name = "_".join(filled.get(part, part) for part in parts)
    return f"{name}[{rest}]" if len(filled) < len(labels) else name


class StatementCompiler:
    def __init__(self, statement: Statement, lowering: Lowering) -> None:
        self.statement, self.lowering = statement, lowering
        self.scope = Scope(statement.source, _ROLES_OF.get(statement.kind, _PAIR))

    def rules(self) -> Iterator[Rule]:
        self._check_clauses()
        if self.statement.kind != "feature":
            yield self._rule(self.statement.name, self._condition(), self.scope, **self._options())
            return
        for name, scope in self._family():
            yield self._rule(name, self._feature(scope), scope)

    def learned_list(self) -> LearnedList:
        (origin,) = self.statement.parts("learned")
        value, target = self.lowering.lower(subtrees(origin)[0], self.scope), token(origin)
        targets = MENTION_TARGETS if value.free <= {MENTION} else PAIR_TARGETS
        if value.type not in (types.STRING, types.CATEGORY, types.FAULTY):
            self._report(subtrees(origin)[0], "a list learns strings or tuples")
        elif target not in targets and value is not FAULT:
            hint = suggestion(target, targets)
            self._report(target, f"this is learned for {' or '.join(targets)}{hint}")
        self._check_reading(value)
        return LearnedList(str(self.statement.name), value, str(target))

    def detector(self) -> Detector:
        trees, target = subtrees(self.statement.tree), tokens(self.statement.tree)[1]
        inputs = tuple(self.lowering.lower(tree, self.scope) for tree in trees)
        if target not in MENTION_TARGETS:
            hint = suggestion(target, MENTION_TARGETS)
            self._report(target, f"a detector is for {' or '.join(MENTION_TARGETS)}{hint}")
        for tree, value in zip(trees, inputs, strict=True):
            if value.type not in _FEATURE_TYPES:
                self._report(tree, "a detector reads truth values, numbers, strings and tuples")
            elif reads_detector(value):
                self._report(tree, "a detector cannot read a detector")
            self._check_reading(value)
        return Detector(str(self.statement.name), inputs, str(target))

    def _rule(self, name: str, expression: Expression, scope: Scope, **options: Any) -> Rule:
        statement = self.statement
        self._check_reading(expression)
        description = "".join(unquoted(token(part)) for part in statement.parts("description"))
        examples = tuple(self._examples(scope, expression))
        return Rule(
            statement.kind,
            str(name),
            expression,
            statement,
            scope,
            description,
            examples,
            **options,
        )

    def _clauses(self, kind: str, scope: Scope) -> list[Expression]:
        trees = (subtrees(part)[0] for part in self.statement.parts(kind))
        return [self.lowering.lower(tree, scope, types.TRUTH) for tree in trees]

    def _condition(self, scope: Scope | None = None) -> Expression:
        whens, exceptions = (
            self._clauses(kind, scope or self.scope) for kind in ("when", "unless")
        )
        if building.faulty([*whens, *exceptions]):
            return FAULT
        # Each exception is its own conjunct, so that those on one mention narrow the search.
        parts = [part for exception in exceptions for part in operands("or", exception)]
        return connect("and", [*whens, *(call("not", call("holds", part)) for part in parts)])

    def _family(self) -> Iterator[tuple[str, Scope]]:
        axes = [axis for family in self.statement.parts("family") for axis in subtrees(family)]
        choices = [self._members(axis) for axis in axes]
        if prod(map(len, choices)) > limits.FAMILY:
            raise TooBig(f"this family has more than {limits.FAMILY:,} features")
        names = [str(token(axis)) for axis in axes]
        for members in product(*choices):
            labels = {name: label for name, (label, _) in zip(names, members, strict=True)}
            bound = {name: meaning for name, (_, meaning) in zip(names, members, strict=True)}
            scope = Scope(self.statement.source, {**self.scope.bound, **bound})
            yield _member_name(self.statement.name, labels), scope

    def _members(self, axis: Syntax) -> list[tuple[str, Meaning]]:
        if trees := subtrees(axis):
            source, meaning = self.statement.source, self.lowering.meaning
            return [(source.excerpt(t).strip('"'), meaning(t, self.scope)) for t in trees]
        try:
            return self.lowering.functions(tokens(axis)[1], self.scope)
        except building.Misfit as misfit:
            self._report(tokens(axis)[1], str(misfit))
            return []

    def _feature(self, scope: Scope) -> Expression:
        tree = subtrees(self.statement.parts("value")[0])[0]
        value, condition = self.lowering.lower(tree, scope), self._condition(scope)
        if value.type not in _FEATURE_TYPES:
            kinds = "a truth value, number, string or tuple"
            self._report(tree, f"a feature is {kinds}, not {types.with_article(value.type)}")
            return FAULT
        absent = NEVER if value.type == types.TRUTH else constant(None, value.type)
        return value if condition is ALWAYS else building.choice(condition, value, absent)

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for part in self.statement.parts("nearest"):
            options["nearest"] = self._count(token(part))
        for part in self.statement.parts("weight"):
            options["weight"] = self._weight(part)
        for part in self.statement.parts("extent"):
            options["extent"] = tuple(self._part(tree, types.WORD) for tree in subtrees(part))
        for part in self.statement.parts("best"):
            key, *among = subtrees(part)
            options["ranking"] = Ranking(
                self._part(key, types.NUMBER),
                self._part(among[0], types.TRUTH) if among else ALWAYS,
                self._count(token(part)) if tokens(part) else None,
            )
        return options

    def _part(self, tree: Syntax, wanted: types.Type) -> Expression:
        expression = self.lowering.lower(tree, self.scope, wanted)
        self._check_reading(expression)
        return expression

    def _weight(self, clause: Syntax) -> float:
        if abs(weight := float("".join(tokens(clause)))) >= 1e9:
            self._report(clause, "expected a number from -999999999 to 999999999")
        return weight

    def _count(self, number: Token) -> int:
        if not number.isdigit() or not 0 < len(number.lstrip("0")) < 10:
            self._report(number, "expected a whole number from 1 to 999999999")
            return 1
        return int(number.lstrip("0"))

    def _examples(self, scope: Scope, expression: Expression) -> Iterator[Example]:
        for part in subtrees(self.statement.tree):
            if part.data in ("matches", "spares", "gives"):
                text, constants = tokens(part)[-1], Scope(scope.source)
                wanted = None if expression is FAULT else expression.type
                values = [self.lowering.lower(tree, constants, wanted) for tree in subtrees(part)]
                yield Example(str(part.data), unquoted(text), scope.source.place(text), *values)

    def _check_clauses(self) -> None:
        statement = self.statement
        for kind in _ONCE:
            for extra in statement.parts(kind)[1:]:
                self._report(extra, f"{statement.name} already has its {kind}")
        optional = statement.kind in ("feature", "consider") or statement.parts("best")
        if not optional and not statement.parts("when"):
            self._report(statement.name, f"{statement.kind} needs a condition, after when")
        if statement.kind == "prefer" and not statement.parts("weight"):
            self._report(statement.name, "prefer needs a number, as in: prefer NAME by 2 when ...")

    def _check_reading(self, expression: Expression) -> None:
        kind, name = self.statement.kind, self.statement.name
        for role in expression.free - set(self.scope.bound.values()):
            self._report(
                name, f"{name} uses a define that reads {role.value}, which a {kind} lacks"
            )
        if MENTION in expression.free and len(expression.free) > 1:
            self._report(name, f"{name} must read either mention, or anaphor and antecedent")
        if expression.reads_chain and kind not in ("feature", "prefer"):
            self._report(name, f"{name} reads .chain, which only feature and prefer may")
        if kind == "markable" and any(types.MENTION in part.type for part in walk([expression])):
            self._report(name, f"{name} reads mentions, but there are none before it has run")

    def _report(self, piece: Syntax | Token, message: str) -> None:
        self.lowering.mistakes.append(Diagnostic(self.statement.source.place(piece), message))
