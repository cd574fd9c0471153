import json
import re
import shlex
from pathlib import Path

import pytest
from scipy.stats import chi2

from hybridcoref.language.syntax import keywords

ROOT = Path(__file__).parents[2]
TEXTS = (
    "Anna met [Maria]1. [She]1 smiled.",
    "Clara met [Nora]1. [She]1 smiled.",
    "[Rosa]1 met Helen. [She]1 left.",
)
OBJECTS = 'link objects when anaphor.is_she and antecedent.head.dep == "dobj"'
HOSTILE = (
    "[Anna]1 <script>x</script> [bold red]saw[/] \x1b[31m\x9b Maria. [She]1 fell \x1b]0;t\x07."
)


def test_diff_lists_links_won_and_lost_and_agrees_with_evaluate(bench, corpus):
    key = corpus(*TEXTS)
    found = bench("diff", key, "--json", rules=OBJECTS)
    assert (found["won"], found["lost"]) == (4, 2)
    lost = [(c["antecedent"]["text"], c["added"]) for c in found["changes"] if not c["won"]]
    assert lost == [("Helen", True), ("Rosa", False)]
    before, after = (bench("evaluate", key, "--json", rules=r)["conll"] for r in (None, OBJECTS))
    assert (found["score"]["before"], found["score"]["after"]) == (before, after)
    assert before < after and not found["score"]["significant"]


def test_a_steady_gain_is_significant(bench, corpus):
    assert "), significant" in bench("diff", corpus(*TEXTS[:1] * 8), rules=OBJECTS).out


def test_diff_against_other_rules(bench, corpus):
    Path("old.rules").write_text(OBJECTS)
    found = bench("diff", corpus(*TEXTS), "--against", "old.rules", "--json", rules="")
    assert (found["won"], found["lost"]) == (2, 4)
    same = bench("diff", "key.jsonl", "--against", "old.rules", rules=OBJECTS)
    assert same.status == 0 and "No link changed in 3 documents" in same.out


def test_diff_of_plain_text_lists_what_changed(bench):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Anna met Maria. She smiled.")
    out = bench("diff", "texts", rules=OBJECTS).out
    assert "Links added (1)\n  Anna met [Maria]. [She] smiled." in out and "F1" not in out


def test_diff_finds_markables_anew_when_their_rules_change(bench):
    found = bench("diff", "-", "--json", stdin="Anna fell. She rose.", rules="disable pronoun")
    assert [change["added"] for change in found["changes"]] == [False]


def test_watch_runs_again_on_each_save_and_outlives_a_mistake(bench, corpus, monkeypatch):
    saves = ["link broken when nothing", 'include "more.rules"']

    def sleep(_):
        if not saves:
            raise KeyboardInterrupt
        Path("mine.rules").write_text(saves.pop(0))

    Path("more.rules").write_text(OBJECTS)
    monkeypatch.setattr("hybridcoref.cli.diff.sleep", sleep)
    outcome = bench("diff", corpus(*TEXTS), "--watch", rules="")
    assert outcome.status == 0 and "unknown name nothing" in outcome.err
    assert outcome.out.index("No link changed") < outcome.out.index("4 links won")


def test_a_page_never_overwrites_an_input(bench, corpus):
    assert "is an input" in bench("diff", corpus(*TEXTS), "--html", "key.jsonl", rules="").err


def test_rules_are_measured_against_a_corpus(bench, corpus):
    rules = (
        f'{OBJECTS}\nskip idle when mention.text == "zebra"\nforbid names when anaphor.is_proper'
    )
    found = bench(
        "test", "mine.rules", "--corpus", corpus(*TEXTS), "--ablate", "--json", rules=rules
    )
    (audit,) = found["corpus"]
    objects, _, names = audit["rules"]
    assert (objects["fired"], objects["base"]) == (
        {"cases": 3, "right": 2},
        {"cases": 9, "right": 3},
    )
    assert objects["counter_examples"][0]["context"] == "Rosa met [Helen]. [She] left."
    assert objects["score_without"] == bench("evaluate", "key.jsonl", "--json")["conll"]
    assert (names["fired"], names["base"]) == ({"cases": 3, "right": 3}, {"cases": 9, "right": 6})
    assert audit["never_fire"] == ["skip idle"]


def test_features_are_tabled_against_coreference(bench, corpus):
    rules = "feature subject = antecedent.is_subject\nfeature size = mention.text.length"
    command = "test", "mine.rules", "--corpus", corpus(*TEXTS), "--json"
    subject, size = bench(*command, rules=rules)["corpus"][0]["features"]
    assert [[*row.values()] for row in subject["values"]] == [["true", 1, 2], ["false", 2, 1]]
    assert subject["chi_squared"]["statistic"] == pytest.approx(4 * 0.5**2 / 1.5)
    assert subject["chi_squared"]["p_value"] == pytest.approx(chi2.sf(2 / 3, 1))
    assert [[*row.values()] for row in size["values"]] == [["3", 3, 0], ["4", 2, 1], ["5", 1, 2]]
    among = bench(*command, "--among", "anaphor.sentence == antecedent.sentence")["corpus"][0]
    assert among["features"][0]["values"] == [{"value": "true", "corefer": 0, "others": 3}]


def test_query_lists_mentions_and_pairs(bench, corpus):
    key = corpus(*TEXTS)
    found = bench("query", "mention.is_proper", key, "--json", "--limit", "2")
    assert [hit["context"][:8] for hit in found["matches"]] == ["[Anna] m", "Anna met"]
    assert (found["count"], found["linked"], found["linked_in_key"]) == (6, 3, 3)
    out = bench("query", "anaphor.is_she and antecedent.is_subject", key).out
    assert "3 pairs in 3 documents" in out and "The key links 1 of them" in out
    assert bench("query", "count(mention.chain) > 1", key, "--json")["count"] == 3


@pytest.mark.parametrize("expression", ["mention.text", "mention.x", "mention == anaphor", ""])
def test_a_bad_query_is_bad_usage(bench, corpus, expression):
    assert bench("query", expression, corpus(*TEXTS)).status == 2


def test_errors_are_sorted_by_kind_and_stage(bench, corpus):
    key = corpus(
        TEXTS[0],
        "[A dog]1 barked. [The dog]1 ran.",
        "The old [Anna]1 fell. [She]1 rose.",
        "Prices [rose]1. [It]1 hurt.",
    )
    found = bench("errors", key, "--json")
    assert {group["name"] for group in found["groups"]} == {
        "pronoun, wrong link, scorer: wrong antecedent",
        "pronoun, missed link, outscored",
        "pronoun, missed link, not a markable",
        "nominal, missed link, never considered",
        "span boundary, too long: markable noun_phrase",
    }
    assert [g["name"] for g in bench("errors", key, "--kind", "span", "--json")["by_kind"]] == [
        "span boundary"
    ]


@pytest.mark.parametrize("text", [TEXTS[0], "The old [Anna]1 fell. [She]1 rose."])
def test_the_cost_of_the_only_mistake_is_the_way_to_a_perfect_score(bench, corpus, text):
    found = bench("errors", corpus(text, TEXTS[2]), "--json")
    assert found["score"] < 100
    assert found["score"] + found["groups"][0]["cost"] == pytest.approx(100)


def test_each_mistake_comes_with_a_command_that_explains_it(bench, corpus, run):
    key = corpus("Anna met [Maria's aunt]1. She left. [She]1 smiled.", TEXTS[2])
    (group,) = bench("errors", key, "--stage", "missed", "--json")["groups"]
    (example,) = group["examples"]
    found = json.loads(run(*shlex.split(example["note"], comments=True)[1:], "--json").out)
    assert found["mentions"] == example["mistake"]["mentions"]
    assert found["stage"] == example["mistake"]["stage"]


def test_gap_is_measured_by_its_own_f1(bench):
    table = "ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref|URL\n"
    table += "g1|Anna met Maria. She smiled.|She|16|Anna|0|FALSE|Maria|9|TRUE|x\n"
    Path("gap.tsv").write_text(table.replace("|", "\t"))
    assert "GAP F1 0.00 → 100.00" in bench("diff", "gap.tsv", rules=OBJECTS).out
    assert bench("errors", "gap.tsv", "--json")["groups"][0]["cost"] == 100


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "explain key.jsonl --tree",
        "explain key.jsonl Anna She",
        "diff key.jsonl",
        "errors key.jsonl",
        "query true key.jsonl",
        "test mine.rules --corpus key.jsonl",
    ],
)
def test_users_text_stays_text(bench, corpus, monkeypatch, command, terminal):
    corpus(HOSTILE)
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
    monkeypatch.setenv("COLUMNS", "300")
    rules = 'link mine "\x1b[2J" when anaphor.is_she and antecedent.text != "Anna"'
    out = bench(*command.split(), rules=rules).out
    assert ("\x1b[0m" in out) == terminal
    shown = re.sub(r"\x1b\[[0-9;]*m", "", out)
    assert "\\x1b" in shown and "[bold red]" in shown
    assert not re.search(r"[\x07\x1b\x9b]", shown)


def test_the_starter_runs_the_commands_that_init_names(run, tmp_path, monkeypatch):
    advice = run("init", tmp_path / "new").out
    monkeypatch.chdir(tmp_path / "new")
    outcomes = [run(*shlex.split(words)) for words in re.findall(r"hybridcoref (.*)", advice)]
    assert [outcome.status for outcome in outcomes] == [0] * 5
    assert "link nickname" in outcomes[0].out
    Path("my.rules").write_text("# mine")
    assert run("init", ".").status == 2 and Path("my.rules").read_text() == "# mine"


def test_the_editor_grammar_colours_just_the_keywords():
    grammar = json.loads((ROOT / "editors/hybridcoref-rules/rules.tmLanguage.json").read_text())
    patterns = [
        pattern["match"]
        for pattern in grammar["patterns"]
        if pattern.get("name", "keyword").startswith(("keyword", "constant.language"))
    ]
    assert {word for p in patterns for word in re.findall(r"[a-z]{2,}", p)} == keywords()
    assert all(any(re.fullmatch(p, word) for p in patterns) for word in keywords())
