"""Which features moved a pair's score most."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from hybridcoref.language.engine.frame import Engine
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.expression import MENTION
from hybridcoref.language.values import Column
from hybridcoref.scoring.encoding import Inputs
from hybridcoref.scoring.model import Scorer, flat_order
from hybridcoref.scoring.networks import flat
from hybridcoref.workbench.tracing import described

BLOCK = 50  # pairs, each of which is scored once for every feature
LEAST = 0.05  # a smaller weight would print as zero


@dataclass(frozen=True)
class Weight:
    """How far the score would fall if this feature had its commonest value."""

    feature: str
    of: str  # "pair", "anaphor" or "antecedent"
    value: str
    weight: float


def heaviest(scorer: Scorer, engine: Engine, pairs: Pairs, most: int) -> Iterator[list[Weight]]:
    """For each pair, the features that weigh most, for it or against it."""
    runs = flat_order(scorer.features)
    owners = [(name, of or "pair") for of, name in runs for _ in range(scorer.codings[name].width)]
    for start in range(0, pairs.size, BLOCK):
        block = pairs.select(slice(start, start + BLOCK))
        frames = {
            "pair": engine.pairs(*block),
            "anaphor": engine.over(MENTION, block.anaphors),
            "antecedent": engine.over(MENTION, block.antecedents),
        }
        matrix = _weights(scorer, scorer.inputs(frames["pair"]))
        for row, weights in enumerate(matrix):
            found = []
            for column in np.argsort(-abs(weights), kind="stable")[:most]:
                name, of = owners[column]
                feature = scorer.features[name]
                value = described(frames[of].decoded(feature)[row], feature.type, engine.tables)
                found.append(Weight(name, of, value, float(weights[column])))
            yield [weight for weight in found if abs(weight.weight) >= LEAST]


def _weights(scorer: Scorer, inputs: Inputs) -> Column:
    """The commonest value of a feature is coded as zeros, so each set column is cleared in turn."""
    matrix = flat(inputs)
    rows, columns = matrix.nonzero()
    each = np.arange(len(rows))
    cleared = matrix[rows]
    cleared -= csr_array((matrix[rows, columns], (each, columns)), cleared.shape)
    first, second = inputs.pairs.shape[1], inputs.pairs.shape[1] + inputs.mentions.shape[1]
    mentions = vstack([cleared[:, first:second], cleared[:, second:]], format="csr")
    without = scorer.network.score(Inputs(mentions, cleared[:, :first], each, each + len(each)))
    weights = np.zeros(matrix.shape)
    weights[rows, columns] = scorer.network.score(inputs)[rows] - without
    return weights
