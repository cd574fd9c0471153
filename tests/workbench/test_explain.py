from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import hybridcoref
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.scoring.encoding import Inputs
from hybridcoref.scoring.model import by_subject
from hybridcoref.workbench.explainer import Explainer
from hybridcoref.workbench.trial import Trial, pair
from hybridcoref.workbench.weights import heaviest

TEXT = "Anna met Maria. She smiled. The dog licked her."
SHE = 'anaphor.text == "She"'


@pytest.fixture
def explain(bench):
    return lambda *words, text=TEXT, rules=None: bench(
        "explain", "-", *words, stdin=text, rules=rules
    )


@pytest.fixture(scope="module")
def resolver():
    rules = 'forbid mine when antecedent.text == "Anna" and anaphor.text == "her"'
    return hybridcoref.load(rules=[hybridcoref.RuleText(rules)])


def trial_of(resolver, text):
    return Trial(resolver, *next(parse_documents(resolver.nlp, [hybridcoref.Document(text)])))


@pytest.mark.parametrize(
    ("rule", "stage"),
    [
        (f'forbid mine when {SHE} and antecedent.text == "Anna"', "forbidden"),
        ('skip mine when mention.text == "Anna"', "skipped"),
        (f'reject mine when {SHE} and antecedent.text == "Anna"', "rejected"),
        (f'link mine when {SHE} and antecedent.text == "Maria"', "linked elsewhere"),
        (f'prefer mine by 3 when {SHE} and antecedent.text == "Maria"', "outscored"),
        (f"prefer mine by -9 when {SHE}", "scored too low"),
    ],
)
def test_the_users_rule_that_separates_two_mentions_is_named(explain, rule, stage):
    found = explain("Anna", "She", "--json", rules=f"# mine\n{rule}")
    assert (found["together"], found["stage"]) == (False, stage)
    assert "mine.rules:2" in [cited["place"] for cited in found["reasons"][0]["rules"]]


def test_without_such_a_rule_they_are_linked(explain):
    found = explain("She", "Anna", "--json")
    assert found["together"] and found["reasons"][0]["score"] == 1.5
    assert [c["label"] for c in found["reasons"][0]["candidates"]][:2] == ["[Anna]", "[Maria]"]


def test_a_forbid_is_shown_through_the_pair_that_it_matches(explain):
    rules = f"""\
link first when {SHE} and antecedent.text == "Anna"
link second when anaphor.text == "her" and antecedent.text == "She"
forbid apart when anaphor.text == "her" and antecedent.text == "Anna"
"""
    (reason, *_) = explain("She", "her", "--json", rules=rules)["reasons"]
    assert reason["stage"] == "forbidden"
    assert [mention["text"] for mention in reason["mentions"]] == ["Anna", "her"]


def test_a_pair_may_never_be_considered(explain):
    assert "no consider rule matches" in explain("Anna", "The dog").out
    assert "consider near nearest 3" in explain("Anna", "her").out


def test_a_path_lists_each_link(explain):
    out = explain("Anna#1", "She", text="Anna fell. Omar saw the dog. Anna rose. She smiled.").out
    assert "[Anna#2] is linked to [Anna#1] by a rule" in out
    assert "[She] is linked to [Anna#2] by the scorer" in out


def test_values_are_shown_and_defines_open_on_request(explain):
    rules = "forbid mine when anaphor.is_she and antecedent.text.length < 5"
    out = explain("Anna", "She", rules=rules).out
    assert "when anaphor.is_she  →  true" in out and "antecedent.text.length  →  4" in out
    assert "m.head.lower" not in out
    assert 'm.head.lower  →  "she"' in explain("Anna", "She", "--depth", "1", rules=rules).out


def test_a_rule_that_does_not_match_can_be_asked_for(explain):
    out = explain("Anna", "She", "--rule", "same_name", "--tree").out
    assert "link same_name is false" in out and "(NP (NNP Maria))" in out
    assert "did you mean same_name" in explain("Anna", "She", "--rule", "same_nam").err


def test_the_entries_of_a_list_file_are_never_shown(explain):
    Path("people.txt").write_text("Anna\nhunter2\n")
    rules = 'list people from "people.txt"\nskip mine when mention.text in people'
    out = explain("Anna", "She", "--depth", "3", rules=rules).out
    assert "mention.text in people  →  true" in out and "hunter2" not in out


def test_mentions_are_found_by_whole_words_number_and_name(explain):
    text = "Ashes fell on Ann's\nsister. Ann said that she saw what she saw."
    found = explain("Ann", "she#2", "--json", text=text)["mentions"]
    assert [(m["start"], m["text"]) for m in found] == [(14, "Ann's"), (text.rindex("she"), "she")]
    assert explain("ann's sister", "she", "--json", text=text)["mentions"][0]["start"] == 14


def test_words_that_match_no_mention_get_the_nearest(explain):
    outcome = explain("Ana", "She")
    assert outcome.status == 2 and "The nearest mentions are [Anna]" in outcome.err
    assert "occurs 1 time." in explain("Anna", "She#2").err
    found = explain("dog", "her", "--json")
    assert found["stage"] == "not a markable" and "[The dog]" in found["reasons"][0]["summary"]


@pytest.mark.parametrize("words", [["Anna"], ["Anna", "Anna"], ["", "She"], ["Anna", "She#0"]])
def test_bad_words_are_bad_usage(explain, words):
    assert explain(*words).status == 2


def test_an_empty_text_has_no_links(explain):
    assert explain("--tree", text="").out == "0 links in 0 chains.\n"


def test_a_corpus_file_gives_the_keys_answer(bench, corpus):
    key = corpus("Anna met [Maria]1. [She]1 smiled.", "Omar left.")
    assert "--document: d0, d1" in bench("explain", key).err
    assert "The key disagrees" in bench("explain", key, "Anna", "She", "--document", "d0").out


def test_every_pair_agrees_with_the_resolver(resolver):
    text = "Anna met Omar, a baker. She said that he blamed him. It rained, and the baker left her."
    chains = {m: n for n, chain in enumerate(resolver(text).chains) for m in chain.mentions}
    explainer, stages = Explainer(trial_of(resolver, text)), set()
    for a, b in combinations(explainer.finder.mentions, 2):
        found = explainer.explain(*map(explainer.finder.address, (a, b)))
        assert found.mentions == [a, b]
        assert found.together == (chains.get(a, -1) == chains.get(b, -2))
        stages.add(found.stage)
    assert {"linked", "forbidden", "skipped"} <= stages


def test_a_weight_is_what_the_score_loses_without_the_feature(resolver):
    case, scorer = trial_of(resolver, TEXT).case, resolver.model.final
    both = pair(case.candidates.anaphors[-1], case.candidates.antecedents[-1])
    (weights,) = heaviest(scorer, case.engine, both, 500)
    weight = next(weight for weight in weights if weight.of == "pair")
    names = list(by_subject(scorer.features)[1])
    ends = np.cumsum([0, *(scorer.codings[name].width for name in names)])
    inputs = scorer.inputs(case.engine.pairs(*both))
    cleared, place = inputs.pairs.tolil(), names.index(weight.feature)
    cleared[0, ends[place] : ends[place + 1]] = 0
    without = Inputs(inputs.mentions, cleared.tocsr(), *inputs[2:])
    lost = scorer.network.score(inputs) - scorer.network.score(without)
    assert weight.weight == pytest.approx(lost[0], abs=1e-4)


def test_an_encoders_part_of_the_score_is_shown(resolver):
    mixed = replace(resolver, profile=replace(resolver.profile, encoder_weight=0.5))
    vars(mixed).update(nlp=resolver.nlp, encoder=lambda case: np.full(case.candidates.size, 6.0))
    assert "+3.0  from the encoder" in str(mixed.explain("Maria fell. She rose.", "Maria", "She"))


def test_python_explains_and_writes_no_text_to_disk(resolver, run, tmp_path, monkeypatch):
    monkeypatch.setattr("hybridcoref.workbench.store.store_folder", lambda: tmp_path / "cache")
    assert "forbid mine" in str(resolver.explain(TEXT, "Anna", "her"))
    assert len(resolver.explain(TEXT).reasons) == sum(len(c.links) for c in resolver(TEXT).chains)
    assert run("resolve", "-", stdin=TEXT).status == 0
    assert not any(tmp_path.iterdir())


def test_a_failing_example_shows_its_values(bench):
    rules = 'link mine when anaphor.text == "He"\n    matches "[Anna] fell. [She] rose."'
    outcome = bench("test", "mine.rules", rules=rules)
    assert outcome.status == 1 and 'anaphor.text  →  "She"' in outcome.out
