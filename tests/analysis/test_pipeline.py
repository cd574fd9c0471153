import hashlib
import io
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import spacy

from hybridcoref.analysis import fetch
from hybridcoref.analysis.pipeline import load_pipeline, pipeline_version
from hybridcoref.errors import PipelineError

FOLDER = f"{fetch.STOCK}-{fetch.VERSION}"


def package():
    """A conda package in the older format, which the standard library can write."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:bz2") as archive:
        archive.addfile(tarfile.TarInfo(f"site-packages/{fetch.STOCK}/{FOLDER}/meta.json"))
    return data.getvalue()


@pytest.fixture
def channel(monkeypatch):
    """A local server that stands in for the channel. It sends `body` and claims `length` bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200)
            self.send_header("Content-Length", str(server.length))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.length, server.requests = package(), len(package()), 0
        monkeypatch.setattr(fetch, "PACKAGE", "model.tar.bz2")
        monkeypatch.setattr(fetch, "SHA256", hashlib.sha256(package()).hexdigest())
        monkeypatch.setattr(fetch, "package_url", lambda: f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HYBRIDCOREF_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_download_fills_a_folder_that_works_offline(channel, run, tmp_path, monkeypatch):
    outcome = run("download", "--to", tmp_path / "home")
    assert outcome.status == 0
    assert "Fetching" in outcome.err
    monkeypatch.setenv("HYBRIDCOREF_OFFLINE", "1")
    assert (fetch.cached_model(tmp_path / "home") / "meta.json").is_file()


def test_two_first_runs_fetch_once(channel, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(fetch.cached_model, [tmp_path] * 2)) == {tmp_path / FOLDER}
    assert channel.requests == 1


def test_a_broken_download_leaves_nothing_and_the_next_one_works(channel, tmp_path):
    (tmp_path / f".{fetch.STOCK}-left-by-a-killed-run").mkdir()
    channel.body = package()[:20]
    with pytest.raises(PipelineError, match="could not be fetched"):
        fetch.cached_model(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} <= {".lock"}
    channel.body = package()
    assert fetch.cached_model(tmp_path).is_dir()


def test_a_wrong_checksum_is_refused(channel, tmp_path):
    channel.body = package()[::-1]
    with pytest.raises(PipelineError, match="checksum"):
        fetch.cached_model(tmp_path)


def test_offline_fails_at_once(channel, tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_OFFLINE", "1")
    with pytest.raises(PipelineError, match="hybridcoref download"):
        fetch.cached_model(tmp_path)
    assert channel.requests == 0


def test_a_cache_that_cannot_be_written(channel, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PipelineError, match="cannot be stored here"):
        fetch.cached_model(tmp_path / "file")


@pytest.mark.parametrize(("language", "cause"), [("en", "no parser"), ("de", "language 'de'")])
def test_an_unfit_pipeline_is_refused(tmp_path, language, cause):
    spacy.blank(language).to_disk(tmp_path)
    with pytest.raises(PipelineError, match=cause):
        load_pipeline(str(tmp_path))


@pytest.mark.parametrize("look", [load_pipeline, pipeline_version])
def test_an_unknown_pipeline_is_named(look):
    with pytest.raises(PipelineError, match=r"^no_such_pipeline: "):
        look("no_such_pipeline")


def test_a_pipelines_name_imports_no_other_package(tmp_path, monkeypatch):
    (tmp_path / "bystander.py").write_text("raise SystemExit('imported')")
    (tmp_path / "bystander-1.dist-info").mkdir()
    (tmp_path / "bystander-1.dist-info/METADATA").write_text("Name: bystander\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PipelineError, match="is no spaCy pipeline"):
        load_pipeline("bystander")

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "saved")
    callback = {"@callbacks": "spacy.copy_from_base_model.v1", "tokenizer": "bystander"}
    for section, key, value in (
        ("components", "sentencizer", {"source": "bystander"}),
        ("nlp", "after_creation", callback),
    ):
        config = nlp.config.copy()
        config[section][key] = value
        config.to_disk(tmp_path / "saved/config.cfg")
        with pytest.raises(PipelineError, match="loads other pipelines"):
            load_pipeline(str(tmp_path / "saved"))


def test_the_version_of_a_folder_follows_its_files(tmp_path):
    (tmp_path / "meta.json").write_text("{}")
    before = pipeline_version(str(tmp_path))
    assert before == pipeline_version(str(tmp_path))
    (tmp_path / "model").write_text("trained again")
    assert before != pipeline_version(str(tmp_path))


def test_spacy_and_nltk_are_imported_only_when_needed():
    program = """
import sys
from hybridcoref.analysis import brackets, gold, lexicon, parsing, phrases, pipeline, similarity
pipeline.pipeline_version()
phrases.build_tree(brackets.parse_brackets("(NP (NN dog))")[0])
assert not {"spacy", "nltk", "rattler"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
