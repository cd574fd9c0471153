"""Time `diff` after a rule edit, and measure how much of a lost rule `suggest` wins back.

    OMP_NUM_THREADS=1 python benchmarks/workbench.py CORPUS
    OMP_NUM_THREADS=1 python benchmarks/workbench.py CORPUS --disable NAME,NAME [--profile NAME]

Times are the CPU time of whole processes: the least of three runs, taken in turns.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hybridcoref.analysis.pipeline import stock_model
from hybridcoref.corpora import read_corpus

RUNS = 3
PROGRAM = [sys.executable, "-c", "from hybridcoref.cli.main import main; main()"]
PARSE = """
import json, sys, spacy
nlp = spacy.load(sys.argv[1])
for text in json.load(open(sys.argv[2])):
    nlp(text)
"""
# Each is filled in with another number in each run, so that no run repeats an edit.
EDITS = {
    "link": "link edit when anaphor.is_name and anaphor.name == antecedent.name"
    " and anaphor.sentence - antecedent.sentence <= {}",
    "prefer": "prefer edit by {} when anaphor.is_pronoun and antecedent.is_subject",
    "skip": "skip edit when mention.is_indefinite and count(mention.words) == {}",
}


def output(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def seconds(*command: object) -> float:
    before = os.times()
    output(*command)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def time_diff(corpus: Path, folder: Path) -> None:
    texts, rules = folder / "texts.json", folder / "edit.rules"
    texts.write_text(json.dumps([document.text for document in read_corpus([corpus])]))
    rules.write_text("")
    diff = *PROGRAM, "diff", corpus, "--rules", rules
    output(*diff)  # fills the cache
    times: dict[str, list[float]] = {name: [] for name in ("spaCy", *EDITS)}
    for run in range(1, RUNS + 1):
        times["spaCy"].append(seconds(sys.executable, "-c", PARSE, stock_model(), texts))
        for name, edit in EDITS.items():
            rules.write_text(edit.format(run))
            times[name].append(seconds(*diff))
    parsing = min(times.pop("spaCy"))
    print(f"Loading spaCy and parsing: {parsing:.2f} s")
    for name, runs in times.items():
        print(f"diff after editing a {name}: {min(runs):.2f} s, {min(runs) / parsing:.2f} of that")


def win_back(corpus: Path, folder: Path, names: str, profile: str) -> None:
    rules = folder / "edit.rules"

    def report(command: str, text: str) -> dict:
        rules.write_text(text, "utf-8")
        options = "--profile", profile, "--rules", rules, "--json"
        return json.loads(output(*PROGRAM, command, corpus, *options))

    cut = f"disable {names}\n"
    first = "".join(found["rule"] for found in report("suggest", cut)["suggestions"][:1])
    full, least, mended = (report("evaluate", text)["conll"] for text in ("", cut, cut + first))
    print(first or "No suggestion")
    print(f"CoNLL F1 {full:.2f}; disabled {least:.2f}; with the first suggestion {mended:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--disable")
    parser.add_argument("--profile", default="default")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.disable:
            win_back(arguments.corpus, Path(scratch), arguments.disable, arguments.profile)
        else:
            time_diff(arguments.corpus, Path(scratch))
