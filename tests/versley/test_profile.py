import re
from pathlib import Path

import pytest

import hybridcoref
from hybridcoref.language.compiler import RuleText
from hybridcoref.profile import read_profile
from hybridcoref.scoring.model import Model

LINES = Path(__file__).with_name("cases.txt").read_text().splitlines()
CASES = [line.split(": ", 1) for line in LINES if not line.startswith("#")]


@pytest.fixture(scope="module")
def resolver():
    return hybridcoref.load("versley2007")


def are_linked(resolver, marked):
    chains = resolver(re.sub(r"[][]", "", marked)).chains
    starts = marked.index("["), marked.rindex("[") - 2
    return any(set(starts) <= {mention.start for mention in chain.mentions} for chain in chains)


def test_the_examples_of_the_paper(resolver):
    assert are_linked(resolver, "[A sedan] hit a fence. [The car] was a write-off.")
    assert are_linked(resolver, "We sailed to [Corsica] in May. [The island] was green.")
    assert not are_linked(resolver, "John walked towards [a house]. [The door] was open.")


def test_at_least_24_of_the_30_cases(resolver):
    failed = [text for kind, text in CASES if are_linked(resolver, text) != (kind == "same")]
    assert len(CASES) == 30
    assert len(failed) <= 6, failed


def test_pronouns_go_to_the_scorer_of_default_and_descriptions_do_not(resolver):
    document = resolver("Maria bought a truck. She sold the vehicle.")
    reasons = {link.anaphor.text: link.reason for chain in document.chains for link in chain.links}
    assert reasons == {"She": "scorer", "the vehicle": "link hypernym"}
    assert not Model.load(read_profile("versley2007").model).scorers


def trusting(resolver):
    """The profile with a detector that lets every description through."""
    text = "override define least_anaphoricity = 0"
    return hybridcoref.load("versley2007", [RuleText(text)], resolver.nlp)


def test_the_detector_keeps_a_new_description_from_the_cascade(resolver):
    marked = "[A cat] sat on the wall. [The dog] barked all night."
    assert are_linked(trusting(resolver), marked)
    assert not are_linked(resolver, marked)


def test_similar_words_need_a_second_sign_beyond_four_sentences(resolver):
    everything, between = trusting(resolver), "It rained. " * 5
    marked = "They wrote [a housing proposal]. {}[The {}plan] was short."
    assert are_linked(everything, marked.format(between, "housing "))
    assert not are_linked(everything, marked.format(between, ""))
    assert are_linked(everything, marked.format("", ""))
