"""How alike two strings are"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist, cpdist

from hybridcoref.language.primitives.registry import Numbers, Strings, Truths, primitive
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import Column, distinct_rows, truth

_GRID = 30  # cells of a grid of strings that cost as much as one pair compared alone


def _measured(
    tables: Tables, one: Column, other: Column, scorer: Any, units: Callable[[str], Any] = str
) -> Column:
    """Pairs of mentions repeat their strings, so the grid of all distinct ones is often cheaper."""
    (lefts, rows), (rights, columns) = (_distinct(tables, side, units) for side in (one, other))
    if len(lefts) * len(rights) <= _GRID * len(one):
        found = cdist(lefts, rights, scorer=scorer)[rows, columns]
    else:
        found = cpdist(lefts.take(rows), rights.take(columns), scorer=scorer)
    return cast(Column, np.where((one | other) < 0, np.nan, found))


def _distinct(tables: Tables, column: Column, units: Callable[[str], Any]) -> tuple[Column, Column]:
    present = np.zeros(len(tables.vocabulary) + 1, bool)
    present[column + 1] = True
    strings = tables.vocabulary.strings(present.nonzero()[0] - 1)
    items = np.fromiter((units(text or "") for text in strings), object, len(strings))
    return items, (present.cumsum() - 1).take(column + 1)


@primitive()
def edit_distance(tables: Tables, one: Strings, other: Strings) -> Numbers:
    """How many characters must be added, dropped or changed to turn one into the other."""
    return _measured(tables, one, other, Levenshtein.distance)


@primitive()
def common_length(tables: Tables, one: Strings, other: Strings) -> Numbers:
    """How many characters the two share, in order but not always adjacent."""
    return _measured(tables, one, other, LCSseq.similarity)


@primitive()
def word_edit_distance(tables: Tables, one: Strings, other: Strings) -> Numbers:
    """As `edit_distance`, counted in words."""
    return _measured(tables, one, other, Levenshtein.distance, str.split)


@primitive()
def common_words(tables: Tables, one: Strings, other: Strings) -> Numbers:
    """As `common_length`, counted in words."""
    return _measured(tables, one, other, LCSseq.similarity, str.split)


@primitive()
def joins_prefixes(tables: Tables, short: Strings, text: Strings, least: Numbers) -> Truths:
    """Whether the first string is the starts of the text's words, each of at least that length."""
    lengths, places = _distinct(tables, short, len)
    is_within = common_length(tables, short, text) == lengths.astype(float).take(places)
    starts_alike = _measured(tables, short, text, LCSseq.similarity, _initials) > 0
    rows = np.flatnonzero(is_within & starts_alike)  # few are left to try one by one
    firsts, numbers = distinct_rows([column.take(rows) for column in (short, text, least)])
    strings = (tables.vocabulary.strings(column[rows[firsts]]) for column in (short, text))
    found = np.zeros(len(short), bool)
    found[rows] = np.array([*map(_joins, *strings, least[rows[firsts]], strict=True)], bool).take(
        numbers
    )
    return truth(found, ((short | text) < 0) | np.isnan(least))


def _initials(text: str) -> str:
    return "".join(word[0] for word in text.split())


@lru_cache(maxsize=65536)
def _joins(short: str, text: str, least: float) -> bool:
    reached = {0}
    for word in text.split():
        reached = {
            start + size
            for start in reached
            for size in range(min(len(word), len(short) - start) + 1)
            if size >= least and short.startswith(word[:size], start)
        }
    return bool(short) and len(short) in reached
