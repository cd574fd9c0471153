"""How the program ends when the world around it fails."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[1] / "examples" / "corpus"
SCORE = "score", CORPUS, CORPUS, "--json"


def program(*arguments, before="", **options):
    script = f"{before}\nfrom hybridcoref.cli.main import main; main()"
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk():
    with Path("/dev/full").open("w") as full:
        assert program(*SCORE, stdout=full) == (2, "hybridcoref: No space left on device\n")


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert program(*SCORE, stdout=pipe) == (1, "")


@pytest.mark.parametrize("module", ["typer", "numpy"])
def test_ctrl_c_while_a_library_loads(module):
    interrupt = f"""
import sys
def interrupt(event, details):
    if event == "import" and details[0] == {module!r}:
        raise KeyboardInterrupt
sys.addaudithook(interrupt)"""
    status, said = program(*SCORE, before=interrupt)
    assert (status, said.strip()) == (130, "")


def test_letters_that_the_terminal_lacks(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert program("init", tmp_path / "Zoë", env=environment) == (0, "")


@pytest.mark.parametrize(
    "command", [["init"], ["convert", CORPUS, "--format", "jsonl", "--output"]], ids=lambda c: c[0]
)
def test_a_full_disk_leaves_none_of_the_files(run, full_disk, tmp_path, command):
    run(*command, tmp_path / "whole")
    largest = max((tmp_path / "whole").glob("*.*"), key=lambda path: path.stat().st_size)
    with full_disk(largest.stat().st_size - 1):
        outcome = run(*command, tmp_path / "cut")
    assert outcome.status == 2 and f"{largest.name}: cannot be written" in outcome.err
    assert not list((tmp_path / "cut").rglob("*.*"))


@pytest.mark.parametrize("arguments", [["--help"], ["check", "default.rules"], ["init", "new"]])
def test_quick_commands_import_no_spacy(arguments, tmp_path):
    (tmp_path / "default.rules").write_text('skip short when mention.text == "x"')
    code = (
        "import atexit, sys, hybridcoref.resolver; from hybridcoref.cli.main import main;"
        "atexit.register(lambda: print('spacy' in sys.modules)); main()"
    )
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "False")
