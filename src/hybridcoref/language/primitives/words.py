"""Words"""

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.primitives.registry import (
    Numbers,
    Strings,
    Truths,
    WordBag,
    Words,
    primitive,
)
from hybridcoref.language.primitives.structure import ancestors_of, as_numbers, children_of
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import Bag, Column, padded, truth


@primitive()
def text(tables: Tables, word: Words) -> Strings:
    """The word as written, with curly quotes made straight."""
    return tables.column(tables.parse, "forms").take(word)


@primitive()
def lower(tables: Tables, word: Words) -> Strings:
    """The word in lower case."""
    return tables.column(tables.parse, "lower_forms").take(word)


@primitive()
def lemma(tables: Tables, word: Words) -> Strings:
    """Its dictionary form."""
    return tables.column(tables.parse, "lemmas").take(word)


@primitive()
def pos(tables: Tables, word: Words) -> Strings:
    """Its universal part of speech: "NOUN", "PROPN", "PRON", "VERB"..."""
    return tables.column(tables.parse, "pos").take(word)


@primitive()
def tag(tables: Tables, word: Words) -> Strings:
    """Its Penn Treebank tag: "NN", "NNPS", "PRP$"..."""
    return tables.column(tables.parse, "tags").take(word)


@primitive()
def dep(tables: Tables, word: Words) -> Strings:
    """Its relation to its parent, in spaCy's English labels: "nsubj", "dobj", "ROOT"..."""
    return tables.column(tables.parse, "relations").take(word)


@primitive()
def entity_type(tables: Tables, word: Words) -> Strings:
    """The type of the named entity that holds it ("PERSON", "ORG"...), or ""."""
    return tables.column(tables.parse, "entity_types").take(word)


@primitive()
def entity_start(tables: Tables, word: Words) -> Words:
    """The first word of the named entity that holds it."""
    return tables.column(tables.parse, "entities").take(word)


@primitive()
def index(tables: Tables, word: Words) -> Numbers:
    """How many words come before it."""
    return as_numbers(tables.texts(types.WORD).local(word))


@primitive()
def sentence(tables: Tables, word: Words) -> Numbers:
    """The number of its sentence, from 0."""
    return as_numbers(tables.column(tables.parse, "sentences").take(word))


@primitive()
def paragraph(tables: Tables, word: Words) -> Numbers:
    """The number of its paragraph, from 0."""
    return as_numbers(tables.column(tables.parse, "paragraphs").take(word))


def _spaces(tables: Tables) -> Column:
    return np.append(tables.parse.starts[1:] > tables.parse.ends[:-1], [True, True])


@primitive()
def space_after(tables: Tables, word: Words) -> Truths:
    """Whether white space, or the end of the text, follows it."""
    return truth(_spaces(tables).take(word), word < 0)


def _region_labels(tables: Tables, label: str) -> Column:
    column = np.full(len(tables.parse) + 1, -1)
    for region in sorted(tables.regions, key=lambda region: region.start - region.end):
        if (value := getattr(region, label)) is not None:
            first, end = tables.parse.starts.searchsorted([region.start, region.end])
            column[first:end] = tables.vocabulary.intern([value])
    return column


@primitive()
def region(tables: Tables, word: Words) -> Strings:
    """The kind of the smallest region that holds it: "headline", "dateline", "turn"..."""
    return _region_labels(tables, "kind").take(word)


@primitive()
def region_speaker(tables: Tables, word: Words) -> Strings:
    """The speaker of the turn that holds it."""
    return _region_labels(tables, "speaker").take(word)


@primitive(reach="sentence")
def parent(tables: Tables, word: Words) -> Words:
    """The word that it depends on."""
    return tables.column(tables.parse, "heads").take(word)


@primitive(reach="sentence")
def children(tables: Tables, word: Words) -> WordBag:
    """The words that depend on it, in text order."""
    bag: Bag = tables.kept("dependents", lambda: children_of(tables.column(tables.parse, "heads")))
    return bag.take(word)


@primitive(reach="sentence")
def ancestors(tables: Tables, word: Words) -> WordBag:
    """Its parent, that word's parent, and so on."""
    return ancestors_of(tables.column(tables.parse, "heads"), word)


def _edges(tables: Tables, outermost: np.ufunc) -> Column:
    """Each round hands edges twice as far up, so that a deep tree takes few."""
    edges, above = padded(np.arange(len(tables.parse))), tables.column(tables.parse, "heads")
    while len(rows := (above >= 0).nonzero()[0]):
        outermost.at(edges, above.take(rows), edges.take(rows))
        above = above.take(above)
    return edges


@primitive(reach="sentence")
def left_edge(tables: Tables, word: Words) -> Words:
    """The first of the word and all below it."""
    column: Column = tables.kept("left_edges", lambda: _edges(tables, np.minimum))
    return column.take(word)


@primitive(reach="sentence")
def right_edge(tables: Tables, word: Words) -> Words:
    """The last of the word and all below it."""
    column: Column = tables.kept("right_edges", lambda: _edges(tables, np.maximum))
    return column.take(word)


@primitive("previous")
def previous_word(tables: Tables, word: Words) -> Words:
    """The word before it."""
    return tables.texts(types.WORD).previous(word)


@primitive("next")
def next_word(tables: Tables, word: Words) -> Words:
    """The word after it."""
    return tables.texts(types.WORD).next(word)


@primitive(reach="text")
def earlier(tables: Tables, word: Words) -> WordBag:
    """All the words before it."""
    return tables.texts(types.WORD).earlier(word)


@primitive(reach="text")
def later(tables: Tables, word: Words) -> WordBag:
    """All the words after it."""
    return tables.texts(types.WORD).later(word)


@primitive(reach="text")
def all_words(tables: Tables) -> WordBag:
    """The words of the text."""
    return tables.texts(types.WORD).whole()


@primitive()
def span(tables: Tables, first: Words, last: Words) -> WordBag:
    """The words from the first to the last."""
    return Bag.spanning(first, last + 1, len(tables.parse), (first | last) < 0)


def _clean_text(tables: Tables) -> tuple[str, list[int], list[int]]:
    forms, spaces = tables.parse.forms, _spaces(tables)[: len(tables.parse)]
    lengths = np.array([len(form) for form in forms], np.intp)
    ends = (lengths + spaces).cumsum() - spaces
    pieces = (f + " " if space else f for f, space in zip(forms, spaces.tolist(), strict=True))
    return "".join(pieces), (ends - lengths).tolist(), ends.tolist()


@primitive()
def wording(tables: Tables, first: Words, last: Words) -> Strings:
    """The text from the first word to the last, with single spaces and straight quotes."""
    clean, starts, ends = tables.kept("clean_text", lambda: _clean_text(tables))
    pairs = zip(first.tolist(), last.tolist(), strict=True)
    return tables.vocabulary.intern(
        clean[starts[a] : ends[b]] if min(a, b) >= 0 else None for a, b in pairs
    )
