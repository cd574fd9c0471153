"""The shipped models and rules, held to each other."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest
from language.random_rules import random_parse

from hybridcoref.document import Document, Region
from hybridcoref.files import SHIPPED_RULES
from hybridcoref.language.compiler import RuleText
from hybridcoref.language.primitives.registry import PRIMITIVES, Mentions, Numbers, primitive
from hybridcoref.language.tables import Tables
from hybridcoref.profile import read_profile, shipped_names
from hybridcoref.resolver import assemble


@pytest.mark.parametrize("name", shipped_names())
def test_a_model_was_trained_on_the_shipped_rules(name):
    profile = read_profile(name)
    if profile.encoder:
        assert profile.model == read_profile("default").model
        return
    resolver = assemble(profile)
    assert resolver.model.differences(resolver.program.features) == []


def test_the_rules_pass_check_and_test(run):
    report = json.loads(run("check", SHIPPED_RULES, "--json").out)
    warned = {Path(found["file"]).resolve() for found in report["diagnostics"]}
    assert report["ok"] and not warned & set(assemble().program.files), report
    report = json.loads(run("test", SHIPPED_RULES, "--json").out)
    assert report["failures"] == [] and report["passed"] > 100


def test_the_example_of_the_design_works_as_a_users_file(run, shared, tmp_path):
    design = (shared / "design.md").read_text("utf-8")
    (tmp_path / "mine.rules").write_text(
        re.search(r"(?s)## Rule language\s+```(.*?)```", design)[1]
    )
    assert run("check", tmp_path / "mine.rules").status == 0
    assert run("test", tmp_path / "mine.rules").out == "4 examples passed, 0 failed\n"


def resolve(resolver, seed):
    found = random_parse(Random(seed), sentences=20)
    return repr(resolver.case(Document(found.text), found).result().chains)


def test_threads_and_hash_seeds_change_nothing():
    resolver, interval = assemble(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(resolve, [resolver] * 8, [0, 1, 2, 3] * 2))
    finally:
        sys.setswitchinterval(interval)
    assert "score=0." in results[0] and results[:4] == results[4:]
    script = (
        "from scoring.test_shipped import assemble, resolve; r = assemble();"
        "print([resolve(r, seed) for seed in range(4)])"
    )
    other = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout == f"{results[:4]}\n"


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    parses = [random_parse(Random(seed), sentences=seed % 7) for seed in range(14)]
    texts = [(Document(p.text, regions=(Region(0, len(p.text), "turn", "Bo"),)), p) for p in parses]
    resolver = assemble()
    alone = [resolver.resolve(*text) for text in texts]
    assert "score=0." in repr(alone)
    for words in (30, 1000):
        monkeypatch.setattr("hybridcoref.resolution.together.GROUP", words)
        found = list(resolver.resolve_all(texts))
        assert found == alone and [d.phrasing for d in found] == [d.phrasing for d in alone]


def test_a_users_primitive_sees_one_text_at_a_time(monkeypatch):
    monkeypatch.setitem(PRIMITIVES, "text_size", [])

    @primitive()
    def text_size(tables: Tables, mention: Mentions) -> Numbers:
        return np.full(len(mention), float(len(tables.parse)))

    found = random_parse(Random(1), sentences=6)
    resolver = assemble(rules=RuleText(f"join all when anaphor.text_size == {len(found)}"))
    for document in resolver.resolve_all([(Document(found.text), found)] * 2):
        assert document.chains[0].links[0].reason == "join all"
