"""Turns the syntax of an expression into a typed one, with its defines written out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from hybridcoref import limits
from hybridcoref.language import building, types
from hybridcoref.language.building import Misfit
from hybridcoref.language.diagnostics import Diagnostic, Source, Syntax, suggestion
from hybridcoref.language.expression import (
    ALWAYS,
    ANAPHOR,
    ANTECEDENT,
    FAULT,
    MENTION,
    NEVER,
    Expression,
    call,
    connect,
    constant,
    make,
    variable,
)
from hybridcoref.language.names import Definition, Names, WordList
from hybridcoref.language.outcomes import never_gives
from hybridcoref.language.primitives import PRIMITIVES
from hybridcoref.language.sources import subtrees, token
from hybridcoref.language.syntax import unquoted

Function = Definition | str  # a primitive is known by its name
Meaning = Expression | Function
ROLES: dict[str, Meaning] = {"anaphor": ANAPHOR, "antecedent": ANTECEDENT, "mention": MENTION}
_EXTREMES = ("least", "greatest")


class TooBig(Exception):
    """A limit was passed, so the statement is given up."""


@dataclass(frozen=True)
class Scope:
    source: Source
    bound: Mapping[str, Meaning] = field(default_factory=dict)

    def fresh(self, type_: types.Type) -> Expression:
        """A variable that nothing in scope reads. Its name depends on nesting alone."""
        values = (value for value in self.bound.values() if isinstance(value, Expression))
        levels = [int(v.value) for value in values for v in value.free if v.value.isdigit()]
        if (level := max(levels, default=0) + 1) > limits.LOOPS:
            raise TooBig(f"this has for inside for more than {limits.LOOPS} deep")
        return variable(str(level), type_)


def _listed(words: WordList) -> Expression:
    strings = types.collection_of(types.STRING)
    return constant(tuple(words.entries), types.WORD_LIST if words.sealed else strings)


class Lowering:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.mistakes: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.used: set[Definition] = set()
        self._expansions: dict[Any, tuple[Expression, list[Diagnostic]]] = {}
        self._active: list[Definition] = []
        self._listed = cache(_listed)
        self._depth = self._made = 0

    @property
    def exhausted(self) -> bool:
        return self._made > limits.EXPRESSIONS

    def lower(self, tree: Syntax, scope: Scope, wanted: types.Type | None = None) -> Expression:
        self._depth, self._made = self._depth + 1, self._made + 1
        try:
            if self.exhausted:
                raise TooBig(f"the rules expand to more than {limits.EXPRESSIONS:,} expressions")
            within = self._depth <= limits.NESTING
            result = getattr(self, f"_{tree.data}")(scope, *tree.children) if within else FAULT
            if not within or result.depth > limits.NESTING:
                raise TooBig(f"this is nested more than {limits.NESTING} deep")
            return building.expect(result, wanted) if wanted else result
        except Misfit as misfit:
            named = tree.data in ("attribute", "operation")
            place = scope.source.place(token(tree) if named else tree)
            self.mistakes.append(Diagnostic(place, str(misfit)))
            return FAULT
        finally:
            self._depth -= 1

    def meaning(self, tree: Syntax, scope: Scope) -> Meaning:
        """An argument or a member of a family, which may also be the name of a function."""
        if tree.data == "name":
            found = self._find(token(tree), scope)
            if isinstance(found, Definition) and found.parameters:
                return found
            if isinstance(found, str) and PRIMITIVES[found][0].parameters:
                return found
        return self.lower(tree, scope)

    def functions(self, name: str, scope: Scope) -> list[tuple[str, Meaning]]:
        """The defines and primitives that the entries of a list name, as members of a family."""
        words = self._find(name, scope)
        if not isinstance(words, WordList) or words.sealed:
            raise Misfit(f"{name} is not a list of names that the rules spell out")
        found = [(entry, self._find(entry, scope)) for entry in words.entries]
        for entry, function in found:
            if not isinstance(function, Function):
                raise self._unheard_of(entry, scope, "function")
        return [(entry, function) for entry, function in found if isinstance(function, Function)]

    def expand(self, definition: Definition, args: Sequence[Meaning]) -> Expression:
        if definition in self._active:
            path = [*self._active[self._active.index(definition) :], definition]
            cycle = " -> ".join(step.statement.name for step in path)
            raise Misfit(f"a define cannot be recursive: {cycle}")
        key = (definition, *args)
        if key not in self._expansions:
            outer, self.mistakes = self.mistakes, []
            self._active.append(definition)
            try:
                self._expansions[key] = self.body(definition, args), self.mistakes
            finally:
                self._active.pop()
                self.mistakes = outer
        result, mistakes = self._expansions[key]
        self.mistakes += dict.fromkeys(mistakes)
        return result

    def body(self, definition: Definition, args: Sequence[Meaning]) -> Expression:
        statement, old = definition.statement, definition.overridden
        self.used.add(definition)
        if statement.kind == "detector":
            return building.detected(self.names.learned.get(statement.name), args[0])
        bound = ROLES | dict(zip(definition.parameters, args, strict=True))
        wanted = None
        if old:  # it may build on what it overrides, and must give the same type
            bound[statement.name] = old
            known = len(self.mistakes)
            wanted = self.expand(old, args).type
            wanted = None if wanted == types.FAULTY else wanted
            del self.mistakes[known:]
        return self.lower(subtrees(statement.tree)[1], Scope(statement.source, bound), wanted)

    def _find(self, name: str, scope: Scope) -> Meaning | WordList | None:
        found = scope.bound.get(name) or self.names.seen_from(scope.source.layer).get(name)
        if not found and name in self.names.reader.unparsed:
            return FAULT
        return found or (str(name) if name in PRIMITIVES else None)

    def _unheard_of(self, name: str, scope: Scope, noun: str) -> Misfit:
        if name in ROLES:
            roles = " and ".join(role for role in (*ROLES, "word") if role in scope.bound)
            return Misfit(f"there is no {name} here; this statement speaks of {roles}")
        options = [*scope.bound, *self.names.seen_from(scope.source.layer), *PRIMITIVES]
        hint = suggestion(name, [*options, "true", "false"])
        quoting = f' (a string goes in quotes: "{name}")' * (noun == "name")
        return Misfit(f"unknown {noun} {name}{quoting}{hint}")

    def _apply(self, name: str, trees: Sequence[Syntax], scope: Scope, noun: str) -> Expression:
        function = self._find(name, scope)
        if function is FAULT:  # a parameter of a define that nothing uses may be a function
            return FAULT
        if isinstance(function, Expression):  # a variable hides no function
            function = self._find(name, Scope(scope.source))
        if function is None and name == "feature":
            return building.feature(self.names.features, [self.lower(t, scope) for t in trees])
        take = self.meaning if isinstance(function, Definition) else self.lower
        args: list[Any] = [take(tree, scope) for tree in trees]
        if isinstance(function, str):
            return building.primitive_call(function, args)
        if isinstance(function, WordList):
            raise Misfit(f"{name} is a list; test it with in")
        if not isinstance(function, Definition):
            raise self._unheard_of(name, scope, noun)
        if len(args) != len(function.parameters):
            signature = f"{name}({', '.join(function.parameters)})"
            raise Misfit(
                f"{signature} takes {len(function.parameters)}, not {len(args)}, arguments"
            )
        known = len(self.mistakes)
        result = self.instance(function, args)
        inner = self.mistakes[known:]
        if inner and all(m.place.source.layer < scope.source.layer for m in inner):
            del self.mistakes[known:]
            given = ", ".join(getattr(arg, "type", "function") for arg in args)
            raise Misfit(f"{name} cannot take ({given}): at {inner[0].place}, {inner[0].message}")
        return result

    def instance(self, definition: Definition, args: list[Any]) -> Expression:
        """A define of one word, node or mention becomes one column that all its uses share."""
        if len(args) == 1 and isinstance(args[0], Expression) and args[0].type in types.ENTITIES:
            subject = variable("0", args[0].type)
            body = self.expand(definition, [subject])
            if body is FAULT or not body.free:
                return body
            if body.free == {subject}:
                return make("apply", body.type, [subject, body, args[0]])
        return self.expand(definition, args)

    def _check_outcomes(
        self, scope: Scope, tree: Syntax, value: Expression, others: Sequence[Syntax]
    ) -> None:
        """A parameter is left alone: other calls may give it other values."""
        for other in others if tree.data != "name" and value.type == types.STRING else ():
            if other.data == "string" and (why := never_gives(value, unquoted(token(other)))):
                self.warnings.append(Diagnostic(scope.source.place(other), why, "warning"))

    # One method for each form in the grammar.

    def _name(self, scope: Scope, name: str) -> Expression:
        found = self._find(name, scope)
        if isinstance(found, Expression):
            return found
        if isinstance(found, WordList):
            return self._listed(found)
        return self._apply(name, [], scope, "name")

    def _call(self, scope: Scope, name: str, *args: Syntax) -> Expression:
        if name not in _EXTREMES:
            return self._apply(name, args, scope, "function")
        ranked = self.lower(args[0], scope) if len(args) == 1 else ALWAYS
        if ranked is FAULT:
            return FAULT
        if ranked.op != "for" or len(ranked.args) < 5:
            raise Misfit(f"{name} needs an order, as in {name}(w for w in words by w.text.length)")
        *parts, key = ranked.args
        key = call("-", constant(0.0, types.NUMBER), key) if name == "greatest" else key
        return call("first", make("for", ranked.type, [*parts, key]))

    def _attribute(self, scope: Scope, owner: Syntax, name: str, *args: Syntax) -> Expression:
        return self._apply(name, [owner, *args], scope, "attribute")

    def _comprehension(
        self, scope: Scope, item: Syntax, name: str, source: Syntax, test: Any, order: Any
    ) -> Expression:
        items = self.lower(source, scope)
        each = scope.fresh(types.item_of(items.type)) if types.is_collection(items.type) else FAULT
        inner = replace(scope, bound={**scope.bound, name: each})
        condition = self.lower(test, inner, types.TRUTH) if test else ALWAYS
        element = building.single(self.lower(item, inner), "an item")
        key = [self.lower(order, inner, types.NUMBER)] if order else []
        if each is FAULT and items is not FAULT:
            raise Misfit(f"for needs a collection, not {types.with_article(items.type)}")
        parts = [each, items, condition, element, *key]
        type_ = types.collection_of(element.type)
        return FAULT if building.faulty(parts) else make("for", type_, parts)

    def _choice(self, scope: Scope, test: Syntax, then: Syntax, other: Syntax) -> Expression:
        trees = [(test, then)]
        while other.data == "choice":
            test, then, other = subtrees(other)
            trees.append((test, then))
        branches = [(self.lower(c, scope, types.TRUTH), self.lower(t, scope)) for c, t in trees]
        return building.ladder(branches, self.lower(other, scope))

    def _connected(self, op: str, scope: Scope, trees: Sequence[Syntax]) -> Expression:
        parts = [self.lower(tree, scope, types.TRUTH) for tree in trees]
        return FAULT if building.faulty(parts) else connect(op, parts)

    def _disjunction(self, scope: Scope, *parts: Syntax) -> Expression:
        return self._connected("or", scope, parts)

    def _conjunction(self, scope: Scope, *parts: Syntax) -> Expression:
        return self._connected("and", scope, parts)

    def _negated(self, scope: Scope, part: Syntax) -> Expression:
        return building.primitive_call("not", [self.lower(part, scope, types.TRUTH)])

    def _operation(self, scope: Scope, left: Syntax, symbol: str, right: Syntax) -> Expression:
        one, other = self.lower(left, scope), self.lower(right, scope)
        if symbol in ("==", "!="):
            self._check_outcomes(scope, left, one, [right])
        return building.operation(str(symbol), one, other)

    def _membership(self, scope: Scope, item: Syntax, container: Syntax) -> Expression:
        value = self.lower(item, scope)
        if container.data == "collection":
            self._check_outcomes(scope, item, value, subtrees(container))
        return building.membership(value, self.lower(container, scope))

    def _absence(self, scope: Scope, item: Syntax, container: Syntax) -> Expression:
        return building.primitive_call("not", [self._membership(scope, item, container)])

    def _negative(self, scope: Scope, part: Syntax) -> Expression:
        number = self.lower(part, scope, types.NUMBER)
        return building.operation("-", constant(0.0, types.NUMBER), number)

    def _category(self, scope: Scope, *parts: Syntax) -> Expression:
        return building.category([self.lower(part, scope) for part in parts])

    def _collection(self, scope: Scope, *items: Syntax) -> Expression:
        return building.collection([self.lower(item, scope) for item in items])

    def _number(self, scope: Scope, digits: str) -> Expression:
        return constant(building.number(digits), types.NUMBER)

    def _string(self, scope: Scope, quoted: str) -> Expression:
        return constant(unquoted(quoted), types.STRING)

    def _true(self, scope: Scope) -> Expression:
        return ALWAYS

    def _false(self, scope: Scope) -> Expression:
        return NEVER

    def _unknown(self, scope: Scope) -> Expression:
        return constant(None, types.UNKNOWN)
