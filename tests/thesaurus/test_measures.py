"""Each measure against a value worked out by hand, from parse to primitive."""

from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from parses import parse
from scipy.sparse import csr_array

from hybridcoref.analysis.thesaurus import save
from hybridcoref.document import Document
from hybridcoref.language.compiler import compile_expression, compile_rules
from hybridcoref.resolution.case import Case
from hybridcoref.thesaurus import measures
from hybridcoref.thesaurus.counting import RULES, TABLES, Counter, joined
from hybridcoref.thesaurus.learning import Settings, learn
from hybridcoref.thesaurus.tally import Names, Observations, Tally

COUNTER = Counter()


def tallied(*texts):
    tallies = {table: Tally() for table in TABLES}
    for text in map(parse, texts):
        for table, observations in COUNTER.count(Document(text.text), text):
            tallies[table].add(observations)
    return tallies


def counts(tally):
    rows, columns, matrix = tally.table()
    return {(rows[r], columns[c]): value for (r, c), value in matrix.todok().items()}


@pytest.fixture
def learned(tmp_path):
    """Learns from some texts, and gives a function that evaluates expressions."""

    def learned(*texts):
        save(tmp_path, *learn(tallied(*texts), Settings(min_count=1, min_pairs=1, min_nouns=1)))
        program, text = compile_rules([RULES], thesaurus=str(tmp_path)), parse("cat/NN/ROOT")
        case = Case(program, Document(text.text), text)
        return lambda source: case.mentions.decoded(compile_expression(source, program))[0]

    return learned


def near(value):
    return pytest.approx(value, rel=2e-3)  # values are stored in half precision


def doing(verb, noun):
    return f"{verb}/VB/ROOT {noun}/NN/dobj/0"


# Eight objects. Car has 3, truck 3 and cake 2; drive, wash, load and eat have 2 each.
OBJECTS = [
    *(doing(verb, "car") for verb in ("drive", "wash", "wash")),
    *(doing(verb, "truck") for verb in ("drive", "load", "load")),
    *(doing(verb, "cake") for verb in ("eat", "eat")),
]


def test_lin(learned):
    value = learned(*OBJECTS)
    drive, own = log(1 * 8 / (3 * 2)), log(2 * 8 / (3 * 2))
    assert value('lin_similarity("car", "truck")') == near(drive / (drive + 2 * own))
    assert value('lin_similarity("Truck", "car")') == near(drive / (drive + 2 * own))
    assert value('lin_similarity("car", "car")') == 1
    assert value('lin_similarity("car", "zebra")') is None


# Three nouns are seen, and two of those are held. Two others are eaten.
GROUPS = {"aa": "see hold", "bb": "see hold pat", "cc": "see rub", "dd": "eat fry", "ee": "eat"}
GROUPED = [doing(verb, noun) for noun, verbs in GROUPS.items() for verb in verbs.split()]


def grouped_similarities():
    """There are 10 objects. See has 3, hold and eat 2, and pat, rub and fry 1."""
    a_see, a_hold = log(10 / 6), log(10 / 4)
    b_see, b_hold, b_pat = log(10 / 9), log(10 / 6), log(10 / 3)
    c_see, c_rub = log(10 / 6), log(10 / 2)
    ab = (b_see + b_hold) / (a_see + a_hold + b_pat)
    ac = a_see / (a_see + a_hold + c_rub)
    bc = b_see / (c_see + b_hold + b_pat + c_rub)
    return ab, ac, bc


def test_lists_of_most_similar_words(learned):
    value = learned(*GROUPED)
    ab, ac, bc = grouped_similarities()
    assert ab > ac > bc
    assert value('lin_similarity("aa", "cc")') == near(ac)
    assert value('lin_similarity("aa", "dd")') == 0
    assert value('similarity_rank("aa", "cc")') == 2
    assert value('similarity_rank("cc", "aa")') == 1
    assert value('similarity_rank("aa", "dd")') is None


def test_relative_feature_focus(learned):
    ab, ac, bc = grouped_similarities()
    a_see, a_hold, b_see, b_hold = ab + ac, ab, ab + bc, ab  # no neighbour shares "pat"
    expected = (b_see + b_hold) / (a_see + a_hold)
    assert learned(*GROUPED)('rff_similarity("aa", "bb")') == near(expected)


def test_pado_and_lapata(learned):
    value = learned(
        "boys/NNS/nsubj/1/boy like/VBP/ROOT cake/NN/dobj/1",
        "girls/NNS/nsubj/1/girl like/VBP/ROOT tea/NN/dobj/1",
        doing("wash", "car"),
    )
    # Boy has like 1 and cake 0.5, and girl has like 1 and tea 0.5. Like has 4 of all 7.
    like, other = log(1 * 7 / (1.5 * 4)), log(0.5 * 7 / (1.5 * 0.5))
    assert value('pl_association("boy", "girl")') == near(like / (like + 2 * other))
    assert value('lin_similarity("boy", "cake")') == 0  # one is a subject and one an object
    assert value('pl_association("boy", "tea")') == near(like / (like + 2 * other))


def then_the(earlier, later):
    return f"{doing('see', earlier)} | the/DT/det/1 {later}/NN/nsubj/2 fell/VBD/ROOT//fall"


def test_they_with_both_statistics(learned):
    pairs = [("truck", "vehicle")] * 3 + [("oak", "vehicle"), ("truck", "tree")]
    value = learned(*(then_the(*pair) for pair in [*pairs, *[("oak", "tree")] * 5]))
    assert value('they_mi("vehicle", "truck")') == near(log(3 * 10 / (4 * 4)))
    cells = [(3, 1.6), (1, 2.4), (1, 2.4), (5, 3.6)]  # observed, and expected by chance
    assert value('they_g2("vehicle", "truck")') == near(2 * sum(o * log(o / e) for o, e in cells))
    assert value('they_mi("vehicle", "oak")') == value('they_g2("vehicle", "oak")') == 0
    assert value('they_mi("truck", "vehicle")') is None


def test_they_looks_back_two_sentences_from_a_new_head():
    far = " | ".join([doing("see", "oak"), doing("see", "elm"), then_the("fir", "tree")])
    assert counts(tallied(far, then_the("van", "van"))["they"]).keys() == {
        ("tree", "elm"),
        ("tree", "fir"),
    }


def such_as(general, specific):
    return f"{general}s/NNS/ROOT//{general} such/JJ/amod/2 as/IN/prep/0 {specific}/NN/pobj/2"


def is_a(specific, general):
    return f"{specific}/NN/nsubj/1 is/VBZ/ROOT//be a/DT/det/3 {general}/NN/attr/1"


def test_patterns_are_combined_with_the_evidence_against(learned):
    other = "steel/NN/ROOT and/CC/cc/0 other/JJ/amod/3 metals/NNS/conj/0/metal"
    value = learned(such_as("metal", "steel"), other, is_a("metal", "steel"), is_a("steel", "good"))
    assert value('isa_score("steel", "metal")') == near((1 + 1 - 0.5) / (1.5 + 0.5 + 1))
    assert value('isa_score("steel", "good")') == near(0.5 / 3)
    assert value('isa_score("metal", "steel")') is None


def test_a_name_stands_for_its_class_except_in_patterns():
    tallies = tallied(
        "islands/NNS/ROOT//island like/IN/prep/0 New/NNP/compound/3//GPE Guinea/NNP/pobj/1//GPE "
        "and/CC/cc/3 Java/NNP/conj/3//B-GPE",
        "thank/VB/ROOT Omar/NNP/dobj/0//PERSON",
    )
    assert counts(tallies["isa"]) == {("new guinea", "island"): 0.5, ("java", "island"): 0.5}
    assert counts(tallies["lin"])["(person)", "dobj of thank"] == 1
    assert counts(tallies["frequency"])["(location)", ""] == 2


@given(arrays(float, (6, 4), elements=st.sampled_from([0, 0, 1, 2, 3.5])), st.integers(1, 7))
def test_most_similar_agrees_with_the_definition(weights, limit):
    found = measures.most_similar(csr_array(weights), limit).toarray()
    for row, own in enumerate(weights):
        others = [other for n, other in enumerate(weights) if n != row and (other * own).any()]
        values = [np.minimum(own, o).sum() / np.maximum(own, o).sum() for o in others]
        assert sorted(found[row][found[row] > 0]) == pytest.approx(sorted(values)[-limit:])


def test_a_full_tally_forgets_rare_pairs_and_keeps_frequent_ones():
    tally, places = Tally(limit=400), np.arange(2)
    for number in range(500):
        rows, columns = ["car", f"rare {number}"], ["drive", f"odd {number}"]
        tally.add(Observations(Names(rows, places), Names(columns, places)))
    kept = counts(tally)
    assert kept["car", "drive"] == 500
    assert len(tally.table()[0]) < 25
    assert all(row.split()[1:] == column.split()[1:] for row, column in kept)


def test_they_does_not_look_into_the_text_before():
    texts = doing("see", "oak"), then_the("elm", "tree")
    document, together = (
        joined([Document(parse(t).text) for t in texts]),
        parse(texts[0], "", texts[1]),
    )
    assert dict(COUNTER.count(document, together))["they"].columns.strings == ["elm"]
