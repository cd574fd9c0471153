"""`link ... best N by`, and the scoring of a cascade, on parses written by hand."""

import json

import pytest
from parses import parse

from hybridcoref.document import Document
from hybridcoref.language.compiler import RuleText, compile_rules
from hybridcoref.resolution.case import Case

NOUNS = ["elephant", "giraffe", "monkey", "zebra", "lion", "end"]


@pytest.mark.parametrize(
    ("ranking", "chosen"),
    [
        ("best by antecedent.text.length when antecedent.sentence > 0", "giraffe"),
        ("best 3 by antecedent.text.length when antecedent.sentence > 1", "monkey"),
        ("best 3 by antecedent.text.length when antecedent.sentence > 2", None),
        ("best 1 by antecedent.text.length among antecedent.sentence > 2 when true", "zebra"),
        ("best by min(antecedent.text.length, 6) when true", "monkey"),  # the nearest of a tie
        ("best by if antecedent.sentence > 9 then 1 else unknown when true", None),
    ],
)
def test_best_ranks_first_and_filters_afterwards(ranking, chosen):
    rules = f'markable noun when true\nlink pick {ranking} and anaphor.text == "end"'
    text = parse(*(f"{noun}/NN/ROOT" for noun in NOUNS))
    chains = Case(compile_rules([RuleText(rules)]), Document(text.text), text).result().chains
    assert [chain.mentions[0].text for chain in chains] == ([chosen] if chosen else [])


def corpus_file(path, text, *chains):
    def mention(words):
        return {"start": text.index(words), "end": text.index(words) + len(words), "text": words}

    chains = [{"mentions": list(map(mention, chain))} for chain in chains]
    path.write_text(json.dumps({"id": "one", "text": text, "chains": chains}))
    return path


def test_the_tables_count_only_old_descriptions(run, tmp_path):
    corpus = corpus_file(
        tmp_path / "key.jsonl",
        "A truck hit a fence. The fence fell. A sedan stopped. The vehicle was a wreck. "
        "The driver fed a terrier. The dog barked. The wretch ran away.",
        ["A truck", "The vehicle"],  # the sedan is nearer, so this link is wrong
        ["a fence", "The fence"],
        ["A sedan"],
        ["The driver", "The wretch"],  # missed
        ["a terrier", "The dog"],
    )
    outcome = run("experiment", "versley2007", "--test", corpus, "--json")
    rows = {row["name"]: row for table in json.loads(outcome.out).values() for row in table}
    figures = ("precision", "recall", "nsh_precision", "nsh_links")
    assert [rows["Same head"][name] for name in figures] == [100, 25, 0, 0]
    assert [rows["Hypernymy"][name] for name in figures] == pytest.approx([200 / 3, 50, 50, 2])


def test_a_cascade_names_link_rules(run, tmp_path):
    corpus = corpus_file(tmp_path / "key.jsonl", "A van came. The van left.", ["A van", "The van"])
    table = {
        "title": "Mine",
        "measure": "selection",
        "rows": [{"name": "A", "cascade": ["hyponym"]}],
    }
    study = tmp_path / "study.yaml"
    study.write_text(json.dumps({"profile": "versley2007", "tables": {"1": table}}))
    assert "there is no link rule hyponym" in run("experiment", study, "--test", corpus).err
