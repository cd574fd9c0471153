"""Operators and numbers"""

from collections.abc import Callable

import numpy as np

from hybridcoref.language.primitives.registry import (
    ItemBag,
    Items,
    Mentions,
    Numbers,
    Truths,
    Words,
    primitive,
)
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import TRUE, Column, is_unknown, truth

Operation = Callable[[Column, Column], Column]


def _compared(comparison: Operation, left: Column, right: Column) -> Column:
    return truth(comparison(left, right), is_unknown(left) | is_unknown(right))


def _finite(operation: Callable[..., Column], *operands: Column) -> Column:
    with np.errstate(all="ignore"):
        result = operation(*operands)
    result[np.isinf(result)] = np.nan
    return result


def _register_order(symbol: str, comparison: Operation) -> None:
    @primitive(symbol)
    def numbers(tables: Tables, left: Numbers, right: Numbers) -> Truths:
        return _compared(comparison, left, right)

    @primitive(symbol)
    def words(tables: Tables, left: Words, right: Words) -> Truths:
        return _compared(comparison, left, right)

    @primitive(symbol)
    def mentions(tables: Tables, left: Mentions, right: Mentions) -> Truths:
        return _compared(comparison, left, right)


def _register_arithmetic(symbol: str, operation: Operation) -> None:
    @primitive(symbol)
    def numbers(tables: Tables, left: Numbers, right: Numbers) -> Numbers:
        return _finite(operation, left, right)


_register_order("<", np.less)
_register_order("<=", np.less_equal)
_register_arithmetic("+", np.add)
_register_arithmetic("-", np.subtract)
_register_arithmetic("*", np.multiply)
_register_arithmetic("/", np.divide)


@primitive("==")
def equal(tables: Tables, left: Items, right: Items) -> Truths:
    return _compared(np.equal, left, right)


@primitive("not")
def negation(tables: Tables, value: Truths) -> Truths:
    return TRUE - value


@primitive()
def known(tables: Tables, value: Items) -> Truths:
    """Whether the value is known. This is never unknown itself."""
    return truth(~is_unknown(value))


@primitive("known")
def known_collection(tables: Tables, collection: ItemBag) -> Truths:
    """Whether the collection is known. The children of an unknown word are not."""
    return truth(~collection.unknown)


@primitive()
def holds(tables: Tables, condition: Truths) -> Truths:
    """True when the condition is true, and false when it is false or unknown."""
    return truth(condition == TRUE)


@primitive()
def otherwise(tables: Tables, value: Items, fallback: Items) -> Items:
    """The value, or the fallback where it is unknown."""
    return np.where(is_unknown(value), fallback, value)


@primitive("abs")
def absolute(tables: Tables, number: Numbers) -> Numbers:
    """The number without its sign."""
    return np.abs(number)


@primitive()
def floor(tables: Tables, number: Numbers) -> Numbers:
    """The number rounded down."""
    return _finite(np.floor, number)


@primitive()
def log(tables: Tables, number: Numbers) -> Numbers:
    """The natural logarithm."""
    return _finite(np.log, number)


@primitive()
def logistic(tables: Tables, log_odds: Numbers) -> Numbers:
    """The probability that has these log-odds."""
    return _finite(lambda x: (1 + np.tanh(x / 2)) / 2, log_odds)


@primitive("min")
def lesser(tables: Tables, one: Numbers, other: Numbers) -> Numbers:
    """The lesser of two numbers."""
    return np.minimum(one, other)


@primitive("max")
def greater(tables: Tables, one: Numbers, other: Numbers) -> Numbers:
    """The greater of two numbers."""
    return np.maximum(one, other)
