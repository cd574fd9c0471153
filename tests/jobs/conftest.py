import json

import pytest

import hybridcoref


@pytest.fixture(scope="session")
def resolver():
    return hybridcoref.load()


@pytest.fixture(autouse=True)
def one_pipeline(resolver, monkeypatch, tmp_path):
    """Each test runs in a folder of its own, and spaCy's model is loaded once for all."""
    nlp = resolver.nlp
    monkeypatch.setattr("hybridcoref.resolver.load_pipeline", lambda name: nlp)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def records(tmp_path, monkeypatch):
    """A JSONL file of six batches."""
    monkeypatch.setattr("hybridcoref.analysis.parsing.BATCH_TEXTS", 2)
    texts = (f"Big Blue hired {n} people. IBM grew, and it moved." for n in range(12))
    path = tmp_path / "in.jsonl"
    path.write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)))
    return path


@pytest.fixture
def own_rules(tmp_path):
    """A rule file that needs an included file and a word list."""
    (tmp_path / "mine").mkdir()
    (tmp_path / "nicknames.txt").write_text("Big Blue\n")
    (tmp_path / "mine/lists.rules").write_text('list nicknames from "../nicknames.txt"\n')
    rule = 'link blue when anaphor.name == "IBM" and antecedent.name in nicknames'
    (tmp_path / "mine/main.rules").write_text(f'include "lists.rules"\n{rule}\n')
    return tmp_path / "mine/main.rules"
