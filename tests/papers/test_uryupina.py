"""The thesis's features and its worked values. docs/uryupina.md explains those that differ."""

import re
from functools import cache
from math import log
from pathlib import Path

import numpy as np
import pytest
from parses import parse

from hybridcoref.document import Document
from hybridcoref.language.compiler import compile_rules
from hybridcoref.language.expression import MENTION
from hybridcoref.profile import read_profile
from hybridcoref.resolution.case import Case
from hybridcoref.resolver import assemble

APPENDIX = Path(__file__).with_name("appendix_a.txt").read_text().split()


@cache
def program(name="uryupina2007"):
    return compile_rules(read_profile(name).sources)


class Text:
    def __init__(self, *sentences, chains=()):
        parsed = parse(*sentences)
        self.case = Case(program(), Document(parsed.text), parsed)
        self.texts = [self.case.mention(n).text for n in range(self.case.size)]
        self.case.tables.first_chains = np.arange(self.case.size)
        for chain in chains:
            self.case.tables.first_chains[[*map(self.number, chain)]] = self.number(chain[0])

    def number(self, words):
        words, _, count = words.partition("#")
        return [n for n, text in enumerate(self.texts) if text == words][int(count or 1) - 1]

    def values(self, anaphor, antecedent=None):
        """The features of one mention, or those of a pair, with truth values as 0 and 1."""
        rows = [np.array([self.number(words)]) for words in (anaphor, antecedent) if words]
        engine = self.case.engine
        frame = engine.pairs(*rows) if antecedent else engine.over(MENTION, *rows)
        return {
            name: frame.decoded(value)[0]
            for name, value in program().features.items()
            if (MENTION in value.free) != bool(antecedent)
        }


def check(values, expected):
    """`expected` is written as in "length_s=4 determiner=the"."""
    wanted = dict(item.split("=") for item in expected.split())
    found = {n: values[n] if isinstance(values[n], str) else f"{values[n]:.3g}" for n in wanted}
    assert found == wanted


def name(words, kind="ORG"):
    last = len(words.split()) - 1
    tags = {"The": "DT", "of": "IN"}
    parts = [f"{w}/{tags.get(w, 'NNP')}/compound/{last}//{kind}" for w in words.split()]
    return " ".join([*parts[:-1], f"{words.split()[-1]}/NNP/ROOT///{kind}"]) + f" ././punct/{last}"


def parts(feature):
    return sorted(re.findall(r"[A-Za-z0-9]+", feature.replace("as_written", "")))


def test_every_feature_of_appendix_a_is_compiled():
    compiled = [parts(feature) for feature in program().features]
    assert len(APPENDIX) == 285
    assert [feature for feature in APPENDIX if parts(feature) not in compiled] == []
    assert len(compiled) == len(APPENDIX) + 1 and "lso" in program().features  # of Table 5.8


def test_the_baseline_has_the_twelve_features():
    assert list(program("soon2001").features) == APPENDIX[:12]


@pytest.mark.parametrize(("profile", "learner"), [("soon2001", "tree"), ("uryupina2007", "svm")])
def test_the_shipped_models_fit_their_rules(profile, learner, caplog):
    resolver = assemble(profile)
    settings = resolver.profile
    assert (settings.learner, settings.sampling, settings.linking) == (learner, "soon", "closest")
    assert {rule.kind for rule in resolver.program.rules} == {"markable", "consider", "feature"}
    assert not caplog.text and not resolver.program.warnings


def test_markables_are_smallest_phrases_with_the_heads_of_4_4():
    text = Text(
        "The/DT/det/1 chairman/NN/compound/3 Bill/NNP/compound/3//PERSON "
        "Gates/NNP/nsubj/4//PERSON met/VBD/ROOT//meet his/PRP$/poss/7 crew/NN/compound/7 "
        "members/NNS/dobj/4/member and/CC/cc/7 people/NNS/conj/7 on/IN/prep/9 foot/NN/pobj/10",
        name("Gates", "PERSON"),
        "The/DT/det/1 chairman/NN/nsubj/2 left/VBD/ROOT",
    )
    whole = "The chairman Bill Gates"
    conjoined = "his crew members and people"
    assert text.texts[:6] == [whole, conjoined, "his crew members", "his", "people", "foot"]
    check(text.values("Gates", whole), "exact_match_head[as_written]=1")
    check(text.values("The chairman", whole), "exact_match_head[as_written]=1")
    check(text.values(conjoined), "coordination=1 number=PL")
    check(text.values("people", conjoined), "exact_match_head[as_written]=0")


def test_tables_3_5_and_3_8():
    text = Text(name("New York", "GPE"), name("York", "GPE"))
    shapes = "lower_case{0}=1 cap_words{0}=1 upper_case{0}=1 digits{0}=0 alphas{0}=1 "
    shapes = shapes.format("") + shapes.format("_h")
    check(text.values("New York"), shapes + "length_s=8 length_w=2")
    check(text.values("York"), shapes + "length_s=4 length_w=1")
    assert text.values("York")["rarest"] == text.values("New York")["rarest"] > 0
    families = {
        **{"MED_s": 4, "MED_s_anaph": 1, "MED_s_ante": 0.5},
        **{"MED_w": 1, "MED_w_anaph": 1, "MED_w_ante": 0.5},
        **{"MED_s_head": 0, "MED_s_anaph_head": 0, "MED_s_ante_head": 0},
        **{"exact_match": 0, "exact_match_first": 0, "exact_match_firstnotitle": 0},
        **{"exact_match_head": 1, "exact_match_last": 1, "exact_match_rarest": 1},
        **{"abbrev1": 0, "abbrev2": 0, "abbrev3": 1, "abbrev4": 0},
        **{"rarest_contain": 1, "rarest_contain_reversed": 1},
        **{"matched_part_s": 4, "matched_part_w": 1},
    }
    found = {n: value for n, value in text.values("York", "New York").items() if "[" in n}
    assert len(found) == 106
    assert found == {feature: families[feature.partition("[")[0]] for feature in found}


@pytest.mark.parametrize(
    ("antecedent", "anaphor", "expected"),
    [
        ("United States", "U.S.", [1, 1, 1, 1]),
        ("The Federal Bureau of Investigations", "FBI", [0, 1, 1, 0]),
        ("The Federal Bureau of Investigations", "Bureau", [0, 0, 1, 0]),
        ("Silicon", "SILIC", [0, 0, 1, 1]),
    ],
)
def test_table_3_6(antecedent, anaphor, expected):
    values = Text(name(antecedent), name(anaphor)).values(anaphor, antecedent)
    forms = ["no_case", "no_case", "no_case_no_punct", "no_case_no_punct"]
    assert [values[f"abbrev{n}[{form}]"] for n, form in enumerate(forms, 1)] == expected


def test_table_4_15():
    text = Text(
        "Mediation/NN/nsubj/1/mediation is/VBZ/ROOT//be not/RB/neg/1 a/DT/det/5 viable/JJ/amod/5 "
        "alternative/NN/attr/1 to/IN/prep/5 bankruptcy/NN/pobj/6 ././punct/1"
    )
    both = """type_of_markable=OTHER type_of_pronoun=NONE type_of_definite=NONE det_ana_type=NONANA
        coordination=0 number=SG person=3 """
    anaphor = """determiner=a det_ante_type=OTHER premodified=1 postmodified=1 grammatical_role=OBJ
        subject=0 sentence_subject=0 minimal_depth_subject=0"""
    check(text.values("a viable alternative"), both + anaphor)
    check(text.values("a viable alternative"), "postrestrictive=1")  # printed: 0
    antecedent = """determiner=0 det_ante_type=NONANTE premodified=0 postmodified=0
        postrestrictive=0 grammatical_role=SUBJ subject=1 sentence_subject=1
        minimal_depth_subject=1"""
    check(text.values("Mediation"), both + antecedent)
    pair = text.values("a viable alternative", "Mediation")
    check(
        pair,
        """ccommand=1 scommand=1 rcommand=1 apposition_basic=0 apposition=0 copula_present=1
        copula_all=1 copula_all_notmodal=0 copula=0 same_number=1 same_person=1 same_person_quoted=1
        synt_agree=1 synt_agree_quoted=1 parallel=0 parallel_pronoun=0""",
    )
    check(pair, "ccommand_modified=0 scommand_modified=0 rcommand_modified=0")


def test_table_5_8():
    text = Text(
        "the/DT/det/1 zone/NN/ROOT",
        "the/DT/det/3 nuclear/JJ/amod/3 storage/NN/compound/3 area/NN/ROOT",
    )
    for words in text.texts:
        check(text.values(words), "semclass_ne=LOCATION semclass_soon=LOCATION gender=OBJECT")
    pair = text.values("the nuclear storage area", "the zone")
    check(
        pair,
        """same_semclass_wordnet=0 same_semclass_ne=1 same_semclass_soon=1 same_gender=1
        compatible_semclass_wordnet=0 compatible_semclass_ne=1 compatible_semclass_soon=1
        compatible_gender=1""",
    )
    # In WordNet 3.0 the first senses meet at "location", and the closest ones at "region".
    check(pair, f"ana_lso_d=2 ante_lso_d=3 lso_d=3 leacock_firstsense={-log(6 / 38):.3g}")
    assert pair["leacock_max"] > pair["leacock_firstsense"]
    assert pair["resnik_max"] > pair["resnik_firstsense"] > 0
    assert 1 > pair["lin_max"] > pair["lin_firstsense"] > 0
    own = 2 * pair["resnik_firstsense"] / pair["lin_firstsense"]
    assert pair["jiang_firstsense"] == pytest.approx(own - 2 * pair["resnik_firstsense"], 1e-4)


NAVY = (
    "Washington/NNP/ROOT///GPE ,/,/punct/0 Feb./NNP/npadvmod/0//DATE 22/CD/nummod/2//DATE "
    "(/-LRB-/punct/0 Bloomberg/NNP/appos/0//ORG )/-RRB-/punct/0",
    "The/DT/det/1 Navy/NNP/nsubj/2//ORG ordered/VBD/ROOT its/PRP$/poss/7 "
    "Northrop/NNP/compound/6//ORG Grumman/NNP/compound/6//ORG Corp./NNP/compound/7//ORG "
    "F-14s/NNS/dobj/2 out/IN/prep/2 of/IN/prep/8 the/DT/det/11 skies/NNS/pobj/9 for/IN/prep/2 "
    "three/CD/nummod/14//DATE days/NNS/pobj/12//DATE while/IN/mark/17 it/PRP/nsubj/17 "
    "investigates/VBZ/advcl/2 three/CD/nummod/21 recent/JJ/amod/21 F-14/NNP/compound/21 "
    "crashes/NNS/dobj/17 ././punct/2",
    "",
    "The/DT/det/1 action/NN/nsubj/2 came/VBD/ROOT after/IN/mark/7 an/DT/det/6 F-14A/NNP/compound/6 "
    "fighter/NN/nsubj/7 crashed/VBD/advcl/2 today/NN/npadvmod/7//DATE in/IN/prep/7 the/DT/det/12 "
    "Persian/NNP/compound/12//LOC Gulf/NNP/pobj/9//LOC ././punct/2",
    "The/DT/det/3 two/CD/nummod/3 crew/NN/compound/3 members/NNS/nsubj/4 returned/VBD/ccomp/17 "
    "to/IN/prep/4 the/DT/det/8 aircraft/NN/compound/8 carrier/NN/pobj/5 USS/NNP/compound/10//ORG "
    "Nimitz/NNP/appos/8//ORG with/IN/prep/4 minor/JJ/amod/13 injuries/NNS/pobj/11 ,/,/punct/17 "
    "the/DT/det/16 Navy/NNP/nsubj/17//ORG said/VBD/ROOT//say ././punct/17",
)


def test_table_6_11():
    text = Text(*NAVY, chains=[["The Navy", "its", "it", "the Navy"], ["Feb. 22", "today"]])
    numbered = [text.number(words) + 1 for words in ("The Navy", "its", "it", "the Navy")]
    assert (numbered, len(text.texts)) == ([4, 6, 10, 20], 20)
    unary = "section_tag=text embedded=0 cb=0 first_in_paragraph=0 "
    places = "subject={} sentence_subject={} first_in_sentence={} paragraph_rank_bin={} "
    places += "sentence_rank_bin={}"
    check(text.values("its"), unary + places.format(0, 0, 0, 5, 3))  # printed ranks: 5, 2
    check(text.values("The Navy"), unary + places.format(1, 1, 1, 3, 1))
    check(text.values("it"), unary + places.format(1, 0, 0, 9, 8))  # printed ranks: 9, 9
    check(text.values("the Navy"), unary + places.format(1, 1, 0, 9, 9))  # printed: 10, 10
    first, second = text.values("its", "The Navy"), text.values("the Navy", "it")
    distances = "paragraph_distance={} sentence_distance={} markable_distance={} "
    distances += "same_sentence={} same_paragraph={} ante_discourse_old={} chains_size={} "
    distances += "chains_size_same_paragraph={} ante_ante_sent_subject=0 ante_ante_subject=0 "
    distances += "ante_ante_sfirst=0 ante_ante_pfirst=0 ante_ante_cb=0"
    check(first, distances.format(0, 0, 2, 1, 1, 0, 0, 0))
    check(second, distances.format(1, 2, 10, 0, 0, 1, 2, 2))
    assert (first["ante_ante_marktype"], first["ante_ante_netag"]) == (None, None)
    check(second, "ante_ante_marktype=PRON ante_ante_netag=NONE")
    salient = [n for n in first if re.fullmatch(r"(proana_)?[a-z]+_(prev|same|closest).*", n)]
    assert len(salient) == 60 and not any(second[feature] for feature in salient)
    closest = {"closest_closest_agree", "proana_closest_closest_agree"}  # printed: 0
    assert {feature for feature in salient if first[feature]} == closest | {
        f"{anaphor}{salience}_{place}"
        for anaphor in ("", "proana_")
        for salience in ("subject", "ssubject", "sfirst")
        for place in ("same", "same_agree", "closest_agree")
    }


def test_the_center_continues_the_highest_role_and_reads_nothing_later():
    sentences = (
        "Ann/NNP/nsubj/1//PERSON met/VBD/ROOT Bo/NNP/dobj/1//PERSON",
        "She/PRP/nsubj/1 thanked/VBD/ROOT him/PRP/dobj/1",
    )
    text = Text(*sentences, chains=[["Ann", "She"], ["Bo", "him"]])
    assert [text.values(words)["cb"] for words in text.texts] == [0, 0, 1, 0]
    check(text.values("him", "She"), "cb_same=1 chains_size=1")
    later = Text(*sentences, chains=[["Ann", "She", "him"]])
    assert later.values("She", "Ann") == text.values("She", "Ann")


def test_table_7_1():
    text = Text(
        "There/EX/expl/1 was/VBD/ROOT//be no/DT/det/3 listing/NN/attr/1 for/IN/prep/3 the/DT/det/6 "
        "company/NN/pobj/4 in/IN/prep/1 Wilmington/NNP/pobj/7//GPE ././punct/1"
    )
    both = """length_w=2 digits=0 alphas=1 lower_case=1 upper_case=0 cap_words=0 digits_h=0
        alphas_h=1 cap_words_h=0 type_of_pronoun=NONE coordination=0 premodified=0 subject=0
        sentence_subject=0 number=SG person=3 gender=OBJECT section_tag=text embedded=0 cb=0
        same_head_exists=0 part_of_apposition=NONE predicative_NP=0 in_negated_clause=0
        obj_in_modal_clause=0 lower_case_h=1 upper_case_h=0 """  # the last two are printed swapped
    listing = """length_s=10 type_of_markable=OTHER type_of_definite=NONE determiner=no
        det_ana_type=NONANA det_ante_type=NONANTE postmodified=1 grammatical_role=OBJ
        semclass_ne=OBJECT semclass_soon=OBJECT"""
    company = """length_s=11 type_of_markable=DEF type_of_definite=THE determiner=the
        det_ana_type=ANA det_ante_type=ANTE postmodified=0 postrestrictive=0
        grammatical_role=PP_COMPL semclass_ne=ORG semclass_soon=ORG"""
    check(text.values("no listing"), both + listing)
    check(text.values("the company"), both + company)
    assert text.values("the company")["same_head_distance"] is None
