"""The examples in the docs, run in a folder that holds a copy of examples/."""

import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if re.search(r"^```(console|python)", page.read_text("utf-8"), re.MULTILINE)
]


def shell(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stdout


def output_of(command, run):
    """hybridcoref runs in this process, so that spaCy is imported once."""
    before, program, arguments = re.fullmatch(
        r"(?s)(?:(.*?) \| )?(hybridcoref )?(.*)", command
    ).groups()
    if not program:
        return shell(command)
    arguments, target = re.fullmatch(r"(?s)(.*?)(?: > (\S+))?", arguments).groups()
    words = shlex.split(arguments.replace("\\\n", " "), comments=True)
    outcome = run(*words, stdin=shell(before) if before else "")
    assert outcome.status != 2 or outcome.err
    if target:
        Path(target).write_text(outcome.out, "utf-8")
    return outcome.err + ("" if target else outcome.out)


def run_python(code, names, page):
    if ">>>" not in code:
        exec(code, names)
        return
    examples = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(examples, clear_globs=False).failed
    names.update(examples.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, "utf-8")
        elif language == "python":
            run_python(body, names, page)
        elif language == "console":
            for command, expected in COMMAND.findall(body):
                output = output_of(command, run)
                matches = doctest.OutputChecker().check_output(expected, output, FLAGS)
                assert matches, f"$ {command}\n{output}"
