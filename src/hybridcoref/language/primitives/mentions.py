"""Mentions"""

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.primitives import words
from hybridcoref.language.primitives.registry import (
    MentionBag,
    Mentions,
    Numbers,
    Strings,
    Words,
    primitive,
)
from hybridcoref.language.primitives.structure import as_numbers
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import Bag, Column, padded


@primitive()
def text(tables: Tables, mention: Mentions) -> Strings:
    """Its text as written."""
    texts = (tables.mention(index).text for index in range(len(tables.markables)))
    column: Column = tables.kept("texts", lambda: padded(tables.vocabulary.intern(texts)))
    return column.take(mention)


@primitive()
def kind(tables: Tables, mention: Mentions) -> Strings:
    """The name of the `markable` statement that found it."""
    return tables.column(tables.markables, "kinds").take(mention)


@primitive(reach="sentence")
def head(tables: Tables, mention: Mentions) -> Words:
    """Its head word."""
    return tables.column(tables.markables, "heads").take(mention)


@primitive()
def first_word(tables: Tables, mention: Mentions) -> Words:
    """Its first word."""
    return tables.column(tables.markables, "first_words").take(mention)


@primitive()
def last_word(tables: Tables, mention: Mentions) -> Words:
    """Its last word."""
    return tables.column(tables.markables, "last_words").take(mention)


@primitive()
def index(tables: Tables, mention: Mentions) -> Numbers:
    """How many markables come before it. Of two that start together, the longer is first."""
    return as_numbers(tables.texts(types.MENTION).local(mention))


@primitive()
def sentence(tables: Tables, mention: Mentions) -> Numbers:
    """The number of its head's sentence, from 0."""
    return words.sentence(tables, head(tables, mention))


@primitive()
def paragraph(tables: Tables, mention: Mentions) -> Numbers:
    """The number of its head's paragraph, from 0."""
    return words.paragraph(tables, head(tables, mention))


@primitive()
def region(tables: Tables, mention: Mentions) -> Strings:
    """The kind of the smallest region that holds its head."""
    return words.region(tables, head(tables, mention))


@primitive("previous")
def previous_mention(tables: Tables, mention: Mentions) -> Mentions:
    """The markable before it."""
    return tables.texts(types.MENTION).previous(mention)


@primitive("next")
def next_mention(tables: Tables, mention: Mentions) -> Mentions:
    """The markable after it."""
    return tables.texts(types.MENTION).next(mention)


@primitive(reach="text")
def earlier(tables: Tables, mention: Mentions) -> MentionBag:
    """All the markables before it, skipped ones too."""
    return tables.texts(types.MENTION).earlier(mention)


@primitive(reach="text")
def later(tables: Tables, mention: Mentions) -> MentionBag:
    """All the markables after it."""
    return tables.texts(types.MENTION).later(mention)


@primitive()
def between(tables: Tables, one: Mentions, other: Mentions) -> MentionBag:
    """The markables between the two."""
    starts, ends = np.minimum(one, other) + 1, np.maximum(one, other)
    return Bag.spanning(starts, ends, len(tables.markables), (one | other) < 0)


@primitive(reach="text")
def all_mentions(tables: Tables) -> MentionBag:
    """The markables of the text."""
    return tables.texts(types.MENTION).whole()


@primitive()
def chain(tables: Tables, mention: Mentions) -> MentionBag:
    """Its chain in the first pass, up to and including itself."""
    order = tables.first_chains.argsort(kind="stable")
    starts = tables.first_chains.take(order).searchsorted(tables.first_chains)
    counts = order.argsort() - starts + 1
    unknown = np.arange(len(order) + 1) == len(order)
    return Bag(np.append(starts, 0), np.append(counts, 0), order, unknown).take(mention)
