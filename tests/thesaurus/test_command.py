import json
import pickle
from itertools import product

import numpy as np
import pytest

from hybridcoref.analysis import thesaurus
from hybridcoref.errors import ProfileError
from hybridcoref.profile import read_profile
from hybridcoref.thesaurus import counting
from hybridcoref.thesaurus.counting import Counter

NOUNS = [
    "".join(letters) + "er" for letters in product("bdfgmp", "aeiou", ["lk", "mp", "nt", "rg"])
]
TEXT = "".join(
    f"They {verb} the {noun}.\n\n"
    for number, noun in enumerate(NOUNS)
    for verb in [("bought", "sold"), ("cleaned", "painted"), ("helped", "thanked")][number % 3]
)
RULE = """link alike best by lin_similarity(anaphor.head.lemma, antecedent.head.lemma)
    when lin_similarity(anaphor.head.lemma, antecedent.head.lemma) > 0.9
        and anaphor.sentence - antecedent.sentence <= 2"""


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(TEXT)
    return "text.txt"


@pytest.fixture
def stored(tmp_path):
    """A thesaurus in which "oven" and "violin" are as good as the same."""
    lists = thesaurus.Lists(np.array([1, 1]), np.array([1, 0]), np.array([0.95, 0.95]))
    thesaurus.save(tmp_path / "own", ["oven", "violin"], dict.fromkeys(thesaurus.MEASURES, lists))
    return tmp_path / "own"


def test_learns_the_same_in_two_processes_as_in_one(run, text, monkeypatch):
    monkeypatch.setattr(counting, "PIECE", 1000)
    shown = [
        run("thesaurus", text, "--output", f"out{jobs}", "--min-count", 1, "--jobs", jobs,
            "--show", "balker", "--json")
        for jobs in (1, 2)
    ]  # fmt: skip
    assert shown[0].out == shown[1].out
    neighbours = json.loads(shown[0].out)["balker"]["lin"]
    assert len(neighbours) == 5
    assert set(neighbours) <= set(NOUNS[::3])


def test_a_full_disk_leaves_no_part_of_a_file(run, text, tmp_path, full_disk):
    with full_disk(1000):
        outcome = run("thesaurus", text, "--output", "out", "--min-count", 1, "--jobs", 1)
    assert outcome.status == 2 and "thesaurus.npz: cannot be written" in outcome.err
    assert not list(tmp_path.glob("out/*"))


def test_too_little_text(run, text, tmp_path):
    outcome = run("thesaurus", text, "--output", "out", "--jobs", 1)
    assert outcome.status == 2
    assert "Too little text: 0 nouns occur 10 times" in outcome.err
    assert not (tmp_path / "out").exists()


def test_an_interrupted_run_leaves_nothing_that_loads(run, text, tmp_path, monkeypatch):
    def half_written(file, **_):
        file.write(b"PK")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez_compressed", half_written)
    assert run("thesaurus", text, "--output", "out", "--min-count", 1, "--jobs", 1).status == 130
    assert not list(tmp_path.glob("out/*"))
    assert "out: is no thesaurus" in run("resolve", text, "--thesaurus", "out").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Give TEXTS with --output"),
        (("text.txt",), "Give TEXTS with --output"),
        (("missing.txt", "--output", "out"), "missing.txt: no such file"),
        (("text.txt", "--output", "text.txt"), "is a file"),
        (("--show", "xyzzy"), "no neighbours for xyzzy"),
    ],
)
def test_bad_usage(run, text, arguments, message):
    outcome = run("thesaurus", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


def test_the_option_or_a_profile_selects_a_thesaurus(run, stored, tmp_path):
    (tmp_path / "alike.rules").write_text(RULE)
    (tmp_path / "profile.yaml").write_text("extends: default\nthesaurus: own\n")

    def is_linked(*options):
        options = "--rules", tmp_path / "alike.rules", "--format", "jsonl", *options
        chains = json.loads(run("resolve", "-", *options, stdin="An oven fell on a violin.").out)
        return bool(chains["chains"])

    assert is_linked("--thesaurus", stored)
    assert is_linked("--profile", tmp_path)
    assert not is_linked()


def test_a_profile_that_names_no_thesaurus_is_refused(tmp_path):
    (tmp_path / "profile.yaml").write_text("extends: default\nthesaurus: nowhere\n")
    with pytest.raises(ProfileError, match="nowhere: is no thesaurus"):
        read_profile(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": np.array([2], np.uint8)}, "format 2 is newer than 1"),
        ({"lin_neighbours": np.array([7, 0], np.uint8)}, "is damaged"),
        ({"lin_steps": np.array([{}, {}])}, "is damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(run, stored, change, message):
    with np.load(stored / thesaurus.FILE) as archive:
        arrays = dict(archive) | change
    np.savez(stored / thesaurus.FILE, **arrays)
    assert message in run("thesaurus", "--show", "oven", "--thesaurus", stored).err


def test_a_truncated_file_is_refused(run, stored):
    file = stored / thesaurus.FILE
    file.write_bytes(file.read_bytes()[:300])
    assert "is damaged" in run("thesaurus", "--show", "oven", "--thesaurus", stored).err


@pytest.mark.parametrize("text", ["One two.\n\n" * 9, "One two. " * 9, "one " * 30, "x" * 70])
def test_a_long_text_is_cut_into_pieces_and_loses_nothing(monkeypatch, text):
    monkeypatch.setattr(counting, "PIECE", 25)
    pieces = [piece.text for piece in counting.pieces(text)]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= 25
    assert {piece[-1] for piece in pieces} == {text[-1]}


def test_a_counter_that_has_worked_can_be_sent_to_a_spawned_worker():
    counter = Counter()
    assert counter.expressions and pickle.loads(pickle.dumps(counter)) == counter
