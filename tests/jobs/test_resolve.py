"""`hybridcoref resolve`"""

import errno
import json
import re
import sys
from pathlib import Path

import pytest

from hybridcoref.corpora import read_corpus
from hybridcoref.resolver import Resolver

TEXT = "Maria met Omar.\r\nShe thanked him."
RESOLVED = "Maria met Omar.\r\nMaria thanked Omar."
CHAINS = [["Maria", "She"], ["Omar", "him"]]
MUC = Path(__file__).parents[2] / "examples/muc"


def write(name, text=TEXT):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def test_views_of_standard_input(run):
    assert run("resolve", "-", stdin=TEXT).out.endswith("\n1: Maria | She\n2: Omar | him\n")
    assert run("resolve", "-", "--format", "resolved", stdin=TEXT).out == RESOLVED
    page = run("resolve", "-", "--format", "html", stdin=f"{TEXT} <b>").out
    assert "Maria" in page
    assert "&lt;b&gt;" in page


@pytest.mark.parametrize("format", ["jsonl", "muc", "conll", "conllu", "brat"])
def test_every_corpus_format_is_read_back_and_resolved_again(run, format):
    write("in/sub/a.txt")
    for source, target, written in (("in", "one", format), ("one", "two", "jsonl")):
        arguments = "--format", written, "--output", target, "--profile", "default"
        assert run("resolve", source, *arguments).status == 0
        (document,) = read_corpus([Path(target)])
        assert document.id == "sub/a"
        assert [[m.text for m in chain.mentions] for chain in document.chains] == CHAINS


def test_the_outputs_suffix_chooses_the_format_and_makes_a_file(run):
    write("a.txt")
    run("resolve", "a.txt", "--output", "out.jsonl")
    run("resolve", "a.txt", "--output", "out.md", "--format", "resolved")
    assert len(objects(Path("out.jsonl").read_text())[0]["chains"]) == 2
    assert Path("out.md").read_bytes().decode() == RESOLVED


@pytest.mark.parametrize("value", [[{"text": TEXT}], {"text": TEXT}])
def test_a_whole_json_value_is_not_taken_for_prose(run, value):
    outcome = run("resolve", "-", stdin=json.dumps(value, indent=2))
    assert (outcome.status, outcome.out) == (2, "") and "not JSON Lines" in outcome.err


def test_a_records_field_is_kept_where_ours_has_its_name(run):
    line = json.dumps({"text": TEXT, "resolved": False, "chains": ["Aldi"]})
    (rewritten,) = objects(run("resolve", "-", "--format", "resolved", stdin=line).out)
    (linked,) = objects(run("resolve", "-", "--format", "jsonl", stdin=line).out)
    assert (rewritten["resolved"], rewritten["input_resolved"]) == (RESOLVED, False)
    assert rewritten["chains"] == linked["input_chains"] == ["Aldi"]


def test_conll_gets_the_parsers_tokens(run):
    lines = run("resolve", "-", "--format", "conll", stdin="Dr. Lee didn't go.").out.splitlines()
    assert [line.split()[3:5] for line in lines[1:5:3]] == [["Dr.", "NNP"], ["n't", "RB"]]


def test_muc_comes_back_unchanged_but_for_its_tags(run):
    key, tags = (MUC / "muc7.sgml").read_bytes().decode(), re.compile("</?COREF[^>]*>", re.I)
    write("bare", tags.sub("", key))
    outcome = run("resolve", MUC / "muc7.sgml", "--format", "muc")
    assert tags.sub("", outcome.out) == tags.sub("", key)
    assert outcome.out == run("resolve", "bare", "--format", "muc").out
    assert "muc profile" in run("resolve", "bare", "--format", "jsonl").err


def test_bad_files_are_reported_and_the_rest_go_on(run):
    for name, text in {"a": "", "b": b"\x89PNG\0", "c": "😀", "d": TEXT, ".e": TEXT}.items():
        write(f"in/{name}.txt", text)
    outcome = run("resolve", "in", "missing.txt", "--format", "jsonl")
    found = [(o["id"], o["text"], len(o["chains"])) for o in objects(outcome.out)]
    assert (outcome.status, found) == (2, [("a", "", 0), ("c", "😀", 0), ("d", TEXT, 2)])
    assert "b.txt:1: not utf-8" in outcome.err
    assert "missing.txt: no such file" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.txt", "no such file"),
        ("in --encoding klingon", "no text encoding"),
        ("in --profile nothing", "no profile"),
        ("in --replace names", "needs --format resolved"),
        ("in --output in", "is an input"),
        ("in/a.txt --output in/a.txt", "is an input"),
        ("in --format brat --output a.ann", "needs a folder"),
        ("in --output in/a.txt/b", "cannot be written"),
    ],
)
def test_one_clear_message(run, arguments, message):
    write("in/a.txt")
    outcome = run("resolve", *arguments.split())
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err


def test_no_result_overwrites_an_input_or_another_result(run):
    write("in/a.txt")
    write("in/a.md")
    assert "is an input" in run("resolve", "in/a.txt", "--output", "in").err
    assert Path("in/a.txt").read_bytes() == TEXT.encode()
    assert "already holds" in run("resolve", "in", "--output", "out").err


def test_records_keep_their_fields(run):
    turns = [{"speaker": "Ann", "text": "I won."}]
    lines = [{"key": 7, "body": TEXT, "tag": "\ud83d"}, {"key": "x"}, {"body": turns}, [1]]
    text = "\ufeff\n" + "\r\n".join(map(json.dumps, lines)) + '\n{"key": '
    options = "--text-field", "body", "--id-field", "key", "--format", "resolved"
    outcome = run("resolve", "-", *options, "--replace", "participants", stdin=text)
    first, second = objects(outcome.out)
    assert first.items() >= (lines[0] | {"resolved": RESOLVED}).items()
    assert second["resolved"] == "Ann: Ann won."
    assert outcome.status == 2
    assert "input:3: document 'x': has no field 'body'" in outcome.err
    assert "input:6: not valid JSON" in outcome.err


def test_a_records_mentions_in_utf_16(run):
    record = {"id": 7, "text": TEXT, "spans": [[0, 5], [17, 20]]}
    write("a.jsonl", json.dumps(record).encode("utf-16"))
    options = "--mentions-field", "spans", "--format", "jsonl", "--encoding", "utf-16"
    (found,) = objects(run("resolve", "a.jsonl", *options).out)
    assert found.items() >= record.items()
    assert [[m["text"] for m in c["mentions"]] for c in found["chains"]] == CHAINS[:1]


def test_markdown_is_told_by_its_suffix(run):
    write("in/a.md", "Maria ran `she` and she left.")
    run("resolve", "in", "--format", "resolved", "--output", "in/out", "--min-confidence", "0")
    assert Path("in/out/a.md").read_text() == "Maria ran `she` and Maria left."


@pytest.fixture
def resolved(monkeypatch):
    """The ids that were resolved. One in `faults` raises its error instead."""
    ids, faults, resolve_all = [], {}, Resolver.resolve_all

    def spy(self, texts):
        for document, _ in texts:
            if document.id in faults:
                raise faults[document.id]
            ids.append(document.id)
        return resolve_all(self, texts)

    monkeypatch.setattr(Resolver, "resolve_all", spy)
    return ids, faults


def test_a_document_that_fails_in_the_resolver(run, records, resolved):
    resolved[1]["5"] = MemoryError()
    outcome = run("resolve", records, "--format", "jsonl")
    assert [o["id"] for o in objects(outcome.out)] == [n for n in range(12) if n != 5]
    assert outcome.status == 2
    assert "in.jsonl:6: document '5': MemoryError" in outcome.err


@pytest.mark.parametrize(
    ("output", "change", "again_from"),
    [
        ("out/all.jsonl", "", 8),
        ("out", "cut", 6),
        ("out", "input", 4),
        ("out", "option", 0),
        ("out", "version", 0),
    ],
)
def test_an_interrupted_run_resumes(
    run, records, resolved, monkeypatch, output, change, again_from
):
    (ids, faults), command = resolved, ["resolve", records, "--format", "jsonl"]
    faults["9"] = KeyboardInterrupt()
    assert run(*command, "--output", output).status == 130
    assert not list(Path("out").glob("*.jsonl"))
    (journal,) = Path("out").rglob("journal")
    if change == "cut":
        journal.write_bytes(journal.read_bytes()[:-1])
    elif change == "input":
        records.write_text(records.read_text().replace("hired 5", "fired 5"))
    elif change == "option":
        command += ["--min-confidence", "0.9"]
    elif change == "version":
        monkeypatch.setattr("hybridcoref.collection.journal.VERSION", 0)
    faults.clear()
    ids.clear()
    assert run(*command, "--output", output).status == 0
    assert ids == [str(n) for n in range(again_from, 12)]
    (written,) = Path("out").iterdir()
    assert written.read_text() == run(*command).out


@pytest.mark.parametrize(
    ("code", "status", "said"), [(errno.ENOSPC, 2, "hybridcoref: Full\n"), (errno.EPIPE, 1, "")]
)
def test_a_full_disk_or_a_closed_pipe(run, monkeypatch, code, status, said):
    def fail(*_):
        raise OSError(code, "Full")

    monkeypatch.setattr("hybridcoref.collection.writing._write", fail)
    for name in ("stdout", "stderr"):  # which the program replaces on its way out
        monkeypatch.setattr(sys, name, getattr(sys, name))
    outcome = run("resolve", "-", stdin=TEXT)
    assert (outcome.status, outcome.err) == (status, said)


def test_a_full_disk_leaves_no_part_of_a_file(run, records, full_disk):
    command = "resolve", records, "--format", "jsonl"
    with full_disk(2000):
        outcome = run(*command, "--output", "out/all.jsonl")
    assert outcome.status == 2 and "out/all.jsonl: cannot be written" in outcome.err
    assert not Path("out/all.jsonl").exists()
    assert run(*command, "--output", "out/all.jsonl").status == 0
    assert Path("out/all.jsonl").read_text() == run(*command).out
