"""Applies the parts of a plan that need no look at single pairs."""

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.planning import Plan
from hybridcoref.language.expression import ALWAYS
from hybridcoref.language.values import TRUE, Bag, Column, any_true, combined, distinct, is_unknown
lazy from hybridcoref.language.engine.frame import Frame

_SLACK = 1e-6  # a floor adds its terms in another order than the rule does


def narrow(frame: Frame, bag: Bag, plan: Plan) -> Bag:
    """Each row's items that meet all of the plan but its residual, in their order."""
    if not np.count_nonzero(bag.counts):
        return bag.emptied()
    if plan.outer is plan.inner is ALWAYS and not plan.indexed:
        return bag
    if plan.outer is not ALWAYS and not any_true(frame[plan.outer]):
        return bag.emptied()
    items = frame.engine.over(plan.item, bag.items)
    places = order = items.where(plan.inner)
    if not len(places):
        return bag.emptied()
    starts, ends = bag.starts, bag.starts + bag.counts
    if plan.outer is not ALWAYS:
        ends = ends * (frame[plan.outer] == TRUE)
    for inner, outer in plan.floors:
        first, end = _reaching(items[inner], frame[outer] - _SLACK)
        starts, ends = np.maximum(starts, first), np.minimum(ends, end)
    if plan.keys:
        places, codes, wanted = _keyed(frame, items, places, plan)
        # Sorted by key and then place, a row's matches are again one run.
        stride = len(bag.items) + 1
        order = codes * stride + places
        may_repeat = types.is_collection(plan.keys[-1][0].type)
        firsts = distinct(order)[0] if may_repeat else order.argsort()
        places, order = places.take(firsts), order.take(firsts)
        starts, ends = wanted * stride + starts, wanted * stride + ends
    starts = order.searchsorted(starts)
    counts = np.maximum(order.searchsorted(ends) - starts, 0)
    found = Bag(starts, counts, bag.items.take(places), bag.unknown)
    return found if np.count_nonzero(counts) else bag.emptied()


def _reaching(values: Column, floors: Column) -> tuple[Column, Column]:
    """The stretch outside which no value reaches each floor."""
    values = np.fmax(values, -np.inf)
    first = np.maximum.accumulate(values).searchsorted(floors)
    return first, len(values) - np.maximum.accumulate(values[::-1]).searchsorted(floors)


def _keyed(frame: Frame, items: Frame, places: Column, plan: Plan) -> tuple[Column, ...]:
    """The places with known keys, a code for each one's keys, and the code that each row wants."""
    columns = []
    for inner, outer in reversed(plan.keys):  # a collection is last, and it multiplies the places
        keys = items.whole(inner).take(places)
        if isinstance(keys, Bag):
            rows, keys = keys.flat()
            places = places.take(rows)
        columns.append(np.concatenate((keys, frame[outer])))
    codes, bound = combined(columns)
    if bound > 2**30:  # they are yet to be multiplied by a place
        codes = distinct(codes)[1]
    for column in columns:
        codes[is_unknown(column)] = -1
    own, wanted = codes[: len(places)], codes[len(places) :]
    known = own >= 0
    return places[known], own[known], wanted
