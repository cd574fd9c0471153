"""`hybridcoref train`, on a corpus whose parses are written by hand."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from language.toy import write
from training.tiny import RULES, STORIES, chains_of, jsonl, parse_of

from hybridcoref.resolver import assemble

RIGHT = ["Joy she", "Sam he"]
SETTINGS = "rules: tiny.rules\nlearner: maxent\n"


@pytest.fixture
def train(run, tmp_path, monkeypatch):
    def parsed(documents, *_, **__):
        return [(document, parse_of(document.text)) for document in documents]

    monkeypatch.setattr("hybridcoref.cli.train.parsed", parsed)
    monkeypatch.chdir(tmp_path)
    files = {"corpus.jsonl": jsonl(STORIES), "src/profile.yaml": SETTINGS, "src/tiny.rules": RULES}
    write(tmp_path, files)

    def train(*options, corpus="corpus.jsonl", profile="src"):
        return run("train", corpus, "--profile", profile, *options)

    return train


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("ranking", "{networks: 2, least_steps: 80, rate: 3e-2, mention_width: 8, first_width: 8}"),
        ("mlp", "{max_iter: 40, learning_rate_init: 0.03, hidden_layer_sizes: [8]}"),
        ("maxent", "{}"),
        ("svm", "{C: 1}"),
        ("tree", "{}"),
    ],
)
def test_each_learner_learns(train, learner, options):
    settings = f"rules: tiny.rules\nlearner: {learner}\nlearner_options: {options}"
    write(Path(), {"src/profile.yaml": settings})
    assert train("--output", "model").status == 0
    assert chains_of(assemble("model")) == RIGHT


def test_the_same_corpus_gives_the_same_model(train):
    train("--output", "one"), train("--output", "two")
    assert list(contents("one").values()) == list(contents("two").values())


def test_folds_print_a_score_and_write_nothing(train):
    before = contents(".")
    assert json.loads(train("--folds", 3, "--json").out)["conll"] == 100
    assert contents(".") == before


def test_the_folder_works_after_its_sources_are_gone_and_it_is_moved(train, caplog):
    files = {
        "mine/main.rules": 'include "../parts/more.rules"\nfeature short = mention.text.length < 3',
        "parts/more.rules": 'list odd from "odd.txt"\nskip odd when mention.text in odd',
        "parts/odd.txt": "Sam\n",
    }
    write(Path(), files)
    assert train("--rules", "mine/main.rules", "--output", "model").status == 0
    for folder in ("mine", "parts", "src"):
        shutil.rmtree(folder)
    resolver = assemble(Path("model").rename("moved"))
    assert chains_of(resolver) == ["Joy she"]
    assert "short" in resolver.model.final.features and "new or changed" not in caplog.text


def test_a_profile_trained_in_place_changes_only_where_options_do(train):
    assert train("--output", "src").status == 0
    assert Path("src/profile.yaml").read_text() == SETTINGS
    assert train("--output", "src", "--learner", "tree").status == 0
    assert assemble("src").profile.learner == "tree"


def test_a_model_keeps_its_features_through_an_edit(train, caplog):
    train("--output", "model")
    edit = "override define is_woman(m) = not is_woman(m) and m.index > 1\nfeature extra = 1"
    write(Path(), {"edit.rules": edit})
    assert chains_of(assemble("model", "edit.rules")) == RIGHT
    assert "only after training: agree, extra." in caplog.text
    assert "hybridcoref train CORPUS --profile model --rules edit.rules" in caplog.text


def test_hard_rules_and_prefer_need_no_training(train, caplog):
    train("--output", "model")
    write(Path(), {"edit.rules": 'prefer p by -20 when anaphor.text == "he"'})
    assert chains_of(assemble("model", "edit.rules")) == ["Joy she"]
    assert "new or changed" not in caplog.text


def test_learned_lists_are_kept_with_the_model(train, caplog):
    rules = """list referring learn mention.text for anaphors
list opening learn mention.head.tag for non_anaphors
list good learn (anaphor.text, antecedent.is_woman) for links
feature listed = (anaphor.text, antecedent.is_woman) in good
"""
    write(Path(), {"lists.rules": rules})
    assert train("--rules", "lists.rules", "--output", "model").status == 0
    assert assemble("model").model.learned == {
        "referring": ["he", "she"],
        "opening": ["NNP"],
        "good": ["he|false", "she|true"],
    }
    assert "new or changed" not in caplog.text


def test_a_chain_feature_gets_a_first_pass_without_it(train):
    write(Path(), {"chain.rules": "feature size = count(antecedent.chain)"})
    train("--rules", "chain.rules", "--output", "model")
    resolver = assemble("model")
    assert ["size" in scorer.features for scorer in resolver.model.scorers] == [False, True]
    assert chains_of(resolver) == RIGHT


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--folds", "1"], "--folds must be 2 or more"),
        (["--learner", "forest"], "--learner must be one of"),
        (["--rules", "none.rules"], "consider no right pair"),
        (["--output", "corpus.jsonl/model"], "corpus.jsonl: is a file"),
        (["--profile", "options.yaml"], "learner_options"),
    ],
)
def test_bad_options(train, options, cause):
    settings = "extends: src\nlearner_options: {depth: 1}"
    write(Path(), {"none.rules": "disable all", "options.yaml": settings})
    outcome = train("--output", "model", *options)
    assert outcome.status == 2 and cause in outcome.err and not Path("model").exists()


def test_a_failure_leaves_an_existing_model_as_it_was(train):
    train("--output", "model")
    before = contents("model")
    write(Path(), {"bare.jsonl": jsonl(replace(story, chains=()) for story in STORIES)})
    outcome = train("--output", "model", corpus="bare.jsonl")
    assert outcome.status == 2 and "no links" in outcome.err
    assert contents("model") == before


@pytest.mark.parametrize(("size", "failing"), [(100, "model.npz"), (20_000, "long.rules")])
def test_a_full_disk_leaves_an_existing_folder_as_it_was(train, full_disk, size, failing):
    train("--output", "model")
    before = contents("model")
    write(Path(), {"src/tiny.rules": RULES + "# Edited", "long.rules": "#" * 30_000})
    with full_disk(size):
        outcome = train("--output", "model", "--learner", "tree", "--rules", "long.rules")
    assert outcome.status == 2 and f"{failing}: cannot be written" in outcome.err
    assert contents("model") == before


def test_ctrl_c_leaves_no_half_trained_network(train, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network._multilayer_perceptron.gen_batches", interrupt)
    assert train("--output", "model", "--learner", "mlp").status == 130
    assert not Path("model").exists()
