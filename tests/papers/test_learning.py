"""Detectors, learned lists, the rule learner and the window."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language.toy import write
from parses import parse
from scipy.stats import chi2_contingency
from training.tiny import STORIES, chains_of, jsonl, parse_of

from hybridcoref.document import Document
from hybridcoref.language.compiler import RuleText, compile_expression, compile_rules
from hybridcoref.language.diagnostics import RuleError
from hybridcoref.profile import read_profile
from hybridcoref.resolution.case import Case
from hybridcoref.resolver import assemble
from hybridcoref.scoring.model import flat_order
from hybridcoref.scoring.networks import RuleList
from hybridcoref.training.learned_lists import LEAST_USES, SIGNIFICANCE, _telling
from hybridcoref.training.learned_rules import rule_file
from hybridcoref.training.rule_learner import _tests
from hybridcoref.training.trainer import Trainer

RIGHT = ["Joy she", "Sam he"]
CORPUS = [(story, parse_of(story.text)) for story in STORIES]


def values(resolver, expression):
    case = Case(resolver.program, Document(CORPUS[0][1].text), CORPUS[0][1])
    return case.mentions.decoded(compile_expression(expression, resolver.program))


@pytest.mark.parametrize("inputs", ["", "from mention.index", "from mention.head.tag, 1"])
def test_a_detector_is_stored_and_filters_without_training(run, tiny, inputs, caplog):
    write(tiny, {"d.rules": f"detector old for anaphors {inputs}"})
    run("train", "corpus.jsonl", "--profile", "src", "--rules", "d.rules", "--output", "model")
    assert [p > 0.5 for p in values(assemble("model"), "mention.old")] == [0, 0, 1, 1]
    for least, chains in ((0.5, RIGHT), (0.999, [])):
        rule = RuleText(f"reject new when anaphor.old < {least}")
        assert chains_of(assemble("model", [rule])) == chains
    assert "new or changed" not in caplog.text


def test_a_detector_serves_as_a_feature(tiny):
    text = "detector early for antecedents from mention.index\nfeature p = mention.early"
    resolver = Trainer(read_profile("src"), [RuleText(text)]).train(CORPUS)
    assert [p > 0.5 for p in values(resolver, 'mention.feature("p")')] == [1, 1, 0, 0]
    assert chains_of(resolver) == RIGHT


def test_an_untrained_detector_is_unknown_and_named(run, tiny, caplog):
    run("train", "corpus.jsonl", "--profile", "src", "--output", "model")
    rules = RuleText("detector old for anaphors\nreject new when anaphor.old < 2")
    assert chains_of(assemble("model", [rules])) == RIGHT
    assert "count only after training: old." in caplog.text


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("detector d for links", "a detector is for anaphors or"),
        ("detector d for anaphors from mention.head", "reads truth values, numbers"),
        ("detector d for anaphors from mention.d", "cannot read a detector"),
        ("detector d for anaphors from count(mention.chain)", "only feature and prefer may"),
        ('feature f = 1\nprefer p by 1 when feature("g") > 0', "no feature g stands before"),
        ('feature f = mention.index\nprefer p by 1 when feature("f") > 0', 'anaphor.feature("f")'),
        ("list forms = lowr\nfeature f for g in forms = g(mention.text)", "did you mean lower"),
    ],
)
def test_mistakes(rules, cause):
    with pytest.raises(RuleError) as error:
        compile_rules([RuleText(rules)])
    assert cause in str(error.value)


@given(st.tuples(*[st.integers(1, 60)] * 4))
def test_lists_follow_scipys_chi_squared_test(cells):
    a, b, c, d = cells
    counts = Counter({("x", True): a, ("x", False): b, (None, True): c, (None, False): d})
    significant = chi2_contingency([[a, b], [c, d]], correction=False).pvalue < SIGNIFICANCE
    assert _telling(counts) == ["x"] * int(significant and a * d > b * c and a + b >= LEAST_USES)


def test_learned_rules_print_as_a_file_that_runs(run, tiny):
    run("train", "corpus.jsonl", "--profile", "src", "--learner", "rules", "--output", "model")
    assert 'feature("agree")' in Path("model/learned.rules").read_text()
    write(tiny, {"plain.yaml": "extends: model\nlearner: none\nadded_rules: [model/learned.rules]"})
    assert chains_of(assemble("model")) == chains_of(assemble("plain.yaml")) == RIGHT


def test_every_test_of_the_rule_learner_prints_as_what_it_does(tiny):
    more = RuleText(
        "feature maybe = if anaphor.index == 3 then unknown else antecedent.index == 0\n"
        "feature part = (antecedent.index - 1) / 3 when antecedent.index != 2\n"
        'feature word = mention.text + "\\"" when mention.index > 0'
    )
    trained = Trainer(read_profile("src"), [more]).train(CORPUS)
    scorer = trained.model.final
    tests = np.array([*_tests([scorer.codings[n] for _, n in flat_order(scorer.features)])])
    weights = {"tests": tests, "rules": np.arange(len(tests)), "score": np.ones(len(tests))}
    printed = RuleText(rule_file(replace(scorer, network=RuleList(weights))))
    program = compile_rules(trained.profile.sources, [more, printed])
    case = Case(program, Document(""), parse_of("Joy met Bo he saw she"))
    frame = case.engine.pairs(*case.candidates)
    assert len(tests) > 50
    for test, rule in zip(tests, program.of_kind("prefer"), strict=True):
        one = RuleList({"tests": test[None], "rules": np.zeros(1, int), "score": np.ones(1)})
        fired = one.score(scorer.inputs(frame)) > 0
        assert fired.tolist() == [value is True for value in frame.decoded(rule.expression)]


def test_a_window_counts_the_anaphors_own_sentence(tiny):
    parsed = parse(*["Ann/NNP/ROOT"] * 3)
    for window, size in ((0, 3), (1, 0), (2, 2)):
        profile = replace(read_profile("src"), window=window)
        assert Case(compile_rules(profile.sources), Document(""), parsed).candidates.size == size


@pytest.mark.parametrize("profile", ["soon2001", "uryupina2007"])
@pytest.mark.parametrize(
    ("documents", "options", "cause"),
    [
        ([replace(story, chains=()) for story in STORIES], [], "The corpus has no links"),
        (STORIES[:2], ["--folds", 3], "the corpus has 2 documents"),
    ],
)
def test_a_corpus_that_cannot_train_spares_the_model(run, tiny, profile, documents, options, cause):
    write(tiny, {"bad.jsonl": jsonl(documents), "model/model.npz": "earlier"})
    outcome = run("train", "bad.jsonl", "--profile", profile, "--output", "model", *options)
    assert outcome.status == 2 and cause in outcome.err
    assert [path.read_text() for path in Path("model").iterdir()] == ["earlier"]
