"""Parses from Penn Treebank trees, so that a rule can be tested apart from the parser."""

import re
from collections.abc import Iterator

import numpy as np

from hybridcoref.analysis.cleaning import plain
from hybridcoref.analysis.headrules import Dependencies
from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.penn import ESCAPES, Node, read_forest
from hybridcoref.analysis.tagset import default_lemma, universal_pos
from hybridcoref.analysis.tree import Phrase
from hybridcoref.document import Span

_UNESCAPED = {name: bracket for bracket, name in ESCAPES.items()}
_WITH_LEMMA = re.compile(r"([^=]+)=([^=]+)")
_NO_SPACE_BEFORE = re.compile(r"[.,;:?!)\]]+|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)


def parse_brackets(source: str) -> tuple[Parse, list[Span]]:
    """The parse of one or more trees, and the spans of its text that square brackets mark.

    A word's lemma is its lower case, or "be", unless it is given as in (VBD called=call).
    Raises ValueError if the trees are faulty.
    """
    forest = read_forest(plain(source))
    if not forest.roots:
        raise ValueError("there is no tree: write one as in (S (NP (PRP It)) (VP (VBD rained)))")
    tags = [leaf.label for leaf in forest.leaves]
    forms, lemmas = map(list, zip(*map(_form_and_lemma, forest.leaves), strict=True))
    spaced = [form if _NO_SPACE_BEFORE.fullmatch(form) else f" {form}" for form in forms]
    spaced[0] = forms[0]
    ends = np.cumsum([len(form) for form in spaced])
    starts = ends - [len(form) for form in forms]
    found = Dependencies(forest, lemmas)
    sizes = [root.last + 1 - root.first for root in forest.roots]
    parse = Parse(
        text="".join(spaced),
        starts=starts,
        ends=ends,
        forms=forms,
        lemmas=lemmas,
        pos=list(map(universal_pos, forms, tags, found.relations, strict=True)),
        tags=tags,
        relations=found.relations,
        heads=np.array(found.heads, np.intp),
        sentences=np.repeat(np.arange(len(sizes)), sizes),
        paragraphs=np.zeros(len(forms), np.intp),
        entity_types=[""] * len(forms),
        entities=np.full(len(forms), -1),
        brackets=tuple("".join(_written(root)).lstrip() for root in forest.roots),
    )
    return parse, [(int(starts[first]), int(ends[last])) for first, last in forest.marks]


def given_phrases(parse: Parse) -> list[Phrase]:
    """The phrases in `parse.brackets`."""
    forest = read_forest(" ".join(parse.brackets))
    Dependencies(forest, parse.lemmas)
    return [(node.label, node.head, node.first, node.last) for node in forest.phrases]


def _form_and_lemma(leaf: Node) -> tuple[str, str]:
    if given := _WITH_LEMMA.fullmatch(leaf.word):
        return given[1], given[2]
    form = _UNESCAPED.get(leaf.word, leaf.word)
    return form, default_lemma(form, leaf.label)


def _written(root: Node) -> Iterator[str]:
    waiting: list[Node | None] = [root]  # None stands for a closing bracket
    while waiting:
        if (node := waiting.pop()) is None:
            yield ")"
        elif node.word:
            yield f" ({node.label} {node.word})"
        else:
            yield f" ({node.label}"
            waiting += [None, *reversed(node.children)]
