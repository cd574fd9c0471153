"""Phrase trees in brackets, as a rule's example may give them."""

from collections.abc import Sequence

import numpy as np

from hybridcoref.analysis.penn import ESCAPES
from hybridcoref.document import Mention
from hybridcoref.language.tables import Tables

WIDTH = 80


def phrase_trees(tables: Tables, mentions: Sequence[Mention] = ()) -> list[str]:
    """Those of the sentences that hold the mentions, or of all sentences."""
    tree, parse = tables.tree, tables.parse
    roots = np.flatnonzero(tree.parents < 0)
    if mentions and len(roots):
        starts = parse.starts[tree.first_words[roots]]
        roots = np.unique(roots[starts.searchsorted([m.start for m in mentions], "right") - 1])
    return [_bracketed(tables, root) for root in roots.tolist()]


def _bracketed(tables: Tables, root: int) -> str:
    """Built from the leaves up, since a tree may be deeper than Python's stack."""
    tree, end = tables.tree, tables.tree.subtree_ends[root]
    children: dict[int, list[list[str]]] = {}
    for node in reversed(range(root, end)):
        label, parts = tree.labels[node], children.pop(node, [])[::-1]
        form = tables.parse.forms[tree.head_words[node]]
        inner = [text for part in parts for text in part] or [ESCAPES.get(form, form)]
        lines = [f"({label} {' '.join(inner)})"]
        if parts and (len(inner) > len(parts) or len(lines[0]) > WIDTH):
            lines = [f"({label}", *(f"  {text}" for text in inner[:-1]), f"  {inner[-1]})"]
        children.setdefault(tree.parents[node], []).append(lines)
    return "\n".join(lines)
