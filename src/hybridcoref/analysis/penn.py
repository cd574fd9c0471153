"""Reading Penn Treebank brackets, in which square brackets may mark stretches of words."""

import re
from dataclasses import dataclass, field

ESCAPES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-"}
_PIECE = re.compile(r"[()\[\]]|[^\s()\[\]]+")
_WRAPPERS = {"", "TOP", "ROOT", "S1"}


@dataclass(eq=False, slots=True)
class Node:
    label: str = ""  # without function tags: NP for NP-TMP
    functions: tuple[str, ...] = ()
    children: list[Node] = field(default_factory=list)
    word: str = ""  # only a leaf has one
    first: int = 0
    last: int = 0
    head: int = 0  # a leaf's own word; the head rules find a phrase's


@dataclass
class Forest:
    roots: list[Node] = field(default_factory=list)
    leaves: list[Node] = field(default_factory=list)
    phrases: list[Node] = field(default_factory=list)  # each after those inside it
    marks: list[tuple[int, int]] = field(default_factory=list)  # first and last word, in text order


def read_forest(source: str) -> Forest:
    """The trees in the source, without their empty elements. Raises ValueError if it is faulty."""
    forest = Forest()
    nodes: list[Node] = []
    marks: list[int] = []
    previous, words = "", 0
    for piece in _PIECE.findall(source):
        if piece == "(":
            nodes.append(Node())
        elif piece == "[":
            marks.append(words)
        elif piece == "]":
            forest.marks.append(_closed_mark(marks, words))
        elif not nodes:
            raise ValueError(f'"{piece}" is outside every tree: check the round brackets before it')
        elif piece == ")":
            _close(nodes.pop(), nodes[-1].children if nodes else forest.roots, forest)
        elif previous == "(":
            nodes[-1].label = piece
        else:
            _check_is_leaf(nodes[-1], piece)
            nodes[-1].word = piece
            words += nodes[-1].label != "-NONE-"
        previous = piece
    if nodes:
        raise ValueError(f'"({nodes[-1].label}" is never closed')
    if marks:
        raise ValueError('a "[" is never closed')
    forest.roots = [root for root in forest.roots if root.label != "-NONE-"]
    forest.marks.sort(key=lambda mark: (mark[0], -mark[1]))
    return forest


def _closed_mark(marks: list[int], words: int) -> tuple[int, int]:
    if not marks:
        raise ValueError('a "]" closes nothing')
    if marks[-1] == words:
        raise ValueError("a pair of square brackets holds no word")
    return marks.pop(), words - 1


def _check_is_leaf(node: Node, word: str) -> None:
    if node.word or node.children or not node.label:
        raise ValueError(f'"{word}" in "({node.label}" needs a tag of its own, as in (NN {word})')


def _close(node: Node, siblings: list[Node], forest: Forest) -> None:
    if node.word and node.children:
        _check_is_leaf(node, node.word)
    if node.label == "-NONE-":
        siblings.append(node)  # so that its parent can tell that it was not written empty
    elif node.word:
        node.first = node.last = node.head = len(forest.leaves)
        forest.leaves.append(node)
        siblings.append(node)
    elif not node.children:
        raise ValueError(f'"({node.label})" holds nothing: give a tag and a word, as in (NN dog)')
    elif not (kept := [child for child in node.children if child.label != "-NONE-"]):
        siblings.append(Node("-NONE-"))
    elif node.label in _WRAPPERS and len(kept) == 1:
        siblings += kept
    else:
        label, *functions = re.split("[-=]", node.label)
        node.label, node.functions = "FRAG" if label in _WRAPPERS else label, tuple(functions)
        node.children, node.first, node.last = kept, kept[0].first, kept[-1].last
        forest.phrases.append(node)
        siblings.append(node)
