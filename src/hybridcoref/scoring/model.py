"""A trained model: its scorers, and the lists and detectors that were learned with them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from hybridcoref.files import write_files
from hybridcoref.language import storage, types
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import ANAPHOR, ANTECEDENT, MENTION, Expression
from hybridcoref.language.names import Learned
from hybridcoref.language.values import Column, Vocabulary, distinct
from hybridcoref.scoring import archive
from hybridcoref.scoring.encoding import Coding, Inputs, indicators
from hybridcoref.scoring.networks import NETWORKS, WHOLE, Network, Runs

Features = Mapping[str, Expression]


def by_subject(features: Features) -> tuple[Features, Features]:
    """The features of one mention, and those of a pair."""
    of_mention = {name: value for name, value in features.items() if MENTION in value.free}
    return of_mention, {name: v for name, v in features.items() if name not in of_mention}


def flat_order(features: Features) -> list[tuple[str, str]]:
    """The role and the feature of each run of columns in a flat row. A pair's own have no role."""
    of_mention, of_pair = by_subject(features)
    roles = {"": of_pair, "anaphor": of_mention, "antecedent": of_mention}
    return [(role, name) for role, names in roles.items() for name in names]


def mentions_in(pairs: Frame) -> tuple[Frame, Column, Column]:
    """The mentions of some pairs, and the row among them of each anaphor and each antecedent."""
    both = np.concatenate((pairs[ANAPHOR], pairs[ANTECEDENT]))
    firsts, rows = distinct(both)
    return pairs.engine.over(MENTION, both[firsts]), rows[: pairs.size], rows[pairs.size :]


def _runs(pairs: Frame) -> Runs:
    if pairs.texts is None:
        return WHOLE
    sides: list[Any] = [mentions_in(pairs)[0].texts, pairs.texts]
    edges = ([*distinct(texts)[0].tolist(), None] for texts in sides)
    return Runs(*([slice(*run) for run in pairwise(starts)] for starts in edges))


@dataclass(frozen=True)
class Scorer:
    features: Features
    codings: Mapping[str, Coding]
    network: Network

    def score(self, pairs: Frame) -> Column:
        return self.network.score(self.inputs(pairs), _runs(pairs))

    def inputs(self, pairs: Frame) -> Inputs:
        mentions, anaphors, antecedents = mentions_in(pairs)
        matrices = [
            indicators(
                [self.codings[name] for name in features],
                [frame[value] for value in features.values()],
                frame.size,
                pairs.engine.tables.vocabulary,
            )
            for features, frame in zip(by_subject(self.features), (mentions, pairs), strict=True)
        ]
        return Inputs(matrices[0], matrices[1], anaphors, antecedents)


@dataclass(frozen=True)
class Model:
    """One scorer; or two, of which the first finds the chains that the second one reads."""

    scorers: tuple[Scorer, ...] = ()
    learned: Learned = field(default_factory=dict)  # lists and detectors

    @property
    def first(self) -> Scorer | None:
        return self.scorers[0] if self.scorers else None

    @property
    def final(self) -> Scorer | None:
        return self.scorers[-1] if self.scorers else None

    @property
    def reads_chain(self) -> bool:
        return len(self.scorers) > 1

    def differences(self, features: Features) -> list[str]:
        """The features that are new, changed or gone since training."""
        own = self.final.features if self.final else features
        return [name for name in {**features, **own} if own.get(name) is not features.get(name)]

    def save(self, path: Path) -> None:
        write_files({path: self.to_bytes()})

    def to_bytes(self) -> bytes:
        header = {
            "features": storage.to_json(self.final.features if self.final else {}),
            "scorers": [
                {"kind": s.network.kind, "codings": {n: asdict(c) for n, c in s.codings.items()}}
                for s in self.scorers
            ],
        }
        arrays = {
            f"{number}.{name}": array
            for number, scorer in enumerate(self.scorers)
            for name, array in scorer.network.weights.items()
        }
        return archive.packed(self.learned, header, arrays)

    @classmethod
    def load(cls, path: Path) -> Model:
        with archive.opened(path) as (header, members):
            features, arrays = storage.from_json(header["features"]), dict(members)
            scorers = (_scorer(s, features, arrays, n) for n, s in enumerate(header["scorers"]))
            return cls(tuple(scorers), archive.learned_in(header))


def _scorer(stored: Any, features: Features, arrays: dict[str, Column], number: int) -> Scorer:
    codings = {name: Coding(**coding) for name, coding in stored["codings"].items()}
    weights = {
        name.partition(".")[2]: array.astype(np.float32) if array.dtype == np.float16 else array
        for name, array in arrays.items()
        if name.startswith(f"{number}.")
    }
    network = NETWORKS[stored["kind"]](weights)
    return _tried(Scorer({name: features[name] for name in codings}, codings, network))


def _tried(scorer: Scorer) -> Scorer:
    """Score one pair of unknown values, so that parts that do not fit fail now, and not later."""
    matrices, vocabulary = [], Vocabulary()
    for features in by_subject(scorer.features):
        codings = [scorer.codings[name] for name in features]
        for coding, feature in zip(codings, features.values(), strict=True):
            kind = float if feature.type == types.NUMBER else str
            if coding.type != feature.type or not all(type(v) is kind for v in coding.values):
                raise ValueError("a feature has the coding of another type")
        unknowns = [vocabulary.encode([None], coding.type) for coding in codings]
        matrices.append(indicators(codings, unknowns, 1, vocabulary))
    row = np.zeros(1, np.intp)
    if not np.isfinite(scorer.network.score(Inputs(matrices[0], matrices[1], row, row)).item()):
        raise ValueError("the weights are no numbers")
    return scorer
