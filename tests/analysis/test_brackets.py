import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref.analysis.brackets import parse_brackets
from hybridcoref.analysis.phrases import as_nltk, build_tree


def arcs(source):
    parse, _ = parse_brackets(source)
    rows = zip(parse.forms, parse.relations, parse.heads, strict=True)
    return " ".join(f"{form}/{rel}/{parse.forms[head]}" for form, rel, head in rows if head >= 0)


def test_square_brackets_mark_words_and_phrases():
    parse, spans = parse_brackets(
        "(S (NP (NNP [Omar])) (VP (VBD blamed) [(NP (PRP$ [his]) (NN dog))]) (. .))"
        "( (S [(NP-SBJ (PRP It))] (VP (VBD did) (RB n’t) (VP (-NONE- *)))) )"
    )
    assert parse.text == "Omar blamed his dog. It didn't"
    assert [parse.text[start:end] for start, end in spans] == ["Omar", "his dog", "his", "It"]
    assert parse.sentences.tolist() == [0] * 5 + [1] * 3


def test_the_phrase_tree_is_the_one_given():
    given = (
        "(S (NP (NP (NNP Al)) (CC and) (NP (NNP Bo))) (VP (VBD sat) (PP (IN on) (NP (PRP it)))))"
    )
    parse, _ = parse_brackets(given)
    tree = build_tree(parse)
    assert as_nltk(parse, tree, 0).pformat(margin=999) == given
    assert (tree.phrases[0], tree.coordinations[0]) == (2, 1)


ARCS = {
    "(S (NP (NP (NNP Al) (POS 's)) (JJ old) (NN dog)) (VP (VBZ is) (RB not) (NP (NN fun))))": (
        "Al/poss/dog 's/case/Al old/amod/dog dog/nsubj/is not/neg/is fun/attr/is"
    ),
    "(S (NP (PRP It)) (VP (MD may) (VP (VB be) (VP (VBN sold) (PP (IN by) (NP (NNP Al)))))))": (
        "It/nsubjpass/sold may/aux/sold be/auxpass/sold by/agent/sold Al/pobj/by"
    ),
    "(NP (NP (NNP Al)) (, ,) (NP (DT a) (NN tax) (NN man)))": (
        ",/punct/Al a/det/man tax/compound/man man/appos/Al"
    ),
    "(NP (NP (NNP Al)) (, ,) (NP (NNP Bo)) (CC and) (NP (NNP Cy)))": (
        ",/punct/Al Bo/conj/Al and/cc/Bo Cy/conj/Bo"
    ),
    "(NP (DT the) (NNS cats) (CC and) (NNS dogs))": "the/det/cats and/cc/cats dogs/conj/cats",
    "(NP (JJ red) (CC and) (JJ blue) (NNS cars))": "red/amod/cars and/cc/cars blue/amod/cars",
    "(NP (NP (NNS men)) (SBAR (WHNP (WP who)) (S (VP (VBD left)))))": (
        "who/nsubj/left left/relcl/men"
    ),
    "(NP (NP (NNS men)) (SBAR (WHNP (WP whom)) (S (NP (PRP I)) (VP (VBD met)))))": (
        "whom/dobj/met I/nsubj/met met/relcl/men"
    ),
    "(VP (VB say) (SBAR (IN that) (S (NP (EX there)) (VP (VBZ is) (NP (NN tea))))))": (
        "that/mark/is there/expl/is is/ccomp/say tea/attr/is"
    ),
    "(VP (VB try) (S (VP (TO to) (VP (VB give) (NP (PRP him)) (NP (NN tea))))))": (
        "to/aux/give give/xcomp/try him/dative/give tea/dobj/give"
    ),
    "(SQ (VBZ Is) (NP (PRP he)) (NP (NN king)))": "he/nsubj/Is king/attr/Is",
    "(VP (VBD became=become) (NP (NN king)))": "king/attr/became",
}


@pytest.mark.parametrize(("source", "expected"), ARCS.items())
def test_heads_and_relations(source, expected):
    assert arcs(source) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "there is no tree"),
        ("(S (NP (NN dog))", '"(S" is never closed'),
        ("(NN dog))", '")" is outside every tree'),
        ("(NP the dog)", '"dog" in "(NP" needs a tag'),
        ("(NP the (NN dog))", '"the" in "(NP" needs a tag'),
        ("(S (NP))", '"(NP)" holds nothing'),
        ("(NN [dog)", '"[" is never closed'),
        ("(NN dog])", '"]" closes nothing'),
        ("(NN [] dog)", "holds no word"),
    ],
)
def test_a_faulty_tree_is_refused_with_its_cause(source, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        parse_brackets(source)


def test_depth_is_no_obstacle():
    parse, _ = parse_brackets("(NP " * 5000 + "(NN dog)" + ")" * 5000)
    assert len(build_tree(parse).labels) == 5001


LEAVES = st.sampled_from(["(NN a)", "(VBD b)", "(CC and)", "(, ,)", "(IN c)", "(-NONE- *)"])
PHRASES = st.sampled_from(["S", "NP", "VP", "PP", "SBAR", "X", ""])
TREES = st.recursive(
    LEAVES,
    lambda below: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        PHRASES,
        st.lists(below, min_size=1, max_size=5),
    ),
    max_leaves=15,
)


@given(TREES)
def test_each_phrase_has_one_word_whose_head_is_outside_it(source):
    parse, _ = parse_brackets(f"(S (NN x) {source})")
    tree = build_tree(parse)
    for head, first, last in zip(tree.head_words, tree.first_words, tree.last_words, strict=True):
        words = range(first, last + 1)
        assert [word for word in words if parse.heads[word] not in words] == [head]


@given(st.lists(st.sampled_from(["(", ")", "[", "]", "NP", "NN", "-NONE-", "a=b", "(NN a)"])))
def test_anything_else_raises_only_our_error(pieces):
    try:
        parse, spans = parse_brackets(" ".join(pieces))
    except ValueError as error:
        assert re.search("tree|closed|closes|holds|needs a tag", str(error))
    else:
        assert all(0 <= start < end <= len(parse.text) for start, end in spans)
        assert len(build_tree(parse).leaves) == len(parse)
