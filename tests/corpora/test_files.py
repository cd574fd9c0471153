"""Telling formats apart, reading folders, and the `convert` command."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from hybridcoref.corpora import WRITABLE, detect, format_of, read_corpus, write_corpus
from hybridcoref.corpora.chains import mentions_of
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.evaluation import score

EXAMPLES = Path(__file__).parents[2] / "examples" / "muc"
CHANGES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n \n\n") + "\n\n",
    "title": lambda text: "My corpus\n\n" + text,
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "Maria met Omar. She thanked him.",
        "# Begin document review\n\nToday",
        "# text = a note\n\nMore",
        "A file looks like this:\n\n<DOC>\n<DOCNO> 1 </DOCNO>\n</DOC>",
        "<DOC> is the name of the outer tag",
        "<html><body><p>Hello</p></body></html>",
        '{"name": "package", "version": "1"}',
        "1\tAnn\tLee\t4\n2\tBo\tDay\t5",
        "T1 is a tank",
    ],
)
def test_prose_is_no_corpus(prose):
    assert detect(prose) is None


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_how_a_file_was_saved_changes_nothing(tmp_path, format, change):
    write_corpus(read_corpus([EXAMPLES]), format, tmp_path, gold=True)
    clean = read_corpus([tmp_path])
    for path in tmp_path.iterdir():
        if path.suffix != ".txt":
            path.write_bytes(change(path.read_text()).encode())
    assert read_corpus([tmp_path]) == clean


def test_a_folder_skips_what_is_no_corpus(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    shutil.copy(EXAMPLES / "muc6.sgml", tmp_path / "keys.jsonl")
    shutil.copy(EXAMPLES / "muc7.sgml", tmp_path / ".backup")
    (tmp_path / "README").write_text("Keys.")
    (tmp_path / "logo").write_bytes(b"\x89PNG\0")
    assert [format_of(document) for document in read_corpus([tmp_path])] == ["muc", "muc"]
    assert "README: skipped" in caplog.text
    assert "logo: skipped" in caplog.text
    with pytest.raises(InputError, match="README:1: not a corpus file"):
        read_corpus([tmp_path / "README"])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_corpus_in_another_encoding_is_not_skipped(tmp_path, encoding):
    (tmp_path / "key").write_text("<DOC><TXT>café</TXT></DOC>", encoding)
    with pytest.raises(InputError, match="--encoding"):
        read_corpus([tmp_path])
    assert read_corpus([tmp_path], encoding)[0].text == "café"


@pytest.mark.parametrize("format", WRITABLE)
def test_convert_keeps_the_chains(run, tmp_path, format):
    outcome = run("convert", EXAMPLES, "--format", format, "--output", tmp_path)
    assert (outcome.status, outcome.out) == (0, "")
    assert ("cannot hold optional marks: 2" in outcome.err) == format.startswith("conll")
    keys = read_corpus([EXAMPLES])
    assert (
        score(keys, read_corpus([tmp_path]), matching="exact", require_optional=True).conll == 100
    )


def test_convert_does_not_overwrite_its_input(run, tmp_path):
    before = Path(shutil.copy(EXAMPLES / "muc6.sgml", tmp_path)).read_bytes()
    outcome = run("convert", tmp_path, "--format", "muc", "--output", tmp_path)
    assert outcome.status == 2
    assert "is an input" in outcome.err
    assert (tmp_path / "muc6.sgml").read_bytes() == before


def test_no_file_appears_if_one_cannot_be_written(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_corpus([Document("a", id="fine"), Document("b", id="taken/b")], "jsonl", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_brat_refuses_two_documents_with_one_id(tmp_path):
    with pytest.raises(InputError, match="has the id of an earlier"):
        write_corpus([Document("a", id="d"), Document("b", id="d")], "brat", tmp_path)


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        ("gum/gum/train", (177, 177_410, 49_649)),
        ("gum/gum/dev", (30, 28_119, 7_897)),
        ("gum/ontogum/train", (177, 177_410, 23_320)),
        ("gum/ontogum/dev", (30, 28_119, 3_818)),
        ("litbank/train", (80, 169_456, 23_218)),
        ("litbank/dev", (10, 20_438, 3_053)),
    ],
)
def test_public_corpora_have_their_published_counts(shared, folder, counts):
    documents = read_corpus([shared / "data" / folder])
    tokens = sum(len(document.tokens) for document in documents)
    assert (len(documents), tokens, sum(len(mentions_of(d)) for d in documents)) == counts


def test_public_challenge_sets_have_their_published_counts(shared):
    assert len(read_corpus([shared / "data/gap"])) == 2_000 + 454
    assert [len(d.chains) for d in read_corpus([shared / "data/winobias/conll"])] == [1] * 1_584


@pytest.mark.parametrize("format", WRITABLE)
def test_gum_keeps_its_chains_in_every_format(shared, tmp_path, format):
    keys = read_corpus(sorted((shared / "data/gum/gum/dev").iterdir())[::5])
    write_corpus([replace(key, source=None) for key in keys], format, tmp_path, gold=True)
    assert score(keys, read_corpus([tmp_path])).conll == pytest.approx(100)
