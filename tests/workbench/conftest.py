import json
import re
from functools import cache

import pytest

from hybridcoref.analysis import pipeline

# No scorer, so that no answer moves when a shipped model does. A pair scores -1, plus `prefer`.
RULES = """\
markable pronoun when word.tag in ["PRP", "PRP$"]
markable noun_phrase from word.phrase.first_word to word.phrase.last_word
    when word.pos in ["NOUN", "PROPN"] and word.dep != "compound"

define name(m) = wording(m.first_word, m.head)
define is_pronoun(m) = m.head.tag in ["PRP", "PRP$"]
define is_subject(m) = m.head.dep == "nsubj"
define is_she(m) = m.head.lower in ["she", "her"]
define is_proper(m) = m.head.pos == "PROPN"

consider near nearest 3 when anaphor.is_pronoun
prefer names by 2 when anaphor.is_she and antecedent.is_proper
prefer subjects by 0.5 when antecedent.is_subject
link same_name when anaphor.is_proper and anaphor.text == antecedent.text
"""


@pytest.fixture(scope="session")
def _loaded_once():
    return cache(pipeline.load_pipeline)


@pytest.fixture
def bench(run, tmp_path, monkeypatch, _loaded_once):
    """Runs a command in a folder of its own, under a profile of a few rules."""
    monkeypatch.chdir(tmp_path)
    for module in ("cache", "examples"):
        monkeypatch.setattr(f"hybridcoref.workbench.{module}.load_pipeline", _loaded_once)
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/base.rules").write_text(RULES)
    (tmp_path / "plain/profile.yaml").write_text("rules: [base.rules]\nlearner: none\n")

    def bench(*arguments, rules=None, stdin=""):
        if rules is not None:
            (tmp_path / "mine.rules").write_text(rules, "utf-8")
        added = ["--rules", "mine.rules"] if rules is not None and arguments[0] != "test" else []
        outcome = run(*arguments, "--profile", "plain", *added, stdin=stdin)
        return json.loads(outcome.out) if "--json" in arguments and outcome.out else outcome

    return bench


@pytest.fixture
def corpus(tmp_path):
    """Writes key.jsonl from texts such as "[Anna]1 fell. [She]1 rose." """

    def record(number, marked):
        text, chains = "", {}
        for before, words, chain in re.findall(r"(.*?)(?:\[([^\[\]]*)\](\d)|$)", marked):
            text += before + words
            if chain:
                span = {"start": len(text) - len(words), "end": len(text)}
                chains.setdefault(chain, []).append(span)
        return {
            "id": f"d{number}",
            "text": text,
            "chains": [{"mentions": c} for c in chains.values()],
        }

    def corpus(*texts):
        lines = (json.dumps(record(*numbered)) + "\n" for numbered in enumerate(texts))
        (tmp_path / "key.jsonl").write_text("".join(lines))
        return "key.jsonl"

    return corpus
