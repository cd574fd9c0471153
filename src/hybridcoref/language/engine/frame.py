"""Evaluates expressions for many rows at once."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.indexing import narrow
from hybridcoref.language.engine.planning import plan
from hybridcoref.language.expression import ALWAYS, ANAPHOR, ANTECEDENT, Expression
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import (
    FALSE,
    MAYBE,
    TRUE,
    Bag,
    Column,
    built,
    distinct_rows,
    merged,
    padded,
    unknown_like,
)

EXPANSION = 2_000_000  # items tried at once; past this, the rows are done in halves
SHORT_TEXT = 20_000  # words, up to which every intermediate column is kept


class TooManyItems(Exception):
    """Asks the nearest caller with a single value for each row to work on fewer rows."""


class Engine:
    """Holds, for one text, the columns that are computed once for each word, node or mention."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._columns: dict[Expression, Any] = {}
        self._frames: dict[Expression | None, Frame] = {None: Frame(self, {}, 1)}

    @property
    def columns(self) -> dict[Expression, Any]:
        """What has been computed so far, for a cache to read or fill."""
        return self._columns

    def fork(self) -> "Engine":
        """One for the same markables under other rules. It keeps what no chain went into."""
        other = Engine(copy(self.tables))
        other.tables.first_chains = np.zeros(0, np.intp)
        other._columns = {e: column for e, column in self._columns.items() if not e.reads_chain}
        return other

    def over(self, variable: Expression, values: Column) -> "Frame":
        return Frame(self, {variable: values}, len(values))

    def pairs(self, anaphors: Column, antecedents: Column) -> "Frame":
        return Frame(self, {ANAPHOR: anaphors, ANTECEDENT: antecedents}, len(anaphors))

    def lookup(self, expression: Expression, variable: Expression | None, rows: Column) -> Any:
        """The expression's value at some values of its only variable."""
        column = self._columns.get(expression)
        if column is None:
            try:
                column = self._columns[expression] = self._domain(variable)[expression]
            except TooManyItems:
                assert variable is not None
                return Frame(self, {variable: rows}, len(rows), variable)[expression]
        return column.take(rows)

    def _domain(self, variable: Expression | None) -> "Frame":
        if variable is None or variable in self._frames:
            return self._frames[variable]
        everything = padded(np.arange(self.tables.size(variable.type)))
        frame = Frame(self, {variable: everything}, len(everything), variable)
        if len(self.tables.parse) <= SHORT_TEXT:
            self._frames[variable] = frame
        return frame


class Frame(dict[Expression, Any]):
    """Some rows, each with a value for every variable. `frame[expression]` is computed once."""

    __slots__ = ("engine", "size", "subject")

    def __init__(
        self,
        engine: Engine,
        variables: dict[Expression, Column],
        size: int,
        subject: Expression | None = None,
    ) -> None:
        super().__init__(variables)
        self.engine, self.size = engine, size
        self.subject = subject  # the variable whose columns this frame computes for the engine

    def __missing__(self, expression: Expression) -> Any:
        only = expression.only
        if only is not None and only is not self.subject:
            value = self.engine.lookup(expression, only, self[only])
        elif not expression.free and self is not self.engine._frames[None]:
            value = self.engine.lookup(expression, None, np.zeros(self.size, np.intp))
        else:
            try:
                value = _OPERATIONS[expression.op](self, expression)
            except TooManyItems:
                if types.is_collection(expression.type):
                    raise
                value = self._in_halves(expression)
        self[expression] = value
        return value

    def whole(self, expression: Expression) -> Any:
        """As `frame[expression]`, for a caller that needs a collection however large it is."""
        try:
            return self[expression]
        except TooManyItems:
            return self._in_halves(expression)

    def _in_halves(self, expression: Expression) -> Any:
        halves = np.array_split(np.arange(self.size), 2)
        parts = [(rows, self.part(rows, expression.free).whole(expression)) for rows in halves]
        return merged(parts, self.size)

    def part(self, rows: Column, variables: frozenset[Expression]) -> "Frame":
        values = {variable: self[variable].take(rows) for variable in variables}
        return Frame(self.engine, values, len(rows), self.subject)

    def at(self, rows: Column, expression: Expression) -> Any:
        """The expression for some rows. If it is costly, the others are not computed."""
        if self.must_pay_for(expression):
            return self.part(rows, expression.free)[expression]
        return self[expression].take(rows)

    def must_pay_for(self, expression: Expression) -> bool:
        shared = expression.only is not None and expression.only is not self.subject
        return expression.costly and not shared and expression not in self

    def where(self, condition: Expression) -> Column:
        """The rows for which it is true."""
        rows: Column = (self[condition] == TRUE).nonzero()[0]
        return rows

    def decoded(self, expression: Expression) -> list[Any]:
        return self.engine.tables.vocabulary.decode(self.whole(expression), expression.type)


def _constant(frame: Frame, expression: Expression) -> Any:
    value = None if expression.type == types.WORD_LIST else expression.value  # never to be shown
    return frame.engine.tables.vocabulary.encode([value], expression.type)


def _call(frame: Frame, expression: Expression) -> Any:
    return expression.value.run(frame.engine.tables, *[frame[arg] for arg in expression.args])


def _apply(frame: Frame, expression: Expression) -> Any:
    variable, body, argument = expression.args
    return frame.engine.lookup(body, variable, frame[argument])


def _among(frame: Frame, expression: Expression) -> Column:
    strings, numbers = frame[expression.args[0]], frame.engine.tables.vocabulary.numbers
    table = np.zeros(len(numbers), np.int8)
    fewer, more = sorted((expression.value, numbers), key=len)
    for string in fewer:
        if string in more:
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
            if arg in frame:
                result = combine(result, frame[arg])
                continue
            unsettled = np.count_nonzero(result - settled if settled else result)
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
    if not np.count_nonzero(condition):
        return frame[otherwise]
    if types.is_collection(then.type) or frame.must_pay_for(then) or frame.must_pay_for(otherwise):
        yes, no = (condition == TRUE).nonzero()[0], (condition == FALSE).nonzero()[0]
        result = merged([(yes, frame.at(yes, then)), (no, frame.at(no, otherwise))], frame.size)
    else:
        result = np.where(condition, frame[then], frame[otherwise])
    if not isinstance(result, Bag):
        result[condition == MAYBE] = unknown_like(result)
    return result


def _tuple(frame: Frame, expression: Expression) -> Column:
    vocabulary = frame.engine.tables.vocabulary
    firsts, numbers = distinct_rows([frame[arg] for arg in expression.args])
    parts = [vocabulary.decode(frame[arg].take(firsts), arg.type) for arg in expression.args]
    labels = (built("|", list(map(shown, values))) for values in zip(*parts, strict=True))
    return vocabulary.intern(labels).take(numbers)


def shown(value: object) -> str:
    """A value as the rules would write it."""
    if value is None or isinstance(value, bool):
        return {None: "unknown", True: "true", False: "false"}[value]
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _collection(frame: Frame, expression: Expression) -> Bag:
    items = np.stack([frame[arg] for arg in expression.args], axis=1).ravel()
    counts = np.full(frame.size, len(expression.args))
    return Bag.packed(counts, items, np.zeros(frame.size, bool))


def _for(frame: Frame, expression: Expression) -> Bag:
    each, source, condition, item, *order = expression.args
    search = plan(condition, each)
    bag = narrow(frame, frame[source], search)
    if search.residual is ALWAYS and not order and item.free <= {each}:
        return bag.holding(frame.engine.over(each, bag.items)[item])
    if frame.size > 1 and bag.counts.sum() > EXPANSION:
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


_OPERATIONS: dict[str, Callable[[Frame, Expression], Any]] = {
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
