"""The trained scorers. Each is nothing but named arrays, so loading one runs no code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from hybridcoref.language.values import Column
from hybridcoref.scoring.encoding import Inputs

Weights = dict[str, Column]


class Runs(NamedTuple):
    """The rows of the inputs that belong to each text."""

    mentions: Sequence[slice]
    pairs: Sequence[slice]


WHOLE = Runs([slice(None)], [slice(None)])


@dataclass(frozen=True)
class Network:
    weights: Weights
    kind: ClassVar[str]

    def score(self, inputs: Inputs, runs: Runs = WHOLE) -> Column:
        """The log-odds of each pair against "no antecedent"."""
        raise NotImplementedError


def product(rows: Column, weights: Column, runs: Sequence[slice]) -> Column:
    """BLAS rounds a row by its place. One product for each text keeps the batch out of it."""
    result = np.empty((len(rows), *weights.shape[1:]), np.result_type(rows, weights))
    for run in runs:
        np.matmul(rows[run], weights, out=result[run])
    return result


def relu(values: Column) -> Column:
    return np.maximum(values, 0, out=values)


def flat(inputs: Inputs) -> csr_array:
    """One row for each pair: its own columns, then the anaphor's, then the antecedent's."""
    sides = inputs.mentions[inputs.anaphors], inputs.mentions[inputs.antecedents]
    return hstack([inputs.pairs, *sides], format="csr")


def gathering(inputs: Inputs) -> csr_array:
    """The pair columns, then a pointer to the anaphor and one to the antecedent.

    One product with it adds up what the pair and its two mentions give to a layer.
    """
    pairs, size = inputs.pairs, inputs.mentions.shape[0]
    starts = pairs.indptr + 2 * np.arange(len(pairs.indptr), dtype=np.int32)
    columns, own = np.empty(starts[-1], np.int32), np.ones(starts[-1], bool)
    for back, rows, offset in ((2, inputs.anaphors, 0), (1, inputs.antecedents, size)):
        columns[starts[1:] - back], own[starts[1:] - back] = rows + pairs.shape[1] + offset, False
    columns[own] = pairs.indices
    shape = pairs.shape[0], pairs.shape[1] + 2 * size
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)


class Ranker(Network):
    """The mean of small networks that rank candidates. Each array has a row for each network."""

    kind = "ranker"

    def score(self, inputs: Inputs, runs: Runs = WHOLE) -> Column:
        pairs, count = gathering(inputs), len(self.weights["out"])
        members = ({name: array[n] for name, array in self.weights.items()} for n in range(count))
        scores = [self.forward(w, inputs, pairs, runs=runs)["score"] for w in members]
        mean: Column = reduce(np.add, scores) / count  # in one order, however many pairs there are
        return mean

    @staticmethod
    def forward(
        weights: Weights,
        inputs: Inputs,
        pairs: csr_array,
        dropout: Any = lambda layer: layer,
        runs: Runs = WHOLE,
    ) -> dict[str, Column]:
        """The score, with the layers that training needs."""
        w = weights
        mention = dropout(relu(inputs.mentions @ w["mention"] + w["mention_bias"]))
        anaphor, antecedent, new = (
            product(mention, w[name], runs.mentions) for name in ("anaphor", "antecedent", "new")
        )
        stacked = np.concatenate((w["pair"], anaphor + w["first_bias"], antecedent))
        first = dropout(relu(pairs @ stacked))
        second = product(first, w["second"], runs.pairs)
        second += w["second_bias"]
        new = relu(new + w["new_bias"])  # speaks for "no antecedent"
        score = product(relu(second), w["out"], runs.pairs)
        score -= product(new, w["new_out"], runs.mentions).take(inputs.anaphors)
        return {"mention": mention, "first": first, "second": second, "new": new, "score": score}


class Layers(Network):
    """A classifier of pairs: linear, or with hidden layers."""

    kind = "layers"

    def score(self, inputs: Inputs, runs: Runs = WHOLE) -> Column:
        widths = np.cumsum([inputs.pairs.shape[1], inputs.mentions.shape[1]])
        pair, *sides = np.split(self.weights["weights0"], widths)
        stacked = np.concatenate((pair, *(inputs.mentions @ side for side in sides)))
        layer: Column = gathering(inputs) @ stacked + self.weights["bias0"]
        for depth in range(1, len(self.weights) // 2):
            layer = product(relu(layer), self.weights[f"weights{depth}"], runs.pairs)
            layer += self.weights[f"bias{depth}"]
        return layer[:, 0]


class Tree(Network):
    """A decision tree. A node's children come after it, and a leaf's are -1."""

    kind = "tree"

    def score(self, inputs: Inputs, runs: Runs = WHOLE) -> Column:
        w, matrix = self.weights, flat(inputs)
        nodes = np.zeros(matrix.shape[0], np.intp)
        while len(rows := (w["absent"][nodes] > nodes).nonzero()[0]):
            here = nodes[rows]
            present = matrix[rows, w["column"][here]] > 0
            branches: tuple[Column, Column] = w["present"].take(here), w["absent"].take(here)
            children: Column = np.where(present, *branches)
            nodes[rows] = children.clip(here + 1)
        return w["score"].take(nodes)


def passing(matrix: csr_array, tests: Column) -> Column:
    """Whether each row passes each test: that one of a run of columns is present, or none."""
    columns = np.arange(matrix.shape[1])[:, None]
    runs = csr_array((tests[:, 0] <= columns) & (columns < tests[:, 1]), dtype=np.float32)
    passed: Column = ((matrix @ runs).toarray() > 0) == tests[:, 2]
    return passed


class RuleList(Network):
    """A pair scores -1, and more for each rule of which it passes every test."""

    kind = "rules"

    def score(self, inputs: Inputs, runs: Runs = WHOLE) -> Column:
        w = self.weights
        owners = w["rules"][:, None] == np.arange(len(w["score"]))
        failures = (~passing(flat(inputs), w["tests"])).astype(np.float32) @ owners
        return product(failures == 0, 1 + w["score"], runs.pairs) - 1


NETWORKS = {network.kind: network for network in (Ranker, Layers, Tree, RuleList)}
