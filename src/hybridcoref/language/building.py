"""Builds expressions from their parts, or says why the parts do not fit together."""

from collections.abc import Sequence

from hybridcoref.language import types
from hybridcoref.language.expression import (
    FAULT,
    MENTION,
    Expression,
    call,
    connect,
    constant,
    make,
)
from hybridcoref.language.primitives import PRIMITIVES, resolve
from hybridcoref.language.types import Type, with_article

UNTRAINED = make("weigh", types.NUMBER, [constant(None, types.STRING)], ())
_MIRRORED = {">": "<", ">=": "<="}


class Misfit(Exception):
    """The parts have the wrong types."""


def expect(expression: Expression, wanted: Type) -> Expression:
    if expression.type == types.UNKNOWN:
        return constant(None, wanted)
    if expression.type not in (wanted, types.FAULTY):
        raise Misfit(
            f"expected {with_article(wanted)}, but this is {with_article(expression.type)}"
        )
    return expression


def faulty(parts: Sequence[Expression]) -> bool:
    return any(part.type == types.FAULTY for part in parts)


def alike(parts: Sequence[Expression], what: str) -> list[Expression]:
    kinds = list(dict.fromkeys(part.type for part in parts if part.type != types.UNKNOWN))
    if len(kinds) > 1:
        raise Misfit(f"{what} must be of one type, not {' and '.join(map(with_article, kinds))}")
    return [expect(part, kinds[0] if kinds else types.TRUTH) for part in parts]


def single(expression: Expression, what: str) -> Expression:
    if types.is_collection(expression.type) or expression.type == types.WORD_LIST:
        raise Misfit(f"{what} must be a single value, not {with_article(expression.type)}")
    return expect(expression, types.TRUTH) if expression.type == types.UNKNOWN else expression


def primitive_call(name: str, args: Sequence[Expression]) -> Expression:
    overloads = PRIMITIVES[name]
    if faulty(args) and any(len(overload.parameters) == len(args) for overload in overloads):
        return FAULT
    args = [expect(arg, types.TRUTH) if arg.type == types.UNKNOWN else arg for arg in args]
    given = [arg.type for arg in args]
    if types.WORD_LIST in given:
        raise Misfit("a list from a file or from training can only be tested with in")
    if resolve(name, given):
        return call(name, *args)
    wanted = " or ".join(f"({', '.join(overload.parameters.values())})" for overload in overloads)
    hint = ""
    if given == [types.MENTION] and resolve(name, [types.WORD]):
        hint = f"; did you mean .head.{name}?"
    raise Misfit(f"{name} takes {wanted}, not ({', '.join(given)}){hint}")


def operation(symbol: str, left: Expression, right: Expression) -> Expression:
    if faulty([left, right]):
        return FAULT
    if symbol == "!=":
        return call("not", operation("==", left, right))
    if symbol == "==":
        return _equality(left, right)
    sides = alike([left, right], f"the two sides of {symbol}")
    if symbol in _MIRRORED:
        return primitive_call(_MIRRORED[symbol], sides[::-1])
    return primitive_call(symbol, sides)


def _equality(left: Expression, right: Expression) -> Expression:
    if types.UNKNOWN in (left.type, right.type):
        raise Misfit("a comparison with unknown is always unknown; ask with known(...)")
    if left.op == right.op == "tuple" and len(left.args) == len(right.args):
        return connect("and", map(_equality, left.args, right.args))
    left, right = alike([single(side, "each side") for side in (left, right)], "the two sides")
    for one, other in ((left, right), (right, left)):
        if other.op == "constant" and isinstance(other.value, str):
            return make("among", types.TRUTH, [one], frozenset([other.value]))
    return call("==", left, right)


def membership(item: Expression, container: Expression) -> Expression:
    if faulty([item, container]):
        return FAULT
    if container.op == "constant" and isinstance(container.value, tuple):
        hint = "; did you mean its .text or .lower?" if item.type in types.ENTITIES else ""
        if item.type != types.STRING:
            raise Misfit(f"this list holds strings, not {with_article(item.type)}{hint}")
        return make("among", types.TRUTH, [item], frozenset(container.value))
    if container.op == "collection":
        return connect("or", (_equality(item, option) for option in container.args))
    return primitive_call("in", [item, container])


def choice(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    if faulty([condition, then, otherwise]):
        return FAULT
    then, otherwise = alike([then, otherwise], "then and else")
    if then.type == types.WORD_LIST:
        raise Misfit("a list from a file or from training can only be tested with in")
    return make("if", then.type, [condition, then, otherwise])


def collection(items: Sequence[Expression]) -> Expression:
    if faulty(items):
        return FAULT
    items = alike([single(item, "an item") for item in items], "the items")
    type_ = types.collection_of(items[0].type)
    if all(item.op == "constant" and isinstance(item.value, str) for item in items):
        return constant(tuple(item.value for item in items), type_)
    return make("collection", type_, items)


def detected(trained: object, mention: object) -> Expression:
    """A detector's probability for a mention, which is unknown before training."""
    if not isinstance(mention, Expression):
        raise Misfit("a detector takes a mention")
    if faulty([expect(mention, types.MENTION)]):
        return FAULT
    body = trained if isinstance(trained, Expression) else UNTRAINED
    return make("apply", types.NUMBER, [MENTION, body, expect(mention, types.MENTION)])


def category(parts: Sequence[Expression]) -> Expression:
    parts = [single(part, "a part of a tuple") for part in parts]
    return FAULT if faulty(parts) else make("tuple", types.CATEGORY, parts)
