"""JSONL, brat and GAP: the formats that count characters."""

import json

import pytest

from hybridcoref.corpora import labelled_pairs, read_corpus, read_documents
from hybridcoref.errors import InputError

ANN, SHE = {"start": 0, "end": 3, "text": "Ann"}, {"start": 9, "end": 12}
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "g1\tAnn met Eve, and she left.\tshe\t17\tAnn\t0\tTRUE\tEve\t8\tFalse\t-\n"
)


def words(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def record(**changes):
    return json.dumps({"text": "Ann ran. She", "chains": [{"mentions": [SHE, ANN]}]} | changes)


def test_a_record_needs_no_version_id_or_order():
    (document,) = read_documents(record(), "notes.jsonl")
    assert (document.id, words(document)) == ("notes", [["Ann", "She"]])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (record(version=2, chains="new"), "format version 2 is newer than 1"),
        (record()[:-9], "Invalid JSON.* cut off"),
        (record(chains=[{"mentions": [{"start": "0", "end": 3}]}]), "chains.0.mentions.0.start"),
        (record(chains=[{"mentions": [{"start": 9, "end": 13}]}]), "the mention from 9 to 13"),
        (record(chains=[{"mentions": [ANN | {"end": 2}]}]), ".* is 'An', not 'Ann'"),
        (record(chains=[{"mentions": [ANN], "representative": 1}]), ".* has no mention 1"),
        (record(regions=[{"start": 0, "end": 99, "kind": "turn"}]), "the region from 0 to 99"),
        ('{"text": ""}', "chains: Field required"),
        ("[1]", "the line: Input should be an object"),
    ],
)
def test_jsonl_faults_name_their_line(line, message):
    with pytest.raises(InputError, match=f"k:3: {message}"):
        read_documents(f"{record()}\n\n{line}", "k")


def brat(folder, annotations, text="Ann ran.\nShe saw her dog."):
    (folder / "d.txt").write_bytes(text.encode())
    (folder / "d.ann").write_text(annotations)
    return read_corpus([folder])[0]


BOUNDS = "T1\tPerson 0 3\tAnn\nT2\tPerson 9 12\tShe\nT3\tPerson 17 20\ther\nT4\tAnimal 21 24\tdog\n"


def test_brat_as_people_annotate_it(tmp_path, caplog):
    links = "R1\tCoreference Arg1:T2 Arg2:T1\t\n*\tEquiv T2 T3\nR2\tOwns Arg1:T3 Arg2:T4\n"
    document = brat(tmp_path, links + BOUNDS + "#1\tAnnotatorNotes T1\tsure\n")
    assert words(document) == [["Ann", "She", "her"], ["dog"]]
    assert "d.ann:3: Owns is not coreference" in caplog.text
    assert "skipped" not in caplog.text
    assert read_corpus([tmp_path / "d.txt"]) == [document]


def test_brat_offsets_survive_a_text_saved_with_windows_line_ends(tmp_path):
    assert brat(tmp_path, BOUNDS, "Ann ran.\r\nShe saw her dog.") == brat(tmp_path, BOUNDS)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T5\tPerson 1 4\tAnn", "d.txt has 'nn ' from 1 to 4, not 'Ann'"),
        ("T5\tPerson 4", "'4' is not a start and a later end"),
        ("T1\tPerson 0 3\tAnn", "T1 is already defined on line 1"),
        ("*\tEquiv T1 T9", "T9 is not a text-bound"),
        ("what", "not a brat annotation"),
    ],
)
def test_brat_faults_name_their_line(tmp_path, line, message):
    with pytest.raises(InputError, match=f"d.ann:5: {message}"):
        brat(tmp_path, BOUNDS + line)


def test_brat_without_its_text(tmp_path):
    with pytest.raises(InputError, match=r"need their text beside them, in d\.txt"):
        read_documents(BOUNDS, tmp_path / "d.ann")


def test_gap_exposes_its_two_pairs():
    (document,) = read_documents(GAP, "k")
    pairs = [(p.pronoun.start, p.name.text, p.corefer) for p in labelled_pairs(document)]
    assert pairs == [(17, "Ann", True), (17, "Eve", False)]
    assert words(document) == [["Ann", "she"], ["Eve"]]
    assert read_documents(GAP.replace("\t", ";") + ";;;\n", "k") == [document]
    assert labelled_pairs(read_documents(record(), "k")[0]) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t17\t", "\t16\t", "k:2: the text does not have 'she'"),
        ("False", "maybe", "k:2: b-coref is 'maybe'"),
        ("\tFalse\t-", "", "k:2: 9 columns"),
        ("B-offset", "Where", "k:1: .* lacks b-offset"),
    ],
)
def test_gap_faults_name_their_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read_documents(GAP.replace(old, new), "k")
