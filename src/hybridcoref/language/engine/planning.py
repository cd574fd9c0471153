"""Decides how to find the items that meet a condition without trying them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import chain, islice

from hybridcoref.language import types
from hybridcoref.language.expression import (
    ALWAYS,
    ANAPHOR,
    ANTECEDENT,
    Expression,
    call,
    connect,
    constant,
    operands,
)

Sides = tuple[Expression, Expression]  # one that reads only the item, and one that does not read it
_ZERO = constant(0.0, types.NUMBER)
_TERMS = 16  # of a sum that may become a floor
_CHOICES = 8  # conditions with `or` that are tried as a way to split the search


@dataclass(frozen=True)
class Plan:
    """A condition on the variable `item`, taken apart."""

    item: Expression
    outer: Expression  # does not read the item
    inner: Expression  # reads the item alone
    keys: tuple[Sides, ...]  # the first side equals the second, or is a collection that holds it
    floors: tuple[Sides, ...]  # the first side is at least the second
    residual: Expression  # must be tried on each item that is left

    @property
    def indexed(self) -> bool:
        return bool(self.keys or self.floors)

    @property
    def looks_back_little(self) -> bool:
        """Whether it leaves out early items. A floor on minus a position leaves out late ones."""
        return bool(self.keys) or any(inner.name == "+" for inner, _ in self.floors)


@lru_cache(maxsize=4096)
def plan(condition: Expression, item: Expression) -> Plan:
    outer, inner, keys, floors, residual = [], [], list[Sides](), list[Sides](), []
    for part in operands("and", condition):
        if item not in part.free:
            outer.append(part)
        elif len(part.free) == 1:
            inner.append(part)
        elif (key := _key(part, item)) and not any(types.is_collection(k.type) for k, _ in keys):
            keys.append(key)
        else:
            residual.append(part)
            floors += _floors(part, item)
    outside, inside, rest = (connect("and", parts) for parts in (outer, inner, residual))
    return Plan(item, outside, inside, tuple(keys), tuple(floors), rest)


@lru_cache(maxsize=4096)
def pair_plans(condition: Expression) -> tuple[Plan, ...]:
    """Plans over antecedents, whose results together are the matching pairs."""
    whole = _pair_plan(condition)
    if whole.indexed or whole.residual is ALWAYS:
        return (whole,)
    parts = operands("and", condition)
    choices = (part for part in operands("and", whole.residual) if part.op == "or")
    for choice in islice(choices, _CHOICES):
        rest = [part for part in parts if part is not choice]
        plans = [_pair_plan(connect("and", [*rest, option])) for option in operands("or", choice)]
        if all(branch.indexed or branch.residual is ALWAYS for branch in plans):
            return tuple(plans)
    return (whole,)


def _pair_plan(condition: Expression) -> Plan:
    if _within_sentence(condition, ()):
        same = call("==", call("sentence", ANAPHOR), call("sentence", ANTECEDENT))
        condition = connect("and", [same, condition])
    return plan(condition, ANTECEDENT)


def _key(part: Expression, item: Expression) -> Sides | None:
    if part.name not in ("==", "in"):
        return None
    left, right = part.args
    if part.name == "in" and not types.is_collection(right.type):
        return None
    for inner, outer in [(right, left), (left, right)][: 1 if part.name == "in" else 2]:
        if inner.free == {item} and item not in outer.free:
            return inner, outer
    return None


def _floors(part: Expression, item: Expression) -> Iterator[Sides]:
    if part.name not in ("<", "<=", "=="):
        return
    low, high = part.args
    if low.type in (types.WORD, types.MENTION):
        low, high = call("index", low), call("index", high)
    if low.type != types.NUMBER:
        return
    bounds = [(low, high), (high, low)] if part.name == "==" else [(low, high)]
    if low.name == "abs":
        bounds = [(low.args[0], high), (call("-", _ZERO, low.args[0]), high)]
    for lesser, greater in bounds:
        # The terms add up to 0 or more.
        terms = list(islice(chain(_terms(greater, "+", item), _terms(lesser, "-", item)), _TERMS))
        inner = [(sign, term) for sign, term in terms if item in term.free]
        if len(terms) < _TERMS and all(len(term.free) == 1 for _, term in inner):
            outer = [(_flipped(sign), term) for sign, term in terms if item not in term.free]
            yield _total(inner), _total(outer)


def _flipped(sign: str) -> str:
    return "+" if sign == "-" else "-"


def _terms(number: Expression, sign: str, item: Expression) -> Iterator[tuple[str, Expression]]:
    if number.name not in ("+", "-") or item not in number.free or len(number.free) == 1:
        yield sign, number
    else:
        yield from _terms(number.args[0], sign, item)
        yield from _terms(number.args[1], sign if number.name == "+" else _flipped(sign), item)


def _total(terms: list[tuple[str, Expression]]) -> Expression:
    return reduce(lambda total, term: call(term[0], total, term[1]), terms, _ZERO)


Homes = tuple[tuple[Expression, Expression | None], ...]  # bound variables, with their homes


@lru_cache(maxsize=16384)
def _within_sentence(condition: Expression, homes: Homes) -> bool:
    """Whether it can be true only for an anaphor and an antecedent in one sentence."""
    args = condition.args
    if condition.op in ("and", "or"):
        combine = any if condition.op == "and" else all
        return combine(_within_sentence(arg, homes) for arg in args)
    if condition.name in ("any", "exists") and args[0].op == "for":
        each, source, test, item = args[0].args[:4]
        inside = (*homes, (each, _home(source, homes)))
        tests = [test, item] if condition.name == "any" else [test]
        return any(_within_sentence(part, inside) for part in tests)
    if condition.name in ("==", "in", "dominates"):
        return {_home(arg, homes) for arg in args} == {ANAPHOR, ANTECEDENT}
    return False


@lru_cache(maxsize=16384)
def _home(value: Expression, homes: Homes) -> Expression | None:
    """The variable in whose sentence the word, node or collection is sure to lie."""
    args = value.args
    if value.op == "variable":
        return dict(homes).get(value, value)
    if value.name in ("if", "otherwise"):
        found = {_home(arg, homes) for arg in args[-2:] if arg is not constant(None, arg.type)}
        return found.pop() if len(found) == 1 else None
    if value.op == "call":
        return _home(args[0], homes) if value.value.reach == "sentence" else None
    if value.op == "apply":
        return _home(args[1], ((args[0], _home(args[2], homes)),))
    if value.op == "for":
        return _home(args[3], (*homes, (args[0], _home(args[1], homes))))
    return None
