"""Values as columns, with one row for each word, mention or pair.

A truth value is 0, 1 (unknown) or 2, so that Kleene's `and` is a minimum and `or` a maximum.
An unknown number is NaN. Strings, words, nodes and mentions are indexes, and -1 when unknown.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybridcoref import limits
from hybridcoref.language import types

Column = NDArray[Any]
FALSE, MAYBE, TRUE = 0, 1, 2
_UNKNOWNS = {"b": MAYBE, "d": np.nan}


def truth(holds: Column, unknown: Column | None = None) -> Column:
    column: Column = holds.view(np.int8) + holds.view(np.int8)
    if unknown is not None:
        column[unknown] = MAYBE
    return column


def unknown_like(column: Column) -> float:
    return _UNKNOWNS.get(column.dtype.char, -1)


def is_unknown(column: Column) -> Column:
    unknown: Column = (
        np.isnan(column) if column.dtype.char == "d" else column == unknown_like(column)
    )
    return unknown


def padded(column: Column) -> Column:
    """The column with an unknown last row, which is what the index -1 then finds."""
    return np.concatenate((column, np.array([unknown_like(column)], column.dtype)))


def built(separator: str, pieces: Sequence[str]) -> str | None:
    """The pieces as one string. It is unknown past a limit, so that rules cannot fill memory."""
    size = sum(map(len, pieces)) + len(separator) * (len(pieces) - 1)
    return separator.join(pieces) if size <= limits.BUILT_STRING else None


def ranges(starts: Column, counts: Column) -> Column:
    """Each range start, start + 1, ... of its count, one after another."""
    shifts: Column = (starts - counts.cumsum() + counts).repeat(counts)
    return shifts + np.arange(len(shifts))


def blocks(sizes: Column, limit: int) -> Iterator[slice]:
    """Runs of rows whose sizes add up to about the limit."""
    totals, start = sizes.cumsum(), 0
    while start < len(sizes):
        end = int(totals.searchsorted(totals[start] + limit, "right"))
        yield slice(start, end)
        start = end


def distinct(column: Column) -> tuple[Column, Column]:
    """The first row of each distinct value, and for each row the number of its value."""
    order = column.argsort(kind="stable")
    ordered = column.take(order)
    fresh = np.empty(len(column), bool)
    fresh[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    numbers = np.empty(len(column), np.intp)
    numbers[order] = fresh.cumsum() - 1
    return order[fresh], numbers


def distinct_rows(columns: Sequence[Column]) -> tuple[Column, Column]:
    """As `distinct`, for the combinations of several columns."""
    codes, bound = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if column.dtype.char == "d":  # compared by their bits, so that NaN equals NaN
            column = distinct((column + 0.0).view(np.int64))[1]
        size = int(column.max(initial=0)) + 2
        if bound * size >= 2**62:
            codes, bound = distinct(codes)[1], len(codes)
        codes, bound = codes * size + column + 1, bound * size
    return distinct(codes)


@dataclass(slots=True)
class Bag:
    """A collection for each row: a run of `items`. Runs may overlap, so none is ever copied."""

    starts: Column
    counts: Column
    items: Column
    unknown: Column  # such a row has no items

    @classmethod
    def packed(cls, counts: Column, items: Column, unknown: Column) -> "Bag":
        return cls(counts.cumsum() - counts, counts, items, unknown)

    @classmethod
    def spanning(cls, starts: Column, ends: Column, size: int, unknown: Column) -> "Bag":
        """The words or mentions from each start up to its end."""
        known = ~unknown
        return cls(starts * known, np.maximum(ends - starts, 0) * known, np.arange(size), unknown)

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, rows: Column) -> "Bag":
        return Bag(self.starts.take(rows), self.counts.take(rows), self.items, self.unknown[rows])

    def holding(self, items: Column) -> "Bag":
        return Bag(self.starts, self.counts, items, self.unknown)

    def flat(self) -> tuple[Column, Column]:
        """Every item of every row, after the row that it belongs to."""
        rows = np.arange(len(self)).repeat(self.counts)
        return rows, self.items.take(ranges(self.starts, self.counts))

    def totals(self, weights: Column) -> Column:
        """For each row, the sum of whole weights given for `items`."""
        running = np.zeros(len(weights) + 1, np.intp)
        weights.cumsum(out=running[1:])
        totals: Column = running.take(self.starts + self.counts) - running.take(self.starts)
        return totals


Value = Column | Bag


def merged(parts: Sequence[tuple[Column, Any]], size: int) -> Value:
    """One value from values that were computed for different rows."""
    if isinstance(parts[0][1], Bag):
        offsets = np.cumsum([0] + [len(bag.items) for _, bag in parts])
        starts, counts, unknown = (
            np.zeros(size, np.intp),
            np.zeros(size, np.intp),
            np.ones(size, bool),
        )
        for (rows, bag), offset in zip(parts, offsets, strict=False):
            starts[rows], counts[rows], unknown[rows] = bag.starts + offset, bag.counts, bag.unknown
        return Bag(starts, counts, np.concatenate([bag.items for _, bag in parts]), unknown)
    column = np.empty(size, parts[0][1].dtype)
    for rows, part in parts:
        column[rows] = part
    return column


class Vocabulary:
    """Numbers the strings of one text, and converts between columns and Python's values."""

    def __init__(self) -> None:
        self.numbers: dict[str | None, int] = {None: -1}
        self._strings: list[str] = []

    def __len__(self) -> int:
        return len(self.numbers) - 1

    def intern(self, strings: Iterable[str | None]) -> Column:
        numbers = self.numbers
        return np.array([numbers.setdefault(s, len(numbers) - 1) for s in strings], np.intp)

    def strings(self, column: Column) -> list[Any]:
        known = self._strings
        if missing := len(self) - len(known):
            known += reversed(list(islice(reversed(self.numbers), missing)))  # type: ignore[arg-type]
        return [known[number] if number >= 0 else None for number in column.tolist()]

    def encode(self, values: Sequence[Any], type_: types.Type) -> Any:
        if types.is_collection(type_):
            items = [item for value in values for item in value or ()]
            counts = np.array([len(value or ()) for value in values], np.intp)
            unknown = np.array([value is None for value in values], bool)
            return Bag.packed(counts, self.encode(items, types.item_of(type_)), unknown)
        if type_ == types.TRUTH:
            return np.array([MAYBE if v is None else TRUE if v else FALSE for v in values], np.int8)
        if type_ == types.NUMBER:
            return np.array(values, np.float64)
        if type_ in types.ENTITIES:
            return np.array([-1 if value is None else value for value in values], np.intp)
        return self.intern(values)

    def decode(self, value: Value, type_: types.Type) -> list[Any]:
        if isinstance(value, Bag):
            items = iter(self.decode(value.flat()[1], types.item_of(type_)))
            rows = zip(value.counts.tolist(), value.unknown.tolist(), strict=True)
            return [None if unknown else tuple(islice(items, count)) for count, unknown in rows]
        if type_ == types.TRUTH:
            return [(False, None, True)[code] for code in value.tolist()]
        if type_ == types.NUMBER:
            return [number if number == number else None for number in value.tolist()]
        if type_ in types.ENTITIES:
            return [index if index >= 0 else None for index in value.tolist()]
        return self.strings(value)
