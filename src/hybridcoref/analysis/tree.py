"""The phrase trees of a text, as columns with one row for each node."""

from dataclasses import dataclass

from hybridcoref.analysis.parse import Indexes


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
