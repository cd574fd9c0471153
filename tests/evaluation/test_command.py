import json
import re
from pathlib import Path

import pytest

KEY = Path(__file__).parents[2] / "examples" / "muc" / "muc6.sgml"
MATCH = {"exact": "exact", "head": "head", "partial-corefud": "min"}


@pytest.fixture
def response(tmp_path):
    """The key without the links to each document's first mention."""
    path = tmp_path / "response"
    path.write_text(re.sub(r' REF="1"', "", KEY.read_text()))
    return path


def test_a_report_for_people(run, response):
    outcome = run("score", KEY, response, "--by", "document", "--interval", "--against", KEY)
    assert outcome.status == 0
    assert re.search(r"MUC +91\.67 +100\.00 +95\.65", outcome.out)  # 22 of 24 links
    assert "Against 100.00: -" in outcome.out
    assert "\n940302-0002. " in outcome.out
    assert "matching:min|singletons:drop|optional:forgiven" in outcome.out


def test_json(run, response):
    result = json.loads(run("score", KEY, response, "--json", "--by", "genre").out)
    assert set(result["lea"]) == {"recall", "precision", "f1"}
    assert result["conll"] == pytest.approx(
        sum(result[m]["f1"] for m in ("muc", "bcub", "ceafe")) / 3
    )
    assert result["by_genre"][0]["conll"] == result["conll"]


def test_other_documents_exit_with_2(run):
    outcome = run("score", KEY, KEY.with_name("muc7.sgml"))
    assert outcome.status == 2
    assert "muc6.sgml:1: document '940302-0001.' of the key is not in the response" in outcome.err


def test_mentions_of_empty_nodes_are_refused_unless_dropped(run, tmp_path):
    key = tmp_path / "key"
    key.write_text("1\tGo\t_\t_\t_\t_\t0\t_\t_\t_\n1.1\t_\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1)\n\n")
    assert "key:2: a mention of an empty node cannot be scored" in run("score", key, key).err
    assert "zeros:drop" in run("score", key, key, "--drop-zeros").out


def test_the_reference_cases_with_empty_nodes_are_refused_not_misscored(run, shared):
    folder = shared / "data/scorer-tests/corefud"
    cases = json.loads((folder / "expected.json").read_text())["cases"]
    zeros = [case for case in cases if case["key"].startswith("zeros/")]
    assert {run("score", folder / c["key"], folder / c["response"]).status for c in zeros} == {2}


def test_a_gap_key_gets_its_own_measure(run, shared):
    key = shared / "data/gap/gap-validation.tsv"
    assert json.loads(run("score", key, key, "--json").out)["gap"]["overall"]["f1"] > 99


@pytest.mark.parametrize(("suite", "size"), [("conll", 36), ("corefud", 73)])
def test_the_cases_of_the_reference_scorers(run, shared, suite, size):
    folder = shared / "data/scorer-tests" / suite
    cases = json.loads((folder / "expected.json").read_text())["cases"]
    cases = [case for case in cases if not case["key"].startswith("zeros/")]
    assert len(cases) == size
    for case in cases:
        options = "--singletons", "keep", "--json", "--match", MATCH[case.get("matching", "exact")]
        result = json.loads(
            run("score", folder / case["key"], folder / case["response"], *options).out
        )
        for metric in case["expected"].keys() - {"mention_overlap"}:
            expected = {name: 100 * value for name, value in case["expected"][metric].items()}
            assert result[metric] == pytest.approx(expected, abs=0.01), (case["id"], metric)
