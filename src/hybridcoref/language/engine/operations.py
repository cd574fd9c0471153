"""What each kind of expression does with the columns of its parts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.indexing import narrow
from hybridcoref.language.engine.planning import Plan, plan
from hybridcoref.language.expression import ALWAYS, Expression
from hybridcoref.language.values import (
    FALSE,
    MAYBE,
    TRUE,
    Bag,
    Column,
    built,
    masked,
    merged,
    shown,
)
lazy from hybridcoref.language.engine.frame import Frame

EXPANSION = 2_000_000  # items tried at once; past this, the rows are done in halves


class TooManyItems(Exception):
    """Asks the nearest caller with a single value for each row to work on fewer rows."""


def _constant(frame: Frame, expression: Expression) -> Any:
    value = None if expression.type == types.WORD_LIST else expression.value  # never to be shown
    return frame.engine.tables.vocabulary.encode([value] * frame.size, expression.type)


def _call(frame: Frame, expression: Expression) -> Any:
    args, run, tables = expression.args, expression.value.run, frame.engine.tables
    if len(args) == 1:
        return run(tables, frame[args[0]])
    return run(tables, *[frame[arg] for arg in args])


def _apply(frame: Frame, expression: Expression) -> Any:
    variable, body, argument = expression.args
    return frame.engine.lookup(body, variable, frame[argument], frame.texts)


def _among(frame: Frame, expression: Expression) -> Column:
    strings, numbers = frame[expression.args[0]], frame.engine.tables.vocabulary.numbers
    table = np.zeros(len(numbers), np.int8)
    listed = expression.value
    for string in listed if len(listed) < len(numbers) else listed.intersection(numbers):
        if string in numbers:
            table[numbers[string]] = TRUE
    table[-1] = MAYBE
    found: Column = table.take(strings)
    return found


def _weigh(frame: Frame, expression: Expression) -> Column:
    weights = dict(zip(expression.value[::2], expression.value[1::2], strict=True))
    strings = frame.decoded(expression.args[0])
    return np.array([np.nan if text is None else weights.get(text, 0.0) for text in strings])


def _connective(combine: np.ufunc, settled: int) -> Callable[[Frame, Expression], Column]:
    def evaluate(frame: Frame, expression: Expression) -> Column:
        result: Column = frame[expression.args[0]]
        for arg in expression.args[1:]:
            unsettled = frame.size - result.tobytes().count(settled)
            if not unsettled:
                break
            if 2 * unsettled < frame.size and frame.must_pay_for(arg):
                rows, result = (result != settled).nonzero()[0], result.copy()
                result[rows] = combine(result.take(rows), frame.at(rows, arg))
            else:
                result = combine(result, frame[arg])
        return result

    return evaluate


def _if(frame: Frame, expression: Expression) -> Any:
    test, then, otherwise = expression.args
    condition = frame[test]
    present = condition.tobytes()
    if TRUE not in present or FALSE not in present:
        result = frame[then if TRUE in present else otherwise]
        return masked(result, condition == MAYBE) if MAYBE in present else result
    if types.is_collection(then.type) or frame.must_pay_for(then) or frame.must_pay_for(otherwise):
        yes, no = (condition == TRUE).nonzero()[0], (condition == FALSE).nonzero()[0]
        result = merged([(yes, frame.at(yes, then)), (no, frame.at(no, otherwise))], frame.size)
    else:
        result = np.where(condition, frame[then], frame[otherwise])
    return masked(result, condition == MAYBE) if MAYBE in present else result


def _tuple(frame: Frame, expression: Expression) -> Column:
    def labels(rows: list[tuple[Any, ...]]) -> list[str | None]:
        return [built("|", list(map(shown, row))) for row in rows]

    tables, kinds = frame.engine.tables, [arg.type for arg in expression.args]
    parts = [
        tables.texts(arg.type).local(frame[arg]) if arg.type in types.ENTITIES else frame[arg]
        for arg in expression.args
    ]
    column: Column = tables.vocabulary.mapped(labels, parts, kinds, types.STRING)
    return column


def _collection(frame: Frame, expression: Expression) -> Bag:
    items = np.stack([frame[arg] for arg in expression.args], axis=1).ravel()
    counts = np.full(frame.size, len(expression.args))
    return Bag.packed(counts, items, np.zeros(frame.size, bool))


def _for(frame: Frame, expression: Expression) -> Bag:
    each, source, condition, item, *order = expression.args
    bag = frame[source]
    by_row = frame.texts is not None and _needs_the_rows_text(expression, bag)
    search = Plan(each, ALWAYS, ALWAYS, (), (), condition) if by_row else plan(condition, each)
    bag = narrow(frame, bag, search)
    if not len(bag.items):
        return bag.holding(frame.engine.tables.vocabulary.encode([], item.type))
    if search.residual is ALWAYS and not order and item.free <= {each} and not by_row:
        return bag.holding(frame.engine.over(each, bag.items)[item])
    if expression.free and frame.size > 1 and bag.counts.sum() > EXPANSION:
        raise TooManyItems
    rows, items = bag.flat()
    inner = frame.part(rows, frozenset().union(*(a.free for a in expression.args[2:])) - {each})
    inner[each], inner.subject = items, None
    kept = inner.where(search.residual)
    for key in order:
        keys = inner.at(kept, key)
        ranked = np.lexsort((keys, rows.take(kept)))
        kept = kept.take(ranked[~np.isnan(keys.take(ranked))])
    counts = np.bincount(rows.take(kept), minlength=frame.size)
    return Bag.packed(counts, inner.at(kept, item), bag.unknown)


def _needs_the_rows_text(loop: Expression, bag: Bag) -> bool:
    """Whether the loop reads `all_words` or the like, with items that are in no one text."""
    if not any(part.reads_text for part in loop.args[2:]):
        return False
    return loop.args[0].type not in types.ENTITIES or -1 in bag.items


OPERATIONS: dict[str, Callable[[Frame, Expression], Any]] = {
    "constant": _constant,
    "call": _call,
    "apply": _apply,
    "among": _among,
    "weigh": _weigh,
    "and": _connective(np.minimum, FALSE),
    "or": _connective(np.maximum, TRUE),
    "if": _if,
    "tuple": _tuple,
    "collection": _collection,
    "for": _for,
}
