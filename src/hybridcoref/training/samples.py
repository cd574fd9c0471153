"""The labelled pairs of a corpus, with their feature values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.values import Column, Vocabulary, distinct
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold
from hybridcoref.scoring.encoding import Coding, Inputs, indicators
from hybridcoref.scoring.model import Features, by_subject, mentions_in

HARD_CASE = 7.0  # the weight of a pronoun that was picked for its difficulty, as in GAP


@dataclass(frozen=True)
class Sample:
    """The pairs of one document, in the order of their anaphors."""

    inputs: Inputs
    corefer: Column
    scheme: int  # 0 for the conventions that are wanted, and another number for each other corpus
    weight: float = 1.0


@dataclass(frozen=True)
class _Values:
    columns: dict[str, Column]
    sizes: tuple[int, int]  # how many mentions, and how many pairs
    anaphors: Column
    antecedents: Column
    corefer: Column
    scheme: int
    weight: float


def labelled(case: Case, gold: Gold, sampling: str) -> Pairs:
    pairs = case.candidates
    pairs = pairs.select(gold.knows(pairs) | gold.presumes(pairs, case))
    if sampling != "soon":
        return pairs
    # An anaphor's nearest right antecedent, and the wrong ones in between.
    nearest, right = np.full(case.size, case.size), pairs.select(gold.corefer(pairs)).last(1)
    nearest[right.anaphors] = right.antecedents
    return pairs.select(pairs.antecedents >= nearest[pairs.anaphors])


def collect(
    cases: Iterable[tuple[Case, int]], features: Features, sampling: str
) -> tuple[dict[str, Coding], list[Sample]]:
    """Each case comes with the number of its scheme."""
    vocabulary = Vocabulary()
    found = [_values(case, scheme, features, sampling, vocabulary) for case, scheme in cases]
    found = [values for values in found if len(values.corefer)]
    if not found:
        return {}, []
    codings = {
        name: Coding.fit(f.type, np.concatenate([v.columns[name] for v in found]), vocabulary)
        for name, f in features.items()
    }
    found.reverse()
    return codings, [
        _encoded(found.pop(), features, codings, vocabulary) for _ in range(len(found))
    ]


def _values(
    case: Case, scheme: int, features: Features, sampling: str, vocabulary: Vocabulary
) -> _Values:
    gold = Gold(case)
    pairs = labelled(case, gold, sampling)
    frame = case.engine.pairs(*pairs)
    mentions, anaphors, antecedents = mentions_in(frame)
    columns: dict[str, Column] = {}
    for some, rows in zip(by_subject(features), (mentions, frame), strict=True):
        columns |= {name: _shared(rows, rows[f], f.type, vocabulary) for name, f in some.items()}
    sizes = mentions.size, frame.size
    # What a pronoun refers to is the same under all conventions.
    scheme, weight = (0, HARD_CASE) if gold.partial else (scheme, 1.0)
    return _Values(columns, sizes, anaphors, antecedents, gold.corefer(pairs), scheme, weight)


def _shared(frame: Frame, column: Column, type_: types.Type, vocabulary: Vocabulary) -> Column:
    """The column with its strings numbered for the whole corpus."""
    if type_ in (types.TRUTH, types.NUMBER):
        return column
    firsts, numbers = distinct(column)
    strings = frame.engine.tables.vocabulary.strings(column[firsts])
    return vocabulary.intern(strings).astype(np.int32).take(numbers)


def _encoded(
    values: _Values, features: Features, codings: Mapping[str, Coding], vocabulary: Vocabulary
) -> Sample:
    mentions, pairs = (
        indicators([codings[n] for n in some], [values.columns[n] for n in some], size, vocabulary)
        for some, size in zip(by_subject(features), values.sizes, strict=True)
    )
    inputs = Inputs(mentions, pairs, values.anaphors, values.antecedents)
    return Sample(inputs, values.corefer, values.scheme, values.weight)
