"""A rule with the value of each of its parts, for one mention or pair."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hybridcoref.files import SHIPPED_RULES
from hybridcoref.language import types
from hybridcoref.language.diagnostics import Syntax
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import Expression
from hybridcoref.language.lowering import Lowering, Scope
from hybridcoref.language.names import Definition, Names
from hybridcoref.language.program import Rule
from hybridcoref.language.sources import subtrees
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import shown
from hybridcoref.workbench.excerpts import shortened
from hybridcoref.workbench.layout import Lines, line

MOST_ITEMS = 6  # of a collection
_CLAUSES = {"when": "when", "unless": "unless", "value": "=", "best": "best", "extent": "extent"}
_JOINTS = {"conjunction": "and", "disjunction": "or"}
_STYLES = {"true": "green", "false": "red", "unknown": "yellow"}


@dataclass(frozen=True)
class Value:
    expression: str
    value: str
    depth: int


@dataclass(frozen=True)
class Citation:
    rule: str
    place: str
    description: str
    values: list[Value]

    def lines(self, indent: int = 0) -> Lines:
        yield line((self.rule, "bold magenta"), ("  " + self.place, "dim"), indent=indent)
        if self.description:
            yield line((self.description, "italic"), indent=indent + 2)
        yield from value_lines(self.values, indent + 2)


def value_lines(values: list[Value], indent: int) -> Lines:
    for value in values:
        result = value.value, _STYLES.get(value.value, "cyan")
        yield line(value.expression, ("  →  ", "dim"), result, indent=indent + 2 * value.depth)


def place_of_rule(rule: Rule) -> str:
    """A shipped file is named as `include` names it."""
    path = rule.place.source.path
    shown = path.relative_to(SHIPPED_RULES) if path.is_relative_to(SHIPPED_RULES) else path
    return f"{shown}:{rule.place.line}"


@dataclass
class _Part:
    text: str
    form: str  # its name in the grammar
    expression: Expression
    parts: list[_Part] = field(default_factory=list)


class _Recorder(Lowering):
    """Lowers a rule again, and notes which text each expression came from."""

    def __init__(self, names: Names, depth: int) -> None:
        super().__init__(names)
        self.depth, self.parts = depth, list[_Part]()

    def lower(self, tree: Syntax, scope: Scope, wanted: types.Type | None = None) -> Expression:
        if len(self._active) > self.depth:
            return super().lower(tree, scope, wanted)
        outer, self.parts = self.parts, []
        expression = super().lower(tree, scope, wanted)
        outer.append(_Part(scope.source.excerpt(tree), str(tree.data), expression, self.parts))
        self.parts = outer
        return expression

    def instance(self, definition: Definition, args: list[Any]) -> Expression:
        """A define that is to be opened is written out for its own arguments."""
        if len(self._active) >= self.depth:
            return super().instance(definition, args)
        self._expansions.pop((definition, *args), None)
        return self.expand(definition, args)


class Tracer:
    """`depth` is how many levels of defines are opened."""

    def __init__(self, names: Names, depth: int = 0) -> None:
        self._recorder = _Recorder(names, depth)
        self._clauses: dict[Rule, list[tuple[str, _Part]]] = {}

    def values(self, rule: Rule, frame: Frame) -> list[Value]:
        if rule not in self._clauses:
            self._clauses[rule] = list(self._record(rule))
        return [v for word, part in self._clauses[rule] for v in _values(part, frame, 0, word)]

    def _record(self, rule: Rule) -> Iterator[tuple[str, _Part]]:
        for clause in subtrees(rule.statement.tree):
            for tree in subtrees(clause) if clause.data in _CLAUSES else ():
                self._recorder.lower(tree, rule.scope)
                yield _CLAUSES[clause.data], self._recorder.parts.pop()


def _values(part: _Part, frame: Frame, depth: int, word: str = "") -> Iterator[Value]:
    """A constant has no line of its own, so the entries of a list are never shown."""
    if part.form in _JOINTS:
        for number, inner in enumerate(part.parts):
            yield from _lines_of(inner, frame, depth, _JOINTS[part.form] if number else word)
    else:
        yield from _lines_of(part, frame, depth, word)


def _lines_of(part: _Part, frame: Frame, depth: int, word: str) -> Iterator[Value]:
    expression = part.expression
    readable = all(variable in frame for variable in expression.free)
    if readable and expression.free and expression.op != "variable":
        value = described(frame.decoded(expression)[0], expression.type, frame.engine.tables)
        text = shortened(part.text, 110)
        text = f"({text})" if part.form in _JOINTS else text
        yield Value(f"{word} {text}".lstrip(), value, depth)
        depth += 1
    for inner in _steps(part):
        yield from _values(inner, frame, depth)


def _steps(part: _Part) -> list[_Part]:
    """What is worth a line below a part. The way to `a.head.lower` or to `not a.f` is not."""
    if part.form in _JOINTS:
        return [part]
    if part.form in ("attribute", "negated") and part.parts[0].form == "attribute":
        return [*_steps(part.parts[0]), *part.parts[1:]]
    return [step for p in part.parts for step in (p.parts if p.form == "comprehension" else [p])]


def described(value: Any, type_: types.Type, tables: Tables) -> str:
    if value is None or type_ == types.TRUTH:
        return shown(value)
    if type_ == types.CATEGORY:
        return f"({shortened(value.replace('|', ', '), 100)})"
    if types.is_collection(type_):
        items = [described(item, types.item_of(type_), tables) for item in value[:MOST_ITEMS]]
        more = [f"and {len(value) - MOST_ITEMS} more"] if len(value) > MOST_ITEMS else []
        return ", ".join(items + more) or "none"
    if type_ == types.NUMBER:
        return shown(round(value, 3))
    if type_ == types.MENTION:
        return f"[{shortened(tables.mention(value).text)}]"
    if type_ == types.NODE:
        tree = tables.tree
        words = tables.parse.forms[tree.first_words[value] : tree.last_words[value] + 1]
        return f"({tree.labels[value]} {shortened(' '.join(words))})"
    return f"<{tables.parse.forms[value]}>" if type_ == types.WORD else quoted(value)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
