"""Cuts annotated texts into the passages that training steps are made of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
lazy from tokenizers import CompiledTokenizer

from hybridcoref.corpora import labelled_pairs
from hybridcoref.encoder.inputs import PlainInputs, places
from hybridcoref.encoder.windows import Subwords, Windows
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.values import Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold

PASSAGE = 4  # windows in a lesson, at most
NEIGHBOURS = 8  # earlier markables that each is paired with, whatever the rules consider
HARD_CASE = 3.0  # the weight of a pronoun that was picked for its difficulty, as in GAP
WRONG, RIGHT, UNKNOWN = 0, 1, -1


@dataclass(frozen=True)
class Lesson:
    windows: Windows
    places: Column
    mention_inputs: Column
    pairs: Pairs
    pair_inputs: Column
    labels: Column  # a row for each pair and a column for each scheme
    weights: Column  # of each markable's loss as an anaphor

    @classmethod
    def joined(cls, parts: Sequence[Lesson]) -> Lesson:
        subwords = np.cumsum([0, *(part.windows.fresh.sum() for part in parts)])
        mentions = np.cumsum([0, *(len(part.places) for part in parts)])
        return cls(
            Windows.joined([part.windows for part in parts]),
            np.concatenate([part.places + subwords[n] for n, part in enumerate(parts)]),
            np.concatenate([part.mention_inputs for part in parts]),
            Pairs(*np.hstack([np.stack(part.pairs) + mentions[n] for n, part in enumerate(parts)])),
            np.concatenate([part.pair_inputs for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )


def lessons(
    cases: Mapping[int, Case], schemes: int, tokenizer: CompiledTokenizer
) -> Iterator[Lesson]:
    """`cases` holds one text under the number of each scheme that annotates it."""
    case = next(iter(cases.values()))
    pairs, labels = _labelled(cases, schemes)
    if not pairs.size:
        return
    weight = 1.0 if labelled_pairs(case.document) is None else HARD_CASE
    parse, markables = case.tables.parse, case.tables.markables
    subwords, plain = Subwords.of(parse, tokenizer), PlainInputs(parse, markables)
    spots, mention_inputs = places(markables, subwords), plain.of_mentions()
    # Text far before the first labelled mention, as in GAP, would cost time and teach nothing.
    starts = subwords.sentence_starts
    start = starts[starts.searchsorted(spots[pairs.antecedents.min(), 0], "right") - 1]
    cuts = list(subwords.cuts(int(start)))
    for part in np.array_split(np.arange(len(cuts) - 1), -(-(len(cuts) - 1) // PASSAGE)):
        edges = cuts[part[0] : part[-1] + 2]
        inside = (spots[:, 0] >= edges[0]) & (spots[:, 1] < edges[-1])
        rows = np.arange(
            *pairs.anaphors.searchsorted(spots[:, 0].searchsorted([edges[0], edges[-1]]))
        )
        kept = inside[pairs.anaphors[rows]] & inside[pairs.antecedents[rows]]
        if kept.any():
            some = pairs.select(rows[kept])
            used, sides = np.unique(np.concatenate(some), return_inverse=True)
            yield Lesson(
                subwords.windows(edges),
                spots[used] - edges[0],
                mention_inputs[used],
                Pairs(*np.split(sides, 2)),
                plain.of_pairs(some),
                _within(pairs.anaphors[rows], labels[rows], kept),
                np.full(len(used), weight, np.float32),
            )


def _labelled(cases: Mapping[int, Case], schemes: int) -> tuple[Pairs, Column]:
    case = next(iter(cases.values()))
    golds = {scheme: Gold(each) for scheme, each in cases.items()}
    anaphors = np.arange(case.size).repeat(NEIGHBOURS)
    near = Pairs(anaphors, anaphors - np.tile(np.arange(1, NEIGHBOURS + 1), case.size))
    parts = [case.candidates, near.select(near.antecedents >= 0)]
    for gold in golds.values():
        if gold.partial:
            marked = np.flatnonzero(gold.aligned >= 0)
            parts.append(Pairs(*marked[np.stack(np.tril_indices(len(marked), -1))]))
    pairs = Pairs.union(parts)
    labels = np.full((pairs.size, schemes), UNKNOWN, np.int8)
    for scheme, gold in golds.items():
        # A few labelled pairs set no conventions of their own, so they teach the wanted scheme.
        column = labels[:, 0 if gold.partial else scheme]
        np.copyto(column, gold.corefer(pairs), where=gold.knows(pairs))
    known = (labels != UNKNOWN).any(axis=1)
    return pairs.select(known), labels[known]


def _within(anaphors: Column, labels: Column, kept: Column) -> Column:
    """An anaphor whose antecedents all lie before the passage must not be taught to have none."""
    labels = labels.copy()
    for column in labels.T:
        right = column == RIGHT
        column[np.isin(anaphors, np.setdiff1d(anaphors[right], anaphors[right & kept]))] = UNKNOWN
    within: Column = labels[kept]
    return within
