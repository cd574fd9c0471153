import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from parses import parse

from hybridcoref import Document, Region, RuleText
from hybridcoref.resolver import assemble
from hybridcoref.scoring.model import Scorer
from hybridcoref.workbench import cache
from hybridcoref.workbench.columns import Groundwork
from hybridcoref.workbench.store import Store

PARSE = parse(
    "Anna/NNP/nsubj/1//PERSON met/VBD/ROOT//meet Maria/NNP/dobj/1//PERSON ././punct/1",
    "She/PRP/nsubj/1 hid/VBD/ROOT//hide her/PRP$/poss/3 hat/NN/dobj/1 ././punct/1",
)
DOCUMENT = Document(PARSE.text)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("hybridcoref.workbench.store.store_folder", lambda: tmp_path / "parses")
    return tmp_path / "parses"


@pytest.fixture
def parsings(monkeypatch):
    """The documents that were parsed, by a stand-in for spaCy."""
    seen = []
    monkeypatch.setattr(cache, "load_pipeline", str)
    monkeypatch.setattr(
        cache, "parse_documents", lambda _, ds: ((seen.append(d), PARSE) for d in ds)
    )
    return seen


def fetch(document=DOCUMENT):
    (found,) = cache.cached_parses([document], "en_core_web_sm")
    np.testing.assert_equal(vars(found), vars(PARSE))


def test_a_text_is_parsed_once_for_each_version_and_layout(parsings, monkeypatch):
    fetch()
    fetch(replace(DOCUMENT, id="renamed"))
    assert len(parsings) == 1
    fetch(replace(DOCUMENT, regions=(Region(0, 4, "headline"),)))
    monkeypatch.setattr(cache, "pipeline_version", lambda name: "newer")
    fetch()
    assert len(parsings) == 3


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[:-30], lambda data: data.replace(b"Anna", b"Anne")],
)
def test_a_damaged_entry_is_rebuilt(parsings, folder, spoil):
    fetch()
    (entry,) = folder.iterdir()
    entry.write_bytes(spoil(entry.read_bytes()))
    fetch()
    fetch()
    assert len(parsings) == 2


def test_a_cache_that_is_off_or_cannot_be_written_stops_nothing(parsings, folder, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_CACHE_MB", "0")
    fetch()
    assert not folder.exists()
    monkeypatch.delenv("HYBRIDCOREF_CACHE_MB")
    folder.write_text("a file is in the way")
    fetch()
    assert len(parsings) == 2


def test_the_entries_used_longest_ago_make_room(folder, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_CACHE_MB", "1")
    store = Store()
    for number in range(8):
        store.put(str(number), {"a": np.zeros(25_000)})
        os.utime(folder / f"{number}.npz", (number, number))
        assert store.get("0")
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 1_000_000
    assert store.get("7") and not store.get("1")


def test_writers_that_share_the_folder_never_see_half_an_entry(monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_CACHE_MB", "1")

    def work(number):
        store = Store()
        for step in range(30):
            store.put(str(step % 8), {"a": np.full(20_000, number)})
            found = store.get(str(step % 8))
            assert found is None or len(set(found["a"].tolist())) == 1
        return store.limit

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(work, range(2)))


def test_a_hit_imports_no_spacy(bench, corpus, tmp_path):
    bench("diff", corpus("[Anna]1 fell. [She]1 rose."), rules="")
    code = "from hybridcoref.cli.main import main; import sys; sys.modules['spacy'] = None; main()"
    command = ["diff", "key.jsonl", "--profile", "plain", "--rules", "mine.rules"]
    environment = os.environ | {"HYBRIDCOREF_HOME": str(tmp_path), "HYBRIDCOREF_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code, *command], env=environment, capture_output=True
    )
    assert b"No link changed" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "edit", ['skip a when mention.text == "Maria"', "consider all", "disable pronoun"]
)
def test_remembered_scores_and_reused_columns_change_no_answer(edit, monkeypatch):
    before = cache.remembering(assemble()).case(DOCUMENT, PARSE)
    edited = assemble(rules=RuleText(edit))
    fresh, remembering = edited.case(DOCUMENT, PARSE), cache.remembering(edited)
    assert remembering.case(DOCUMENT, PARSE, like=before).scores == pytest.approx(
        fresh.scores, abs=1e-4
    )
    monkeypatch.delattr(Scorer, "score")
    assert remembering.case(DOCUMENT, PARSE).chains.groups() == fresh.chains.groups()


@pytest.mark.parametrize(
    "edit", ["", "disable pronoun", 'override define is_pronoun(m) = m.text == "her"']
)
def test_stored_columns_change_no_answer(edit, folder):
    Groundwork(assemble()).trial(DOCUMENT, PARSE)
    edited = assemble(rules=RuleText(edit))
    stored = Groundwork(edited).trial(DOCUMENT, PARSE).case
    fresh = edited.case(DOCUMENT, PARSE)
    assert (stored.result(), stored.scores.tolist()) == (fresh.result(), fresh.scores.tolist())
    assert edit or len([*folder.iterdir()]) == 1
