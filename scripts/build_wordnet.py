"""Compile WordNet's nouns, through NLTK, into the table that ships.

apt-get install wordnet-base wordnet-sense-index
python scripts/build_wordnet.py /usr/share/wordnet
"""

import argparse
import io
import warnings
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from hybridcoref.analysis.tables import FOLDER, packed

# Lexicographer files 3 to 28, as WordNet's lexnames(5WN) lists them. There are 45 in all.
CLASSES = """Tops act animal artifact attribute body cognition communication event feeling food
group location motive object person phenomenon plant possession process quantity relation shape
state substance time"""
FIRST_CLASS, FILES = 3, 45


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    """Reads a plain WordNet folder, which lacks two things that NLTK's own download has."""

    def __init__(self, folder: Path) -> None:
        nltk.data.path.append(str(folder))  # NLTK reads only below the folders on this list
        with warnings.catch_warnings(action="ignore"):  # that there are no other languages
            super().__init__(str(folder), None)

    def open(self, file: str) -> Any:
        if file != "lexnames":
            return super().open(file)
        names = dict(enumerate(CLASSES.split(), FIRST_CLASS))
        return io.StringIO("".join(f"{n} {names.get(n, 'other')} 0\n" for n in range(FILES)))

    def map_wn(self, version: str = "wordnet") -> None:
        """There is no other version to map synsets to."""


def ancestors(synset: Synset) -> dict[Synset, int]:
    """The synset and all above it, each with its least distance."""
    found: dict[Synset, int] = {}
    level, distance = [synset], 0
    while level:
        found.update(dict.fromkeys(level, distance))
        above = [up for one in level for up in one.hypernyms() + one.instance_hypernyms()]
        level, distance = [up for up in above if up not in found], distance + 1
    return found


def uses(synset: Synset) -> int:
    """Its count in the sense-tagged corpus, plus one so that no synset is impossible."""
    return 1 + sum(lemma.count() for lemma in synset.lemmas())


def synset_columns(numbers: dict[Synset, int]) -> dict[str, Any]:
    synsets = list(numbers)
    above = [sorted((numbers[up], d) for up, d in ancestors(s).items()) for s in synsets]
    sizes = np.array([len(rows) for rows in above], np.uint8)
    rows = np.array([row for rows in above for row in rows])
    totals = np.bincount(rows[:, 0], weights=np.repeat([uses(s) for s in synsets], sizes))
    return {
        "names": packed(synset.name() for synset in synsets),
        "class_names": packed(CLASSES.split()),
        "classes": np.array([CLASSES.split().index(s.lexname()) for s in synsets], np.uint8),
        "instances": np.array([bool(s.instance_hypernyms()) for s in synsets]),
        "depths": np.array([s.min_depth() for s in synsets], np.uint8),
        "greatest_depth": max(s.max_depth() for s in synsets),
        "information": np.log(totals.max() / totals),
        "ancestor_counts": sizes,
        "ancestors": rows[:, 0].astype(np.int32),
        "distances": rows[:, 1].astype(np.uint8),
    }


def lemma_columns(wordnet: Reader, numbers: dict[Synset, int]) -> dict[str, Any]:
    senses = {
        spaced(name): list(
            dict.fromkeys(numbers[one.synset()] for one in wordnet.lemmas(name, "n"))
        )
        for name in sorted(wordnet.all_lemma_names("n"), key=spaced)
    }
    return {
        "lemmas": packed(senses),
        "sense_counts": np.array([len(synsets) for synsets in senses.values()], np.uint8),
        "senses": np.array([synset for row in senses.values() for synset in row], np.int32),
    }


def related_columns(wordnet: Reader) -> dict[str, Any]:
    related = {}
    for name in sorted(wordnet.all_lemma_names(), key=spaced):
        nouns = [
            spaced(other.name())
            for lemma in wordnet.lemmas(name)
            for other in sorted(lemma.pertainyms()) + sorted(lemma.derivationally_related_forms())
            if other.synset().pos() == "n"
        ]
        if nouns:
            related[spaced(name)] = "\t".join(dict.fromkeys(nouns))
    return {"related_keys": packed(related), "related": packed(related.values())}


def spaced(name: str) -> str:
    return name.replace("_", " ")


def build(folder: Path, output: Path) -> None:
    wordnet = Reader(folder)
    synsets = sorted(wordnet.all_synsets("n"), key=Synset.name)
    numbers = {synset: number for number, synset in enumerate(synsets)}
    columns = synset_columns(numbers) | lemma_columns(wordnet, numbers) | related_columns(wordnet)
    np.savez(output / "wordnet.npz", **columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds data.noun")
    parser.add_argument("--output", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    build(arguments.folder, arguments.output)
