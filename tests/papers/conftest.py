import pytest
from language.toy import write
from training.tiny import RULES, STORIES, jsonl, parse_of


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A folder with corpus.jsonl, whose parses are written by hand, and the profile `src`."""

    def parsed(documents, *_, **__):
        return [(document, parse_of(document.text)) for document in documents]

    for command in ("train", "experiment"):
        monkeypatch.setattr(f"hybridcoref.cli.{command}.parsed", parsed)
    monkeypatch.chdir(tmp_path)
    settings = "rules: tiny.rules\nlearner: maxent\nlinking: closest\n"
    files = {"corpus.jsonl": jsonl(STORIES), "src/profile.yaml": settings, "src/tiny.rules": RULES}
    write(tmp_path, files)
    return tmp_path
