"""Build the gender and first-name tables. The lexicons' README says where the sources are from.

python scripts/build_gender.py gender.a?.gz --names ssa-first-names.tsv
"""

import argparse
import csv
import gzip
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hybridcoref.analysis.lexicon import SHARE_STEPS, STEPS_PER_DOUBLING
from hybridcoref.analysis.tables import FOLDER, packed

# Rarer entries are mostly noise, and would make the table ten times as large.
LEAST_FOR_WORD, LEAST_FOR_PHRASE, LEAST_FREQUENCY = 5, 10, 20


def read_counts(paths: list[Path]) -> Iterator[tuple[str, list[int]]]:
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8", errors="replace", newline="\n") as lines:
            for line in lines:
                phrase, _, numbers = line.rpartition("\t")
                yield phrase, [int(number) for number in numbers.split()]


def build_gender(paths: list[Path], output: Path) -> None:
    kept: dict[str, list[int]] = {}
    frequencies: Counter[str] = Counter()
    for phrase, counts in read_counts(paths):
        words, total = phrase.split(), sum(counts)
        if total >= (LEAST_FOR_WORD if len(words) == 1 else LEAST_FOR_PHRASE):
            kept[phrase] = counts
        if "!" not in words:  # such a line sums other lines
            for word in words:
                frequencies[word] += total
    keys = sorted({*kept, *(word for word, n in frequencies.items() if n >= LEAST_FREQUENCY)})
    table = np.array([kept.get(key, [0, 0, 0, 0]) for key in keys]).T
    np.savez(
        output / "gender.npz",
        keys=packed(keys),
        shares=np.ascontiguousarray(shares(table)),
        counts=logarithms(table.sum(axis=0)),
        word_counts=logarithms([frequencies[key] for key in keys]),
    )


def build_names(path: Path, output: Path) -> None:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = {row["name"].lower(): row for row in csv.DictReader(lines, delimiter="\t")}
    keys = sorted(rows)
    table = np.array([[int(rows[key][sex]) for key in keys] for sex in ("female", "male")])
    np.savez(
        output / "names.npz",
        keys=packed(keys),
        shares=shares(table)[0],
        counts=logarithms(table.sum(axis=0)),
    )


def shares(table: NDArray[np.int64]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(table / np.maximum(table.sum(axis=0), 1) * SHARE_STEPS), np.uint8)


def logarithms(counts: ArrayLike) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.log2(np.maximum(counts, 1)) * STEPS_PER_DOUBLING), np.uint8)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="+", type=Path, help="Bergsma and Lin's gzipped counts")
    parser.add_argument("--names", type=Path, required=True, help="a TSV of name, female, male")
    parser.add_argument("--output", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    build_gender(arguments.counts, arguments.output)
    build_names(arguments.names, arguments.output)
