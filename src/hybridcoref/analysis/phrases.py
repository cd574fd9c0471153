"""Penn-like phrase trees made from ClearNLP dependencies."""

from bisect import bisect
from functools import cache

import numpy as np
lazy import nltk
lazy from nltk import Tree

from hybridcoref.analysis.brackets import given_phrases
from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.projection import CLOSER, CONJOINED_CLAUSE, OPENER, WH_PHRASE, project
from hybridcoref.analysis.tagset import SUBJECTS
from hybridcoref.analysis.tree import Phrase, PhraseTree, assemble

_ARGUMENTS = {"nsubj", "nsubjpass", "expl", "dobj", "pobj", "attr", "appos", "poss", "dative"}
# In these relations a word is a phrase only if it has dependents.
_BARE = {"det", "predet", "amod", "compound", "nmod", "nummod", "quantmod", "case", "punct"}
_BARE |= {"aux", "auxpass", "neg", "prt", "mark", "cc", "preconj"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}
_CATEGORIES = {
    "VERB": "VP",
    "AUX": "VP",
    "ADP": "PP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
    "SCONJ": "ADVP",
}
_PAIRED = {"-LRB-": OPENER, "``": OPENER, "-RRB-": CLOSER, "''": CLOSER}
_WH_TAGS = {"WDT", "WP", "WP$", "WRB"}


def build_tree(parse: Parse) -> PhraseTree:
    return assemble(parse, given_phrases(parse) if parse.brackets else _projected(parse))


def as_nltk(parse: Parse, tree: PhraseTree, sentence: int) -> nltk.Tree:
    root = int(np.flatnonzero(tree.parents < 0)[sentence])
    made = {node: Tree(tree.labels[node], []) for node in range(root, tree.subtree_ends[root])}
    for node, subtree in made.items():
        if node != root:
            made[tree.parents[node]].append(subtree)
        if tree.subtree_ends[node] == node + 1:
            subtree.append(parse.forms[tree.head_words[node]])
    return made[root]


def _projected(parse: Parse) -> list[Phrase]:
    """Grow each word's phrases over the dependents that touch them, from the leaves up.

    Any other dependent moves up to the word's head, so crossing arcs still give nested phrases.
    """
    heads = parse.heads.tolist()
    dependents: list[list[int]] = [[] for _ in range(len(parse) + 1)]  # the last holds the roots
    for word, head in enumerate(heads):
        dependents[head].append(word)
    top_down = dependents[-1].copy()
    for word in top_down:
        top_down += dependents[word]

    kinds = list(map(_kind, parse.relations, parse.pos, parse.tags, strict=True))
    roles = _roles(parse, heads, dependents)
    firsts, lasts = list(range(len(parse))), list(range(len(parse)))
    phrases: list[Phrase] = []
    for word in reversed(top_down):
        category, is_bare = kinds[word]
        if not (below := dependents[word]) and is_bare:
            continue
        below.sort()
        middle = bisect(below, word)
        left = _touching(below[:middle][::-1], word, lasts, firsts, -1)
        right = _touching(below[middle:], word, firsts, lasts, 1)
        left_roles, right_roles = tuple([roles[w] for w in left]), tuple([roles[w] for w in right])
        for label, before, after in project(
            category, parse.relations[word], left_roles, right_roles
        ):
            first = firsts[left[before - 1]] if before else word
            last = lasts[right[after - 1]] if after else word
            phrases.append((label, word, first, last))
        firsts[word], lasts[word] = first, last
        if before + after < len(below):
            dependents[heads[word]] += below[: middle - before] + below[middle + after :]
    return phrases


def _touching(
    outwards: list[int], edge: int, near: list[int], far: list[int], step: int
) -> list[int]:
    """The dependents on one side of a word, as far as their phrases leave no gap."""
    for count, word in enumerate(outwards):
        if near[word] != edge + step:
            return outwards[:count]
        edge = far[word]
    return outwards


@cache
def _kind(relation: str, pos: str, tag: str) -> tuple[str, bool]:
    """The category of a word's lowest phrase, and whether the word can do without one."""
    if relation in ("prep", "agent") or (relation == "dative" and pos == "ADP"):
        return "PP", False
    if relation in _BARE:
        modifier = "NML" if pos in _NOMINAL or relation in ("compound", "nmod") else "ADJP"
        return modifier, True
    if relation in _ARGUMENTS or pos in _NOMINAL or tag in ("DT", "$"):
        return "NP", False
    return _CATEGORIES.get(pos, "ADVP"), pos not in _CATEGORIES


def _roles(parse: Parse, heads: list[int], dependents: list[list[int]]) -> list[str]:
    roles = parse.relations.copy()
    for word, (relation, tag) in enumerate(zip(parse.relations, parse.tags, strict=True)):
        if relation == "punct":
            roles[word] = _PAIRED.get(tag, relation)
        elif relation == "conj":
            if any(parse.relations[dependent] in SUBJECTS for dependent in dependents[word]):
                roles[word] = CONJOINED_CLAUSE
        elif tag in _WH_TAGS:
            _mark_fronted(word, parse, heads, roles)
    return roles


def _mark_fronted(word: int, parse: Parse, heads: list[int], roles: list[str]) -> None:
    """Find the phrase that a wh-word brings to the front of its clause, as in "with whose dog"."""
    while heads[word] >= 0 and parse.pos[heads[word]] not in ("VERB", "AUX"):
        word = heads[word]
    if word < heads[word] and roles[word] not in SUBJECTS:
        roles[word] = WH_PHRASE
