"""How an encoder's judgement meets the rules. A stand-in serves, so no extra is needed."""

import numpy as np
import pytest

from hybridcoref.language.compiler import RuleText
from hybridcoref.resolver import assemble


@pytest.fixture
def decided(write_profile, story, tmp_path):
    def decided(rules=""):
        """ "Maria met Omar. She left.", with an encoder that is sure that she is Omar."""
        folder = write_profile(tmp_path, encoder="any", encoder_weight=0.75)
        resolver = assemble(folder, RuleText(rules))
        vars(resolver)["encoder"] = lambda case: np.where(case.candidates.antecedents == 1, 40, -40)
        return resolver.case(*story("Maria", "Omar", "She"))

    return decided


def chains(case):
    return [[mention.text for mention in chain.mentions] for chain in case.result().chains]


def test_the_score_is_a_weighted_mean_and_prefer_keeps_its_size(decided):
    case = decided('prefer later by 2 when antecedent.text == "Omar"')
    assert case.encoder_scores.tolist() == [-30, -30, 30]
    assert case.scores.tolist() == [-30.25, -30.25, 31.75]
    assert chains(case) == [["Omar", "She"]]


def test_a_link_overrules_the_encoder(decided):
    case = decided('link mine when anaphor.text == "She" and antecedent.text == "Maria"')
    assert chains(case) == [["Maria", "She"]]


def test_a_forbid_overrules_the_encoder(decided):
    assert chains(decided('forbid mine when antecedent.text == "Omar"')) == []
