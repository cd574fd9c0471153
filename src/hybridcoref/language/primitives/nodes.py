"""Nodes of the phrase tree"""

from hybridcoref.language.primitives.registry import (
    NodeBag,
    Nodes,
    Numbers,
    Strings,
    Truths,
    Words,
    primitive,
)
from hybridcoref.language.primitives.structure import ancestors_of, children_of
from hybridcoref.language.primitives.words import sentence as sentence_of_word
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import Bag, truth


@primitive(reach="sentence")
def leaf(tables: Tables, word: Words) -> Nodes:
    """The node labelled with the word's tag."""
    return tables.column(tables.tree, "leaves").take(word)


@primitive(reach="sentence")
def phrase(tables: Tables, word: Words) -> Nodes:
    """The highest node that the word heads, short of a coordination."""
    return tables.column(tables.tree, "phrases").take(word)


@primitive(reach="sentence")
def whole_phrase(tables: Tables, word: Words) -> Nodes:
    """The highest node that the word heads, with any conjuncts."""
    return tables.column(tables.tree, "coordinations").take(word)


@primitive()
def label(tables: Tables, node: Nodes) -> Strings:
    """Its category: "S", "SBAR", "VP", "NP", "PP"..., or the tag of a leaf."""
    return tables.column(tables.tree, "labels").take(node)


@primitive(reach="sentence")
def head(tables: Tables, node: Nodes) -> Words:
    """Its head word."""
    return tables.column(tables.tree, "head_words").take(node)


@primitive(reach="sentence")
def first_word(tables: Tables, node: Nodes) -> Words:
    """Its first word."""
    return tables.column(tables.tree, "first_words").take(node)


@primitive(reach="sentence")
def last_word(tables: Tables, node: Nodes) -> Words:
    """Its last word."""
    return tables.column(tables.tree, "last_words").take(node)


@primitive()
def sentence(tables: Tables, node: Nodes) -> Numbers:
    """The number of its sentence, from 0."""
    return sentence_of_word(tables, head(tables, node))


@primitive(reach="sentence")
def parent(tables: Tables, node: Nodes) -> Nodes:
    """The node above it."""
    return tables.column(tables.tree, "parents").take(node)


@primitive(reach="sentence")
def children(tables: Tables, node: Nodes) -> NodeBag:
    """The nodes just below it, in text order."""
    bag: Bag = tables.kept("daughters", lambda: children_of(tables.column(tables.tree, "parents")))
    return bag.take(node)


@primitive(reach="sentence")
def ancestors(tables: Tables, node: Nodes) -> NodeBag:
    """Its parent, that node's parent, and so on."""
    return ancestors_of(tables.column(tables.tree, "parents"), node)


@primitive()
def dominates(tables: Tables, upper: Nodes, lower: Nodes) -> Truths:
    """Whether the lower node is the upper one, or anywhere below it."""
    ends = tables.column(tables.tree, "subtree_ends").take(upper)
    return truth((upper <= lower) & (lower < ends), (upper | lower) < 0)
