"""Builds expressions from their parts, or says why the parts do not fit together."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import isinf

from hybridcoref.language import types
from hybridcoref.language.diagnostics import suggestion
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
_LADDER = 24  # branches of `else if`, past which they are split in halves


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


def number(digits: str) -> float:
    if isinf(value := float(digits)):
        raise Misfit("this number is too large")
    return value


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


@lru_cache(maxsize=4096)  # nested tuples may share their parts
def _equality(left: Expression, right: Expression) -> Expression:
    if types.UNKNOWN in (left.type, right.type):
        raise Misfit("a comparison with unknown is always unknown; ask with known(...)")
    if left.op == right.op == "tuple":
        if len(left.args) != len(right.args):
            raise Misfit(f"a tuple of {len(left.args)} parts never equals one of {len(right.args)}")
        return connect("and", map(_equality, left.args, right.args, strict=True))
    if types.STRING in (left.type, right.type) and {left.type, right.type} & {*types.ENTITIES}:
        kind = with_article(left.type if right.type == types.STRING else right.type)
        raise Misfit(f"{kind} is never equal to a string; did you mean its .text or .lower?")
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
        if item.type not in (types.STRING, types.CATEGORY):  # a tuple is listed as in "a|b"
            raise Misfit(f"this list holds strings, not {with_article(item.type)}{hint}")
        return make("among", types.TRUTH, [item], _entries(container))
    if container.op == "tuple":
        raise Misfit('the options after in go in square brackets, as in ["a", "b"]')
    if container.op == "collection":
        return connect("or", (_equality(item, option) for option in container.args))
    return primitive_call("in", [item, container])


@lru_cache(maxsize=64)
def _entries(words: Expression) -> frozenset[str]:
    return frozenset(words.value)


def ladder(branches: Sequence[tuple[Expression, Expression]], otherwise: Expression) -> Expression:
    """`if ... else if ...`. A long one becomes a balanced tree, so that it is not deep."""
    if faulty([otherwise, *(part for branch in branches for part in branch)]):
        return FAULT
    otherwise = alike([*(then for _, then in branches), otherwise], "then and else")[-1]
    if len(branches) <= _LADDER:
        for condition, then in reversed(branches):
            otherwise = choice(condition, then, otherwise)
        return otherwise
    early, late = branches[: len(branches) // 2], branches[len(branches) // 2 :]
    all_false = call("holds", call("not", connect("or", (condition for condition, _ in early))))
    return choice(all_false, ladder(late, otherwise), ladder(early, constant(None, otherwise.type)))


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
    return _applied(trained if isinstance(trained, Expression) else UNTRAINED, mention)


def _applied(body: Expression, mention: Expression) -> Expression:
    """An expression of `mention`, for some other mention."""
    mention = expect(mention, types.MENTION)
    return FAULT if faulty([mention]) else make("apply", body.type, [MENTION, body, mention])


def feature(features: Mapping[str, Expression], args: Sequence[Expression]) -> Expression:
    """`feature("NAME")` for a feature of a pair, and `m.feature("NAME")` for one of a mention."""
    if not args or args[-1].op != "constant" or args[-1].type != types.STRING:
        raise Misfit('feature takes a name in quotes, as in feature("same_head")')
    name = args[-1].value
    if name not in features:
        raise Misfit(f"no feature {name} stands before this{suggestion(name, features)}")
    value = features[name]
    if len(args) != 1 + (MENTION in value.free):
        owner = "anaphor." * (MENTION in value.free)
        raise Misfit(f'this feature is read as in {owner}feature("{name}")')
    return _applied(value, args[0]) if args[1:] else value


def category(parts: Sequence[Expression]) -> Expression:
    parts = [single(part, "a part of a tuple") for part in parts]
    return FAULT if faulty(parts) else make("tuple", types.CATEGORY, parts)
