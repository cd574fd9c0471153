"""Values as columns, with one row for each word, mention or pair.

A truth value is 0, 1 (unknown) or 2, so that Kleene's `and` is a minimum and `or` a maximum.
An unknown number is NaN. Strings, words, nodes and mentions are indexes, and -1 when unknown.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybridcoref import limits
from hybridcoref.language import types

Column = NDArray[Any]
FALSE, MAYBE, TRUE = 0, 1, 2
FEW = 48  # rows, up to which Python's own containers are faster than sorting in NumPy
MANY_ITEMS = 20_000  # in a collection, past which those that no row holds are dropped
_MARKS = {"b": np.array(MAYBE, np.int8), "d": np.array(np.nan)}
_NO_INDEX = np.array(-1, np.intp)


def truth(holds: Column, unknown: Column | None = None) -> Column:
    ones = holds.view(np.int8)
    column: Column = ones + ones
    if unknown is not None:
        column[unknown] = MAYBE
    return column


def any_true(truths: Column) -> bool:
    return TRUE in truths.tobytes()  # on a short column, ten times as fast as NumPy


def unknown_like(column: Column) -> Column:
    return _MARKS.get(column.dtype.char, _NO_INDEX)


def is_unknown(column: Column) -> Column:
    kind = column.dtype.char
    unknown: Column = np.isnan(column) if kind == "d" else column == _MARKS.get(kind, _NO_INDEX)
    return unknown


def padded(column: Column) -> Column:
    """The column with an unknown last row, which is what the index -1 then finds."""
    return np.concatenate((column, _MARKS.get(column.dtype.char, _NO_INDEX)[None]))


def built(separator: str, pieces: Sequence[str]) -> str | None:
    """The pieces as one string. It is unknown past a limit, so that rules cannot fill memory."""
    size = sum(map(len, pieces)) + len(separator) * (len(pieces) - 1)
    return separator.join(pieces) if size <= limits.BUILT_STRING else None


def shown(value: object) -> str:
    """A value as the rules would write it."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool):
        return {None: "unknown", True: "true", False: "false"}[value]
    return f"{value:.12g}" if isinstance(value, float) else str(value)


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


def combined(columns: Sequence[Column]) -> tuple[Column, int]:
    """A code for each row, the same for equal rows, and a bound on the codes."""
    codes, bound = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if column.dtype.char == "d":  # compared by their bits, so that NaN equals NaN
            bits = (column + 0.0).view(np.int64)
            column = np.sort(bits).searchsorted(bits)
        size = int(column[column.argmax()]) + 2 if len(column) else 1
        if bound * size >= 2**62:
            codes, bound = distinct(codes)[1], len(codes)
        codes, bound = codes * size + column + 1, bound * size
    return codes, bound


def distinct_rows(columns: Sequence[Column]) -> tuple[Column, Column]:
    """As `distinct`, for the combinations of several columns."""
    codes, bound = combined(columns)
    if bound > 8 * len(codes) + 2048:
        return distinct(codes)
    table = np.full(bound, len(codes))  # few enough to be counted off without sorting
    np.minimum.at(table, codes, np.arange(len(codes)))
    present = (table < len(codes)).nonzero()[0]
    firsts = table.take(present)
    table[present] = np.arange(len(present))
    return firsts, table.take(codes)


@dataclass(slots=True)
class Bag:
    """A collection for each row: a run of `items`. Runs may overlap, so they need not be copied."""

    starts: Column
    counts: Column
    items: Column
    unknown: Column  # such a row has no items

    @classmethod
    def packed(cls, counts: Column, items: Column, unknown: Column) -> Bag:
        return cls(counts.cumsum() - counts, counts, items, unknown)

    @classmethod
    def spanning(cls, starts: Column, ends: Column, size: int, unknown: Column) -> Bag:
        """The words or mentions from each start up to its end."""
        known = ~unknown
        return cls(starts * known, np.maximum(ends - starts, 0) * known, np.arange(size), unknown)

    def __len__(self) -> int:
        return len(self.counts)

    def emptied(self) -> Bag:
        nothing = np.zeros(len(self.counts), np.intp)
        return Bag(nothing, nothing, self.items[:0], self.unknown)

    def take(self, rows: Column) -> Bag:
        bag = Bag(self.starts.take(rows), self.counts.take(rows), self.items, self.unknown[rows])
        return bag._trimmed() if len(self.items) > max(MANY_ITEMS, len(rows)) else bag

    def _trimmed(self) -> Bag:
        """Without the items of other rows, or each block of a book would pay for all of them."""
        if not (filled := self.counts > 0).any():
            return self.emptied()
        low, high = self.starts[filled].min(), (self.starts + self.counts)[filled].max()
        if self.counts.sum() < high - low:
            return Bag.packed(self.counts, self.flat()[1], self.unknown)
        return Bag((self.starts - low) * filled, self.counts, self.items[low:high], self.unknown)

    def holding(self, items: Column) -> Bag:
        return Bag(self.starts, self.counts, items, self.unknown)

    def flat(self) -> tuple[Column, Column]:
        """Every item of every row, after the row that it belongs to."""
        rows = np.arange(len(self.counts)).repeat(self.counts)
        return rows, self.items.take(ranges(self.starts, self.counts))

    def totals(self, weights: Column) -> Column:
        """For each row, the sum of whole weights given for `items`."""
        running = np.zeros(len(weights) + 1, np.intp)
        weights.cumsum(out=running[1:])
        totals: Column = running.take(self.starts + self.counts) - running.take(self.starts)
        return totals


Value = Column | Bag


def masked(value: Value, unknown: Column) -> Value:
    """The value, but unknown in some rows."""
    if isinstance(value, Bag):
        return Bag(value.starts, value.counts * ~unknown, value.items, value.unknown | unknown)
    return np.where(unknown, unknown_like(value), value)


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
        self._strings: list[str | None] = [None]  # which stays last, where -1 finds it

    def __len__(self) -> int:
        return len(self.numbers) - 1

    def intern(self, strings: Iterable[str | None]) -> Column:
        numbers = self.numbers
        return np.array([numbers.setdefault(s, len(numbers) - 1) for s in strings], np.intp)

    def strings(self, column: Column) -> list[Any]:
        known = self._strings
        if missing := len(self.numbers) - len(known):
            known[-1:-1] = reversed(list(islice(reversed(self.numbers), missing)))
        return list(map(known.__getitem__, column.tolist()))

    def encode(self, values: Sequence[Any], type_: types.Type) -> Any:
        if type_ == types.STRING:
            return self.intern(values)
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

    def mapped(
        self,
        function: Callable[[list[tuple[Any, ...]]], Sequence[Any]],
        values: Sequence[Any],
        kinds: Sequence[types.Type],
        result: types.Type,
    ) -> Any:
        """Call a function on a list of the distinct rows, and give each row its result."""
        numbers = None
        if len(values[0]) > FEW and Bag not in map(type, values):
            firsts, numbers = distinct_rows(values)
            values = [value.take(firsts) for value in values]
        rows = list(zip(*map(self.decode, values, kinds, strict=True), strict=True))
        if numbers is None:
            places: dict[tuple[Any, ...], int] = {}
            numbers = np.array([places.setdefault(row, len(places)) for row in rows], np.intp)
            rows = list(places)
        return self.encode(function(rows), result).take(numbers)
