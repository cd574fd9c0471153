"""Applies the parts of a plan that need no look at single pairs."""

from typing import TYPE_CHECKING

import numpy as np

from hybridcoref.language.engine.planning import Plan
from hybridcoref.language.expression import ALWAYS
from hybridcoref.language.values import TRUE, Bag, Column, distinct, distinct_rows, is_unknown

if TYPE_CHECKING:
    from hybridcoref.language.engine.frame import Frame

_SLACK = 1e-6  # a floor adds its terms in another order than the rule does


def narrow(frame: "Frame", bag: Bag, plan: Plan) -> Bag:
    """Each row's items that meet all of the plan but its residual, in their order."""
    if plan.outer is plan.inner is ALWAYS and not plan.indexed:
        return bag
    items = frame.engine.over(plan.item, bag.items)
    starts, ends = bag.starts, bag.starts + bag.counts
    if plan.outer is not ALWAYS:
        ends = ends * (frame[plan.outer] == TRUE)
    for inner, outer in plan.floors:
        first, end = _reaching(items[inner], frame[outer] - _SLACK)
        starts, ends = np.maximum(starts, first), np.minimum(ends, end)
    places = order = items.where(plan.inner)
    if plan.keys:
        places, codes, wanted = _keyed(frame, items, places, plan)
        # Sorted by key and then place, a row's matches are again one run.
        stride = len(bag.items) + 1
        order = codes * stride + places
        firsts = distinct(order)[0]
        places, order = places.take(firsts), order.take(firsts)
        starts, ends = wanted * stride + starts, wanted * stride + ends
    starts = order.searchsorted(starts)
    counts = np.maximum(order.searchsorted(ends) - starts, 0)
    return Bag(starts, counts, bag.items.take(places), bag.unknown)


def _reaching(values: Column, floors: Column) -> tuple[Column, Column]:
    """The stretch outside which no value reaches each floor."""
    values = np.fmax(values, -np.inf)
    first = np.maximum.accumulate(values).searchsorted(floors)
    return first, len(values) - np.maximum.accumulate(values[::-1]).searchsorted(floors)


def _keyed(frame: "Frame", items: "Frame", places: Column, plan: Plan) -> tuple[Column, ...]:
    """The places with known keys, a code for each one's keys, and the code that each row wants."""
    columns = []
    for inner, outer in reversed(plan.keys):  # a collection is last, and it multiplies the places
        keys = items.whole(inner).take(places)
        if isinstance(keys, Bag):
            rows, keys = keys.flat()
            places = places.take(rows)
        columns.append(np.concatenate((keys, frame[outer])))
    codes = distinct_rows(columns)[1]
    unknown = np.logical_or.reduce([is_unknown(column) for column in columns])
    known = ~unknown[: len(places)]
    wanted = np.where(unknown, -1, codes)[len(places) :]
    return places[known], codes[: len(places)][known], wanted
