"""WordNet's nouns. A synset is a number, case does not matter, and None means unknown."""

from functools import cache, lru_cache

import numpy as np

from hybridcoref.analysis.parse import Indexes
from hybridcoref.analysis.tables import column, strings

TABLE = "wordnet"


@lru_cache(maxsize=65536)
def senses(lemma: str) -> tuple[int, ...] | None:
    """The noun's synsets, the most frequent first."""
    row = strings(TABLE, "lemmas").find(_key(lemma))
    if row is None:
        return None
    start, end = starts("sense_counts")[row : row + 2]
    return tuple(column(TABLE, "senses")[start:end].tolist())


@lru_cache(maxsize=65536)
def noun_class(lemma: str) -> str | None:
    """The class of the noun's first sense, such as "person" or "artifact"."""
    synsets = senses(lemma)
    return None if synsets is None else synset_class(synsets[0])


@lru_cache(maxsize=65536)
def noun_classes(lemma: str) -> tuple[str, ...] | None:
    """The distinct classes of the noun's senses, in the order of the senses."""
    synsets = senses(lemma)
    return None if synsets is None else tuple(dict.fromkeys(map(synset_class, synsets)))


def related_nouns(word: str) -> tuple[str, ...] | None:
    """The nouns that share a stem with a lemma of any part of speech, or that it pertains to."""
    row = strings(TABLE, "related_keys").find(_key(word))
    return None if row is None else tuple(strings(TABLE, "related")[row].split("\t"))


@lru_cache(maxsize=65536)
def synset_named(name: str) -> int | None:
    """The synset that NLTK calls by a name such as "person.n.01"."""
    return strings(TABLE, "names").find(name.lower())


@cache
def synset_name(synset: int) -> str:
    return strings(TABLE, "names")[synset]


@cache
def synset_class(synset: int) -> str:
    """The lexicographer file, without its "noun.".

    WordNet files the synset that heads a class, such as "person.n.01", under "Tops". Here it
    belongs to its class.
    """
    classes = strings(TABLE, "class_names")
    filed, word = classes[column(TABLE, "classes")[synset]], synset_name(synset).partition(".")[0]
    return word if filed == "Tops" and classes.find(word) is not None else filed


def hypernyms(synset: int) -> dict[int, int]:
    """Every synset above this one, through instance links too, with its least distance."""
    rows = slice(*starts("ancestor_counts")[synset : synset + 2])
    above, distances = column(TABLE, "ancestors")[rows], column(TABLE, "distances")[rows]
    return dict(zip(above[distances > 0].tolist(), distances[distances > 0].tolist(), strict=True))


def is_instance(synset: int) -> bool:
    """Whether it is an individual, such as Corsica, and not a kind of thing."""
    return bool(column(TABLE, "instances")[synset])


def depth(synset: int) -> int:
    """The length of the shortest path up to "entity"."""
    return int(column(TABLE, "depths")[synset])


def information_content(synset: int) -> float:
    """Minus the natural logarithm of the share of noun uses that fall under the synset."""
    return float(column(TABLE, "information")[synset])


@cache
def starts(counts: str) -> Indexes:
    """Where each row's run begins in a column of runs, and then where the last one ends."""
    return np.append(0, np.cumsum(column(TABLE, counts), dtype=np.intp))


def _key(lemma: str) -> str:
    return " ".join(lemma.lower().replace("_", " ").split())
