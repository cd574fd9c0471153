"""`hybridcoref experiment`, on a corpus whose parses are written by hand."""

import json
from pathlib import Path

import pytest
import yaml
from language.toy import write

from hybridcoref.experiments.bench import Bench
from hybridcoref.experiments.running import check_tables, trainer_for
from hybridcoref.experiments.study import read_study
from hybridcoref.language.compiler import compile_expression, compile_rules

ALL = {"name": "all", "link": "true"}  # each story becomes one chain: of 3 links, 2 are right


@pytest.fixture
def experiment(run, tiny):
    def experiment(table, *options, **settings):
        study = {"profile": "src", "tables": {"t": {"title": "Trial"} | table}} | settings
        write(tiny, {"study.yaml": yaml.safe_dump(study, sort_keys=False)})
        return run("experiment", "study.yaml", "corpus.jsonl", "--test", "corpus.jsonl", *options)

    return experiment


def figures(outcome, *names):
    return [[round(row[name]) for name in names] for row in json.loads(outcome.out)["t"]]


def test_rows_choose_features_learners_and_filters(experiment):
    rows = [
        ALL,
        ALL | {"filter": "anaphor.is_woman"},
        ALL | {"oracle": ["anaphors", "antecedents"]},
        {"name": "tree", "learner": "tree", "features": ["good"]},
        {"name": "blind", "without": ["agree", "tags|dist.*"], "pairs": "anaphor.index > 1"},
    ]
    outcome = experiment({"rows": rows}, "--json", groups={"good": ["agree"]})
    merged, women, oracle, tree, blind = figures(outcome, "recall", "precision")
    assert (merged, oracle, tree) == ([100, 67], [50, 50], [100, 100])
    assert women[0] < 100 and blind[0] < 100


def test_links_are_counted_for_the_chosen_anaphors(experiment):
    rows = [ALL, {"name": "agree", "link": 'feature("agree")'}]
    table = {"measure": "links", "common": {"anaphors": "anaphor.index == 2"}, "rows": rows}
    assert figures(experiment(table, "--json"), "recall", "precision") == [[50, 50], [100, 100]]


def test_a_link_past_a_closer_antecedent_of_another_kind_is_right(experiment):
    mentions = [{"start": start, "end": start + 3} for start in (0, 8, 12)]
    story = {"id": "a", "text": "Ann met she Ann", "chains": [{"mentions": mentions}]}
    write(Path(), {"corpus.jsonl": json.dumps(story)})
    table = {"measure": "links", "rows": [ALL | {"pairs": "anaphor.text == antecedent.text"}]}
    assert figures(experiment(table, "--json"), "recall", "precision") == [[100, 100]]


def test_detectors_and_their_baseline(experiment):
    rows = [{"name": "none", "features": []}, {"name": "tag", "features": ["pronoun"]}]
    outcome = experiment({"measure": "detector", "rows": rows}, "--json")
    assert figures(outcome, "recall", "precision") == [[100, 50], [100, 100]]


@pytest.mark.parametrize(
    ("measure", "link", "counts"),
    [("recall_errors", "false", [36, 36, 72]), ("precision_errors", "true", [45, 45, 90])],
)
def test_errors_fall_in_the_first_class_that_holds(experiment, measure, link, counts):
    row = {"name": "r", "link": link, "classes": {"woman": "anaphor.is_woman"}}
    outcome = experiment({"measure": measure, "rows": [row]}, "--json")
    assert figures(outcome, "woman", "other", "total") == [counts]


def test_a_varied_table_is_printed_and_drawn(experiment):
    rows = [{"name": "$5 <b>", "share": "$x", "published": [61.7]}]
    outcome = experiment({"vary": "share", "values": [0.5, 1], "rows": rows}, "--plots", "out")
    assert "| $5 <b>, share 0.5 | 100.0  | 100.0     | 100.0 | 61.7      |" in outcome.out
    assert "$5 &lt;b&gt;" in Path("out/t.svg").read_text()


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ({"rows": [{"name": "r", "features": ["agre"]}]}, [], "agre is no group or rule file"),
        ({"rows": [{"name": "r", "lerner": "svm"}]}, [], "study.yaml: tables.t.rows.0.lerner"),
        ({"rows": [{"name": "r", "link": "anaphor.idx > 0"}]}, [], "unknown attribute idx"),
        ({"rows": 3}, [], "needs a list of rows"),
        ({"rows": []}, [], "at least 1 item"),
        ({"rows": [ALL], "measure": "f"}, [], "measure must be one of muc"),
        ({"rows": [ALL]}, ["--table", "u"], "there is no table u"),
    ],
)
def test_faulty_studies(experiment, table, options, cause):
    outcome = experiment(table, *options)
    assert outcome.status == 2 and cause in outcome.err


def test_a_newer_study_is_refused(experiment):
    assert "format 2 is newer than 1" in experiment({"rows": [ALL]}, version=2).err


def test_the_shipped_study_names_only_what_its_rules_have():
    study = read_study("uryupina2007")
    check_tables(study.tables)
    trainer = trainer_for(study)
    bench = Bench(trainer, [], [], study.groups)
    bench.program = compile_rules(trainer.profile.sources, trainer.added)
    for row in (row for table in study.tables.values() for row in table.rows):
        assert bench.features(row) or not row.features
        for text in (
            row.link or "true",
            row.anaphors,
            row.pairs,
            row.filter,
            *row.classes.values(),
        ):
            assert compile_expression(text, bench.program).type == "truth value"
