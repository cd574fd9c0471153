"""Files that a release wrote, which every later one must open. Never write them again.

A folder is named for its formats' version. The encoder's tests open the encoder's file.
"""

import io
import json
import zipfile
from pathlib import Path

import pytest
from training.tiny import chains_of

from hybridcoref import HybridcorefError, limits
from hybridcoref.analysis.thesaurus import Thesaurus, open_thesaurus
from hybridcoref.corpora import read_corpus
from hybridcoref.experiments.study import read_study
from hybridcoref.resolver import assemble, from_bytes

FIRST = Path(__file__).with_name("1")
SAVED = (FIRST / "resolver.zip").read_bytes()


def test_a_trained_profile(caplog):
    assert chains_of(assemble(FIRST / "trained")) == ["Joy she", "Sam he"]
    assert not caplog.text


def test_a_saved_resolver():
    resolver = from_bytes(SAVED)
    assert chains_of(resolver) == ["Joy she", "Sam he"]
    assert chains_of(resolver, "Sam met Bo") == ["Sam Bo"]  # by its added rule


def test_a_thesaurus():
    assert open_thesaurus(FIRST).nearest("lin", "oven") == [("stove", 0.75), ("violin", 0.25)]


def test_a_corpus():
    (document,) = read_corpus([FIRST / "corpus.jsonl"])
    (chain,) = document.chains
    assert [(m.text, m.head) for m in chain.mentions] == [("She", (0, 3)), ("Zoë", (7, 10))]
    assert chain.representative.text == "Zoë"
    assert [(link.reason, link.score) for link in chain.links] == [("scorer", 0.5)]
    assert (document.regions[0].speaker, document.tokens[1].lemma) == ("Bo", "be")


def test_a_study():
    rows = read_study(str(FIRST / "study.yaml")).tables["share"].rows
    assert [(row.learner, row.share) for row in rows] == [("tree", 0.5), ("tree", 1)]


def saved_with(change):
    with zipfile.ZipFile(io.BytesIO(SAVED)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(files["manifest.json"]))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in (files | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_newer_saved_resolver_is_refused():
    with pytest.raises(HybridcorefError, match="format 99, which is newer"):
        from_bytes(saved_with(lambda manifest: manifest.update(version=99)))


@pytest.mark.parametrize("form", [{"value": "{}"}, {"path": "own/{}"}], ids=["value", "path"])
def test_a_strangers_saved_resolver_prints_no_other_file(tmp_path, form):
    (secret := tmp_path / "secret.txt").write_text("hunter2")
    named = {key: value.format(secret) for key, value in form.items()}
    with pytest.raises(HybridcorefError, match="the saved resolver is damaged"):
        from_bytes(saved_with(lambda manifest: manifest.update(rules=[named])))


def test_an_archive_that_unpacks_too_large(monkeypatch):
    monkeypatch.setattr(limits, "MODEL_BYTES", 100)
    with pytest.raises(HybridcorefError, match="the saved resolver: is past the limit"):
        from_bytes(SAVED)
    with pytest.raises(HybridcorefError, match=r"thesaurus\.npz: is past the limit"):
        Thesaurus(FIRST / "thesaurus.npz")
