from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parses import parse

from hybridcoref.analysis.gold import gold_parse
from hybridcoref.analysis.parsing import parse_documents, tokens_of
from hybridcoref.analysis.phrases import as_nltk, build_tree
from hybridcoref.corpora.reading import read_corpus
from hybridcoref.document import Document
from hybridcoref.errors import InputError


def universal(source):
    """A corpus document whose words are written as for `parse`, with UD's heads and relations."""
    words = parse(source)
    arcs = zip(tokens_of(words), words.heads.tolist(), words.relations, strict=True)
    tokens = tuple(replace(token, head=head, relation=relation) for token, head, relation in arcs)
    return Document(words.text, id="doc", tokens=tokens), words


def with_bits(source, bits):
    words = parse(source)
    pairs = zip(tokens_of(words), bits.split(), strict=True)
    tokens = tuple(replace(token, parse_bit=bit, pos=None) for token, bit in pairs)
    return Document(words.text, id="doc", tokens=tokens), words


def arcs(parse):
    rows = zip(parse.forms, parse.relations, parse.heads, strict=True)
    return " ".join(f"{form}/{rel}/{parse.forms[head]}" for form, rel, head in rows if head >= 0)


CONVERSIONS = {
    "Al/NNP/nsubj/4 is/VBZ/cop/4 not/RB/advmod/4 a/DT/det/4 man/NN/root ././punct/4": (
        "Al/nsubj/is not/neg/is a/det/man man/attr/is ./punct/is"
    ),
    "Al/NNP/nsubj/3 is/VBZ/cop/3 in/IN/case/3 Rome/NNP/root": (
        "Al/nsubj/is in/prep/is Rome/pobj/in"
    ),
    "Ada/NNP/nmod:poss/3 King/NNP/flat/0 's/POS/case/0 cat/NN/root": (
        "Ada/compound/King King/poss/cat 's/case/King"
    ),
    "Al/NNP/root ,/,/punct/2 Bo/NNP/conj/0 and/CC/cc/4 Cy/NNP/conj/0": (
        ",/punct/Al Bo/conj/Al and/cc/Bo Cy/conj/Bo"
    ),
    "go/VB/root to/IN/case/2 Rome/NNP/obl/0 and/CC/cc/5 from/IN/case/5 Oslo/NNP/conj/2": (
        "to/prep/go Rome/pobj/to and/cc/to from/conj/to Oslo/pobj/from"
    ),
    "There/EX/expl/1 is/VBZ/root tea/NN/nsubj/1": "There/expl/is tea/attr/is",
    "It/PRP/expl/2 is/VBZ/cop/2 hard/JJ/root to/TO/mark/4 go/VB/csubj/2": (
        "It/nsubj/is hard/acomp/is to/aux/go go/xcomp/is"
    ),
    "It/PRP/nsubj:pass/2 was/VBD/aux:pass/2 sold/VBN/root by/IN/case/4 Al/NNP/obl:agent/2": (
        "It/nsubjpass/sold was/auxpass/sold by/agent/sold Al/pobj/by"
    ),
}


@pytest.mark.parametrize(("source", "expected"), CONVERSIONS.items())
def test_universal_dependencies_become_clearnlp(source, expected):
    assert arcs(gold_parse(*universal(source))) == expected


def test_names_are_carried_over_by_offsets():
    document, _ = universal("See/VB/root Ada/NNP/obj/0 King/NNP/flat/1 ././punct/0")
    automatic = parse("See/VB/ROOT Ada_King/NNP/dobj/0//PERSON ././punct/0")
    gold = gold_parse(document, automatic)
    assert gold.entity_types == ["", "PERSON", "PERSON", ""]
    assert gold.entities.tolist() == [-1, 1, 1, -1]


def test_parse_bits_give_the_tree_and_the_heads():
    source = "Al/NNP/dep/1 saw/VBD/ROOT [/-LRB-/dep/1 it/PRP/dep/1"
    gold = gold_parse(*with_bits(source, "(TOP(S(NP*) (VP* * (NP*))))"))
    assert arcs(gold) == "Al/nsubj/saw [/punct/saw it/dobj/saw"
    assert as_nltk(gold, build_tree(gold), 0).pformat(margin=99) == (
        "(S (NP (NNP Al)) (VP (VBD saw) (-LRB- [) (NP (PRP it))))"
    )


@pytest.mark.parametrize(
    ("bits", "cause"),
    [("* *", "no syntax trees"), ("(S* *", "never closed"), ("(NP*) (VP*)", "one tree of each")],
)
def test_faulty_parse_bits(bits, cause):
    with pytest.raises(InputError, match=f"doc has .*{cause}"):
        gold_parse(*with_bits("Al/NNP/nsubj/1 left/VBD/ROOT", bits))


def test_a_corpus_without_trees_is_refused():
    words = parse("Al/NNP/ROOT")
    for tokens in ((), tokens_of(words)):
        with pytest.raises(InputError, match="no syntax trees"):
            gold_parse(Document(words.text, tokens=tokens), words)
    assert len(gold_parse(Document(""), parse())) == 0


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="do not lead to a root"):
        gold_parse(*universal("a/NN/dep/1 b/NN/dep/0 c/NN/root"))


@given(st.data())
def test_any_tree_is_converted_to_a_tree(data):
    order = data.draw(st.permutations(range(8)))
    relations = st.sampled_from(["cop", "case", "conj", "cc", "flat", "punct", "nsubj", "mark"])
    words = {
        word: f"w/{data.draw(st.sampled_from(['NN', 'IN', 'VBG', 'JJ']))}/"
        + (f"{data.draw(relations)}/{data.draw(st.sampled_from(order[:n]))}" if n else "root")
        for n, word in enumerate(order)
    }
    gold = gold_parse(*universal(" ".join(words[word] for word in range(8))))
    tree = build_tree(gold)
    assert (tree.first_words[0], tree.last_words[0]) == (0, 7)
    assert gold.relations.count("ROOT") == 1


def test_converted_gold_trees_mostly_agree_with_the_parser(shared, nlp):
    documents = read_corpus([shared / "data/gum/ontogum/dev/GUM_bio_byron.conllu"])
    [(document, automatic)] = parse_documents(nlp, documents)
    found, gold = (
        {
            arc
            for arc in zip(p.starts, p.starts[p.heads], p.relations, strict=True)
            if arc[2] != "punct"
        }
        for p in (automatic, gold_parse(document, automatic))
    )
    assert len(found & gold) > 0.75 * len(gold)
