"""Time a book, two jobs against one, and the memory of a run over many short records.

    OMP_NUM_THREADS=1 python benchmarks/collection.py CORPUS... [--scale 0.1] [--only book]

The texts are the corpus's, repeated as needed. Each measure runs `hybridcoref resolve` as a user
would. Its time for an empty text is the start-up. The book is timed in CPU seconds, and the jobs
by the clock, which needs two idle cores. Memory is the peak resident set. The records take
longer than the other two together, so --only can choose among book, jobs and memory.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hybridcoref.corpora import read_corpus

BOOK_WORDS, JOB_WORDS, RECORDS = 250_000, 400_000, 20_000


class Cost(NamedTuple):
    cpu: float
    clock: float
    megabytes: float


def resolve(path: Path, *options: str) -> Cost:
    program = Path(sys.executable).with_name("hybridcoref")
    began = time.perf_counter()
    with path.with_suffix(".out").open("wb") as output:
        process = subprocess.Popen([program, "resolve", path, *options], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"resolving {path} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, megabytes)


def up_to(words: float, texts: list[str]) -> Iterable[str]:
    for text in cycle(texts):
        if words <= 0:
            return
        yield "".join(re.findall(r"\S+\s*", text)[: int(words) + 1])
        words -= len(text.split())


def records(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def book(texts: list[str], folder: Path, scale: float, start: Cost) -> None:
    costs = []
    for words in (BOOK_WORDS * scale / 10, BOOK_WORDS * scale):
        (folder / "book.txt").write_text("\n\n".join(up_to(words, texts)), "utf-8")
        costs.append(cost := resolve(folder / "book.txt", "--format", "resolved"))
        print(f"book of {words:,.0f} words: {cost.cpu:.1f} s, {cost.megabytes:.0f} MB")
    tenth, whole = (cost.cpu for cost in costs)
    net = (whole - start.cpu) / (tenth - start.cpu)
    print(f"  {whole / tenth:.1f} times the time of a tenth; {net:.1f} without the start-up")


def jobs(texts: list[str], folder: Path, scale: float, start: Cost) -> None:
    path, outputs, clocks = records(folder / "jobs.jsonl", up_to(JOB_WORDS * scale, texts)), [], []
    for count in ("1", "2"):
        clocks.append(resolve(path, "--format", "jsonl", "--jobs", count).clock)
        outputs.append(path.with_suffix(".out").read_bytes())
    one, two = clocks
    net = (one - start.clock) / (two - start.clock)
    print(f"{JOB_WORDS * scale:,.0f} words: {one:.1f} s with one job, {two:.1f} s with two")
    print(f"  {one / two:.2f} times the speed; {net:.2f} without the start-up")
    print(f"  the same bytes: {outputs[0] == outputs[1]}")


def memory(texts: list[str], folder: Path, scale: float, start: Cost) -> None:
    sentences = [s for text in texts for s in re.findall(r"[A-Z][^.?!]{20,120}[.?!]", text)]
    for count in (int(RECORDS * scale / 10), int(RECORDS * scale)):
        path = records(folder / "short.jsonl", islice(cycle(sentences), count))
        cost = resolve(path, "--format", "jsonl", "--jobs", "2", "--output", f"{folder}/all.jsonl")
        print(
            f"{count:,} records: {cost.megabytes:.0f} MB in the largest process, {cost.cpu:.0f} s"
        )


def main() -> None:
    measures = {measure.__name__: measure for measure in (book, jobs, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--only", choices=measures, action="append")
    options = parser.parse_args()
    texts = [document.text for document in read_corpus(options.corpus) if document.text.strip()]
    with TemporaryDirectory() as folder:
        start = resolve(records(Path(folder, "empty.jsonl"), [""]))
        print(f"start-up: {start.cpu:.1f} s, {start.megabytes:.0f} MB")
        for name in options.only or measures:
            measures[name](texts, Path(folder), options.scale, start)


if __name__ == "__main__":
    main()
