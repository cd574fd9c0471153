"""Collections"""

import numpy as np

from hybridcoref.language.primitives.registry import (
    ItemBag,
    Items,
    NumberBag,
    Numbers,
    TruthBag,
    Truths,
    primitive,
)
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import FALSE, MAYBE, TRUE, Bag, Column, is_unknown, padded, truth


def _doubtful(bag: Bag) -> Column:
    doubtful: Column = bag.unknown | (bag.totals(is_unknown(bag.items)) > 0)
    return doubtful


@primitive("any")
def any_true(tables: Tables, conditions: TruthBag) -> Truths:
    """True if one is true, false if all are false, and otherwise unknown."""
    found = truth(conditions.totals(conditions.items == TRUE) > 0)
    return np.maximum(found, _doubtful(conditions))


@primitive("all")
def all_true(tables: Tables, conditions: TruthBag) -> Truths:
    """False if one is false, true if all are true, and otherwise unknown."""
    unbroken = truth(conditions.totals(conditions.items == FALSE) == 0)
    return np.minimum(unbroken, TRUE - _doubtful(conditions).view(np.int8))


@primitive("count")
def count_true(tables: Tables, conditions: TruthBag) -> Numbers:
    """How many are true. Unknown if one of them is."""
    return np.where(_doubtful(conditions), np.nan, conditions.totals(conditions.items == TRUE))


@primitive()
def count(tables: Tables, collection: ItemBag) -> Numbers:
    """How many items it has."""
    return np.where(collection.unknown, np.nan, collection.counts)


@primitive()
def exists(tables: Tables, collection: ItemBag) -> Truths:
    """Whether it has an item."""
    return truth(collection.counts > 0, collection.unknown)


def _at(bag: Bag, offsets: Column | int) -> Column:
    return padded(bag.items).take(np.where(bag.counts > 0, bag.starts + offsets, -1))


@primitive(reach="sentence")
def first(tables: Tables, collection: ItemBag) -> Items:
    """Its first item."""
    return _at(collection, 0)


@primitive(reach="sentence")
def last(tables: Tables, collection: ItemBag) -> Items:
    """Its last item."""
    return _at(collection, collection.counts - 1)


def _reduced(operation: np.ufunc, numbers: Bag, empty: float) -> Column:
    # Sorted by start, so that the stretches between the runs add up to the items at most once.
    order = numbers.starts.argsort()
    starts = numbers.starts.take(order)
    bounds = np.stack((starts, starts + numbers.counts.take(order)), axis=1).ravel()
    result = np.empty(len(numbers))
    with np.errstate(all="ignore"):
        result[order] = operation.reduceat(padded(numbers.items), bounds)[::2]
    result[numbers.counts == 0] = empty
    result[numbers.unknown | np.isinf(result)] = np.nan
    return result


@primitive("sum")
def total(tables: Tables, numbers: NumberBag) -> Numbers:
    """Their sum. Unknown if one of them is."""
    return _reduced(np.add, numbers, 0)


@primitive("min")
def minimum(tables: Tables, numbers: NumberBag) -> Numbers:
    """The least of those that are known."""
    return _reduced(np.fmin, numbers, np.nan)


@primitive("max")
def maximum(tables: Tables, numbers: NumberBag) -> Numbers:
    """The greatest of those that are known."""
    return _reduced(np.fmax, numbers, np.nan)


@primitive("in")
def membership(tables: Tables, item: Items, collection: ItemBag) -> Truths:
    # Items are sorted by value and then place, so that one search finds the value in a row's run.
    size = len(collection.items) + 1
    codes = np.concatenate((collection.items, item))
    if codes.dtype != np.intp:
        codes = np.unique(codes, return_inverse=True)[1]
    codes = codes * size
    ordered = np.append(np.sort(codes[: size - 1] + np.arange(size - 1)), np.iinfo(np.intp).max)
    lowest = codes[size - 1 :] + collection.starts
    found = ordered.take(ordered.searchsorted(lowest)) < lowest + collection.counts
    result: Column = np.maximum(truth(found), _doubtful(collection))
    result[is_unknown(item) & (collection.counts > 0)] = MAYBE
    return result
