import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parses import parse

from hybridcoref.analysis.phrases import as_nltk, build_tree


def drawn(source):
    """The tree without its tags."""
    words = parse(source)

    def draw(node):
        if isinstance(node[0], str):
            return node[0]
        return f"[{node.label()} {' '.join(map(draw, node))}]"

    return draw(as_nltk(words, build_tree(words), 0))


TREES = {
    "Omar/NNP/nsubj/1 blamed/VBD/ROOT him/PRP/dobj/1 ././punct/1": (
        "[S [NP Omar] [VP blamed [NP him]] .]"
    ),
    "He/PRP/nsubj/3 may/MD/aux/3 be/VB/auxpass/3 seen/VBN/ROOT in/IN/prep/3 Rome/NNP/pobj/4": (
        "[S [NP He] [VP may [VP be [VP [VP seen] [PP in [NP Rome]]]]]]"
    ),
    "Zelda/NNP/poss/2 's/POS/case/0 map/NN/ROOT of/IN/prep/2 Peru/NNP/pobj/3": (
        "[NP [NP [NP Zelda 's] map] [PP of [NP Peru]]]"
    ),
    "Omar/NNP/nsubj/5 ,/,/punct/0 my/PRP$/poss/3 son/NN/appos/0 ,/,/punct/0 left/VBD/ROOT": (
        "[S [NP [NP Omar] , [NP [NP my] son]] , [VP left]]"
    ),
    "Al/NNP/ROOT ,/,/punct/0 Bo/NNP/conj/0 and/CC/cc/2 Cy/NNP/conj/2 ././punct/0": (
        "[FRAG [NP [NP Al] , [NP Bo] and [NP Cy]] .]"
    ),
    "Al/NNP/nsubj/1 came/VBD/ROOT and/CC/cc/1 saw/VBD/conj/1 it/PRP/dobj/3": (
        "[S [NP Al] [VP [VP came] and [VP saw [NP it]]]]"
    ),
    "Al/NNP/nsubj/1 came/VBD/ROOT and/CC/cc/1 Bo/NNP/nsubj/4 left/VBD/conj/1": (
        "[S [S [NP Al] [VP came]] and [S [NP Bo] [VP left]]]"
    ),
    "Al/NNP/nsubj/1 said/VBD/ROOT that/IN/mark/4 he/PRP/nsubj/4 left/VBD/ccomp/1": (
        "[S [NP Al] [VP said [SBAR that [S [NP he] [VP left]]]]]"
    ),
    "men/NNS/ROOT whom/WP/dobj/3 I/PRP/nsubj/3 met/VBD/relcl/0": (
        "[NP [NP men] [SBAR [NP whom] [S [NP I] [VP met]]]]"
    ),
    "Did/VBD/aux/2 he/PRP/nsubj/2 try/VB/ROOT to/TO/aux/4 go/VB/xcomp/2": (
        "[S Did [NP he] [VP try [S [VP to [VP go]]]]]"
    ),
    "Acme/NNP/nsubj/4 (/-LRB-/punct/0 AC/NNP/appos/0 )/-RRB-/punct/0 fell/VBD/ROOT": (
        "[S [NP [NP Acme] ( [NP AC] )] [VP fell]]"
    ),
    # The relative clause's arc crosses the verb's.
    "men/NNS/nsubj/1 came/VBD/ROOT who/WP/nsubj/3 sang/VBD/relcl/0": (
        "[S [NP men] [VP [VP came] [SBAR [S [NP who] [VP sang]]]]]"
    ),
}


@pytest.mark.parametrize(("source", "tree"), TREES.items())
def test_constructions(source, tree):
    assert drawn(source) == tree


def test_a_first_conjunct_has_a_phrase_with_and_without_the_others():
    tree = build_tree(parse("old/JJ/amod/1 Al/NNP/ROOT and/CC/cc/1 Bo/NNP/conj/1 ././punct/1"))
    nodes = [tree.leaves[1], tree.phrases[1], tree.coordinations[1], tree.coordinations[3]]
    spans = [(tree.first_words[node], tree.last_words[node]) for node in nodes]
    assert spans == [(1, 1), (0, 1), (0, 3), (3, 3)]


def test_no_words_give_no_nodes():
    assert build_tree(parse()).labels == []


def test_depth_is_no_obstacle():
    chain = " ".join(f"of/IN/prep/{2 * n} it/PRP/pobj/{2 * n + 1}" for n in range(3000))
    tree = build_tree(parse(f"top/NN/ROOT {chain}"))
    assert tree.last_words[tree.phrases[2]] == 6000


RELATIONS = "nsubj dobj pobj prep aux conj cc preconj punct det poss appos relcl mark advmod dep"
TAGS = "NN PRP VBD MD IN JJ RB CC DT WP WRB , -LRB- -RRB- UH"


@st.composite
def sentences(draw):
    """Any tree over the words, crossing arcs included."""
    order = draw(st.permutations(range(draw(st.integers(1, 10)))))
    words = {}
    for place, word in enumerate(order):
        tag, relation = (draw(st.sampled_from(names.split())) for names in (TAGS, RELATIONS))
        arc = f"{relation}/{draw(st.sampled_from(order[:place]))}" if place else "ROOT"
        words[word] = f"w{word}/{tag}/{arc}"
    return " ".join(words[word] for word in sorted(words))


@settings(max_examples=200)
@given(st.lists(sentences(), min_size=1, max_size=3))
def test_any_parse_gives_one_sound_tree_for_each_sentence(sources):
    words = parse(*sources)
    tree = build_tree(words)
    nodes = np.arange(len(tree.labels))
    assert [tree.labels[leaf] for leaf in tree.leaves] == words.tags
    assert words.sentences[tree.first_words[tree.parents < 0]].tolist() == list(range(len(sources)))
    assert (words.sentences[tree.first_words] == words.sentences[tree.last_words]).all()
    for node in np.setdiff1d(nodes, tree.leaves):
        children = nodes[tree.parents == node]
        assert [*children, tree.subtree_ends[node]] == [node + 1, *tree.subtree_ends[children]]
        assert [*tree.first_words[children], tree.last_words[node] + 1] == [
            tree.first_words[node],
            *(tree.last_words[children] + 1),
        ]
        assert tree.head_words[node] in tree.head_words[children]
    for column in (tree.leaves, tree.phrases, tree.coordinations):
        assert tree.head_words[column].tolist() == list(range(len(words)))
    assert ((tree.coordinations <= tree.phrases) & (tree.phrases <= tree.leaves)).all()
