"""The phrase trees of a text, as columns with one row for each node."""

from dataclasses import dataclass

import numpy as np

from hybridcoref.analysis.parse import Indexes, Parse


@dataclass(frozen=True)
class PhraseTree:
    """Nodes are numbered in preorder, so `a` dominates `b` when a <= b < subtree_ends[a]."""

    labels: list[str]  # S, SBAR, VP, NP, PP, ADJP, ADVP..., or the tag of a single word
    parents: Indexes  # -1 for the root of a sentence
    subtree_ends: Indexes
    head_words: Indexes
    first_words: Indexes
    last_words: Indexes
    # One row for each word:
    leaves: Indexes  # the node labelled with the word's tag
    phrases: Indexes  # the highest node that the word heads, short of a coordination
    coordinations: Indexes  # the highest node that the word heads


# A phrase as its label, head word, first word and last word.
Phrase = tuple[str, int, int, int]


def assemble(parse: Parse, phrases: list[Phrase]) -> PhraseTree:
    """The tree of properly nested phrases, each of which is listed after those inside it."""
    words = np.arange(len(parse))
    labels, *columns = zip(*phrases, strict=True) if phrases else ((), (), (), ())
    heads, firsts, lasts = (np.append(words, np.array(column, np.intp)) for column in columns)
    order = np.lexsort((-np.arange(len(heads)), -lasts, firsts))
    heads, firsts, lasts = heads[order], firsts[order], lasts[order]
    names = np.array([*parse.tags, *labels], dtype=object)[order]
    subtree_ends = np.searchsorted(firsts, lasts, side="right")
    leaves = np.flatnonzero(order < len(parse))
    # A fragment only gathers the punctuation around its phrase.
    headed = names != "FRAG"
    single = headed & (lasts < _first_conjuncts(parse)[heads])
    return PhraseTree(
        labels=names.tolist(),
        parents=_parents(subtree_ends),
        subtree_ends=subtree_ends,
        head_words=heads,
        first_words=firsts,
        last_words=lasts,
        leaves=leaves,
        phrases=_least(leaves, heads[single], np.flatnonzero(single)),
        coordinations=_least(leaves, heads[headed], np.flatnonzero(headed)),
    )


def _parents(subtree_ends: Indexes) -> Indexes:
    """A node's parent is the last node before it that is one level higher."""
    size = len(subtree_ends)
    nodes = np.arange(size)
    depths = nodes - np.cumsum(np.bincount(subtree_ends, minlength=size))[:size]
    places = depths * size + nodes
    by_level = np.sort(places)
    above = by_level[np.searchsorted(by_level, places - size) - 1]
    return np.where(depths > 0, above - (depths - 1) * size, -1)


def _first_conjuncts(parse: Parse) -> Indexes:
    """The first later conjunct of each word, or the number of words if it has none."""
    conjuncts = np.flatnonzero(np.array(parse.relations, dtype=object) == "conj")
    conjuncts = conjuncts[(parse.heads[conjuncts] >= 0) & (parse.heads[conjuncts] < conjuncts)]
    return _least(np.full(len(parse), len(parse)), parse.heads[conjuncts], conjuncts)


def _least(defaults: Indexes, words: Indexes, values: Indexes) -> Indexes:
    least = defaults.copy()
    np.minimum.at(least, words, values)
    return least
