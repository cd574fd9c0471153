"""Texts in, thesaurus out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from hybridcoref import limits
from hybridcoref.analysis.parsing import batches
from hybridcoref.analysis.thesaurus import Lists
from hybridcoref.errors import TrainingError
from hybridcoref.language.values import Column
from hybridcoref.thesaurus import measures
from hybridcoref.thesaurus.counting import TABLES, Counter, pieces
from hybridcoref.thesaurus.tally import Tally
from hybridcoref.thesaurus.workers import mapped

NEIGHBOURS = {"lin": 100, "rff": 25, "pl": 50, "they": 50, "they_g2": 50, "isa": 25}
BASIS = 2000  # the frequent words that are the dimensions of Padó and Lapata's space
FOCUS = 25  # the neighbours that weigh a word's features under Relative Feature Focus


@dataclass(frozen=True)
class Settings:
    min_count: int = 10  # of a noun
    min_pairs: int = 3  # of two nouns under TheY, whose mutual information favours the rarest
    min_nouns: int = limits.THESAURUS_LEAST_NOUNS
    jobs: int = 1


def count(texts: Iterable[str], counter: Counter, jobs: int = 1) -> dict[str, Tally]:
    _ = counter.expressions, counter.nlp  # so that they fail here, and workers inherit them
    tallies = {table: Tally() for table in TABLES}
    for found in mapped(counter, batches(p for text in texts for p in pieces(text)), jobs):
        for table, observations in found:
            tallies[table].add(observations)
    return tallies


def learn(tallies: Mapping[str, Tally], settings: Settings) -> tuple[list[str], dict[str, Lists]]:
    """The words, of which the nouns come first by frequency, and each measure's lists."""
    nouns = _frequent_nouns(tallies["frequency"], settings)
    specific, general, patterns = tallies["isa"].table()
    words = list(dict.fromkeys([*nouns, *sorted({*specific, *general})]))
    found = _similarities(tallies, nouns, settings.jobs) | _they(tallies["they"], nouns, settings)
    found["isa"] = measures.pattern_scores(_square(patterns, specific, general, words))
    for matrix in found.values():
        matrix.resize(len(words), len(words))
    return words, {name: measures.as_lists(found[name], n) for name, n in NEIGHBOURS.items()}


def _frequent_nouns(frequency: Tally, settings: Settings) -> list[str]:
    terms, _, counts = frequency.table()
    ranked = sorted(zip((-counts.sum(axis=1)).tolist(), terms, strict=True))
    nouns = [term for count, term in ranked if -count >= settings.min_count]
    if len(nouns) < settings.min_nouns:
        raise TrainingError(
            f"Too little text: {len(nouns)} nouns occur {settings.min_count} times or more, and a "
            f"thesaurus needs {settings.min_nouns}. Give 30,000 words at the least, and millions "
            "for a good one, or lower --min-count"
        )
    return nouns[: limits.THESAURUS_NOUNS]


def _similarities(
    tallies: Mapping[str, Tally], nouns: list[str], jobs: int
) -> dict[str, csr_array]:
    terms, _, counts = tallies["lin"].table()
    contexts = _selection(terms, nouns) @ measures.mutual_information(counts)
    lin = measures.most_similar(contexts, NEIGHBOURS["lin"], jobs)
    focus = measures.feature_focus(contexts, measures.best(lin, FOCUS))
    terms, nearby, counts = tallies["pl"].table()
    basis = np.lexsort((np.array(nearby, object), -counts.sum(axis=0)))[:BASIS]
    space = _selection(terms, nouns) @ measures.mutual_information(counts)[:, basis]
    return {
        "lin": lin,
        "rff": measures.most_similar(focus, NEIGHBOURS["rff"], jobs),
        "pl": measures.most_similar(space, NEIGHBOURS["pl"], jobs),
    }


def _they(tally: Tally, nouns: list[str], settings: Settings) -> dict[str, csr_array]:
    anaphors, antecedents, counts = tally.table()
    attested = counts >= settings.min_pairs
    statistics = {"they": measures.mutual_information, "they_g2": measures.log_likelihood}
    return {
        name: _square(statistic(counts).multiply(attested), anaphors, antecedents, nouns)
        for name, statistic in statistics.items()
    }


def _square(matrix: csr_array, rows: list[str], columns: list[str], words: list[str]) -> csr_array:
    return csr_array(_selection(rows, words) @ matrix @ _selection(columns, words).T)


def _selection(names: list[str], words: list[str]) -> csr_array:
    """What a matrix with these row names is multiplied by to get a row for each word."""
    numbers = {word: number for number, word in enumerate(words)}
    rows: Column = np.array([numbers.get(name, -1) for name in names], np.intp)
    [columns] = (rows >= 0).nonzero()
    return csr_array((np.ones(len(columns)), (rows[columns], columns)), (len(words), len(names)))
