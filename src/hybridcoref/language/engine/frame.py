"""Evaluates expressions for many rows at once."""

from collections.abc import Callable
from copy import copy
from hashlib import blake2b
from typing import Any
from weakref import proxy

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.operations import OPERATIONS, TooManyItems
from hybridcoref.language.expression import ALWAYS, ANAPHOR, ANTECEDENT, EACH, Expression, generic
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import (
    TRUE,
    Column,
    merged,
)

SHORT_TEXT = 20_000  # words, up to which every intermediate column is kept


class Engine:
    """Holds, for one text, the columns that are computed once for each word, node or mention."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._columns: dict[Expression, Any] = {}
        self.searches: dict[tuple[Expression, str], Any] = {}
        self._frames: dict[Expression, Frame] = {}
        self._weakly = proxy(self)  # for the frames that it keeps, so that all are freed at once
        count = tables.text_count
        self.constants = Frame(
            self._weakly, {}, count, None, np.arange(count) if count > 1 else None
        )

    @property
    def columns(self) -> dict[Expression, Any]:
        """What has been computed so far, for a cache to read or fill."""
        return self._columns

    def fork(self) -> Engine:
        """One for the same markables under other rules. It keeps what no chain went into."""
        other = Engine(copy(self.tables))
        other.tables.first_chains = np.zeros(0, np.intp)
        other._columns = {e: column for e, column in self._columns.items() if not e.reads_chain}
        other.searches = self.searches.copy()
        return other

    def searched[T](self, search: Callable[[], T], condition: Expression, *given: Column) -> T:
        """The result of a search for pairs, which a fork or a cache need not repeat."""
        key = condition, " ".join(blake2b(part, digest_size=12).hexdigest() for part in given)
        if key not in self.searches:
            self.searches[key] = search()
        found: T = self.searches[key]
        return found

    def over(self, variable: Expression, values: Column) -> Frame:
        return Frame(self, {variable: values}, len(values), texts=self._texts(variable, values))

    def pairs(self, anaphors: Column, antecedents: Column) -> Frame:
        variables = {ANAPHOR: anaphors, ANTECEDENT: antecedents}
        return Frame(self, variables, len(anaphors), texts=self._texts(ANAPHOR, anaphors))

    def _texts(self, variable: Expression, values: Column) -> Column | None:
        if self.tables.text_count == 1 or variable.type not in types.ENTITIES:
            return None
        return self.tables.texts(variable.type).numbers.take(values)

    def lookup(
        self, expression: Expression, variable: Expression, rows: Column, texts: Column | None
    ) -> Any:
        """The expression's value at some values of its only variable."""
        column = self._columns.get(expression)
        if column is None:
            shared, each = generic(expression), EACH[variable.type]
            try:
                column = self._columns.get(shared)
                if column is None:
                    column = self._domain(each)[shared]
            except TooManyItems:
                return Frame(self, {each: rows}, len(rows), each, texts)[shared]
            self._columns[expression] = self._columns[shared] = column
        if texts is not None and expression.reads_text:
            rows = np.where(rows < 0, texts - self.tables.text_count, rows)
        return column.take(rows)

    def _domain(self, each: Expression) -> Frame:
        """Every word, node or mention, and then an unknown one for each text."""
        if each in self._frames:
            return self._frames[each]
        known, count = np.arange(self.tables.size(each.type)), self.tables.text_count
        values = np.concatenate((known, np.full(count, -1)))
        if (texts := self._texts(each, values)) is not None:
            texts[-count:] = np.arange(count)
        frame = Frame(self._weakly, {each: values}, len(values), each, texts)
        if len(self.tables.parse) <= SHORT_TEXT:
            self._frames[each] = frame
        return frame


class Frame(dict[Expression, Any]):
    """Some rows, each with a value for every variable. `frame[expression]` is computed once."""

    __slots__ = ("engine", "size", "subject", "texts")

    def __init__(
        self,
        engine: Engine,
        variables: dict[Expression, Column],
        size: int,
        subject: Expression | None = None,
        texts: Column | None = None,
    ) -> None:
        super().__init__(variables)
        self.engine, self.size = engine, size
        self.subject = subject  # the variable whose columns this frame computes for the engine
        self.texts = texts  # the text of each row, if there are several

    def __missing__(self, expression: Expression) -> Any:
        only = expression.only
        if not self.size:
            value = self.engine.tables.vocabulary.encode([], expression.type)
        elif only is not None and only is not self.subject:
            value = self.engine.lookup(expression, only, self[only], self.texts)
        elif not expression.free and self is not self.engine.constants:
            texts = np.zeros(self.size, np.intp) if self.texts is None else self.texts
            value = self.engine.constants[expression].take(texts)
        else:
            try:
                value = OPERATIONS[expression.op](self, expression)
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

    def part(self, rows: Column, variables: frozenset[Expression]) -> Frame:
        values = {variable: self[variable].take(rows) for variable in variables}
        texts = None if self.texts is None else self.texts.take(rows)
        return Frame(self.engine, values, len(rows), self.subject, texts)

    def selected(self, rows: Column) -> Frame:
        """Some of its rows, with all that was computed for them."""
        return _Selection(self, rows)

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
        if condition is ALWAYS:
            return np.arange(self.size)
        rows: Column = (self[condition] == TRUE).nonzero()[0]
        return rows

    def decoded(self, expression: Expression) -> list[Any]:
        return self.engine.tables.vocabulary.decode(self.whole(expression), expression.type)


class _Selection(Frame):
    __slots__ = ("_rows", "_source")

    def __init__(self, source: Frame, rows: Column) -> None:
        texts = None if source.texts is None else source.texts.take(rows)
        super().__init__(source.engine, {}, len(rows), source.subject, texts)
        self._source, self._rows = source, rows

    def __missing__(self, expression: Expression) -> Any:
        if expression not in self._source:
            return super().__missing__(expression)
        value = self[expression] = self._source[expression].take(self._rows)
        return value
