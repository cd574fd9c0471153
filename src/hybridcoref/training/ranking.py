"""Trains the ranking networks: each anaphor chooses among its candidates and "no antecedent"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from hybridcoref.language.values import Column
from hybridcoref.scoring.encoding import Inputs
from hybridcoref.scoring.networks import Ranker, Weights, gathering
from hybridcoref.training.samples import Sample

Progress = Callable[[Sequence[int]], Iterator[int]]
ANAPHORS = 24  # in one stretch of a document
STRETCHES = 4  # in one step
MARK = 3  # the input that tells another scheme, which must stand out among a hundred others


@dataclass(frozen=True)
class Options:
    networks: int = 3
    epochs: int = 5
    least_steps: int = 300  # so that a small corpus is learned too
    mention_width: int = 64
    first_width: int = 64
    second_width: int = 32
    rate: float = 0.003
    decay: float = 0.4
    dropout: float = 0.2
    input_dropout: float = 0.35
    seed: int = 0


@dataclass(frozen=True)
class Batch:
    inputs: Inputs
    corefer: Column
    weights: Column  # for each pair, that of its anaphor's loss

    @classmethod
    def joined(cls, parts: Sequence[Batch]) -> Batch:
        mentions, pairs, *sides = zip(*(part.inputs for part in parts), strict=True)
        sizes = np.cumsum([0, *(matrix.shape[0] for matrix in mentions[:-1])])
        offsets = sizes.repeat([matrix.shape[0] for matrix in pairs])
        inputs = Inputs(
            vstack(mentions), vstack(pairs), *(np.concatenate(s) + offsets for s in sides)
        )
        corefer = np.concatenate([part.corefer for part in parts])
        return cls(inputs, corefer, np.concatenate([part.weights for part in parts]))


def fit_ranker(samples: Sequence[Sample], options: Options, progress: Progress) -> Ranker:
    schemes = max(sample.scheme for sample in samples)
    stretches = [stretch for sample in samples for stretch in _stretches(sample, schemes)]
    # Other corpora add steps, which must not wear away what the main one teaches.
    sizes = np.bincount([s.scheme for s in samples], [len(s.corefer) for s in samples])
    options = replace(options, decay=options.decay * float(sizes[0] / sizes.sum()))
    width = samples[0].inputs.mentions.shape[1]
    members = [
        _fit(stretches, width, replace(options, seed=options.seed + n), progress)
        for n in range(options.networks)
    ]
    for member in members:  # what told the other schemes apart is of no more use
        member["mention"] = member["mention"][:width]
    return Ranker(
        {name: np.stack([m[name] for m in members]).astype(np.float16) for name in members[0]}
    )


def _stretches(sample: Sample, schemes: int) -> Iterator[Batch]:
    mentions, pairs, anaphors, antecedents = sample.inputs
    marks = np.tile(np.arange(1, schemes + 1) == sample.scheme, (mentions.shape[0], 1))
    mentions = hstack([mentions, csr_array(marks, dtype=np.float32)], format="csr")
    starts = np.flatnonzero(np.diff(anaphors, prepend=-1))[::ANAPHORS]
    for rows in map(slice, *zip(*pairwise([*starts, len(anaphors)]), strict=True), strict=True):
        used, sides = np.unique(np.append(anaphors[rows], antecedents[rows]), return_inverse=True)
        inputs = Inputs(mentions[used], pairs[rows], *np.split(sides, 2))
        yield Batch(inputs, sample.corefer[rows], np.full(len(sides) // 2, sample.weight))


def initial_weights(inputs: Inputs, options: Options, random: np.random.Generator) -> Weights:
    mention, first, second = options.mention_width, options.first_width, options.second_width
    shapes = {
        "mention": (inputs.mentions.shape[1], mention),
        "anaphor": (mention, first),
        "antecedent": (mention, first),
        "pair": (inputs.pairs.shape[1], first),
        "second": (first, second),
        "out": (second,),
        "new": (mention, second),
        "new_out": (second,),
    }
    scales = {name: shape[0] ** -0.5 for name, shape in shapes.items()}
    scales |= {"mention": 0.03, "pair": 0.05}  # few of their rows are in use at once
    weights = {
        n: random.standard_normal(shape, np.float32) * scales[n] for n, shape in shapes.items()
    }
    biases = {
        "mention_bias": mention,
        "first_bias": first,
        "second_bias": second,
        "new_bias": second,
    }
    return weights | {name: np.full(size, 0.05, np.float32) for name, size in biases.items()}


def _fit(stretches: Sequence[Batch], width: int, options: Options, progress: Progress) -> Weights:
    """AdamW, with a rate that falls to nothing. Mention columns past `width` mark the scheme."""
    random = np.random.default_rng(options.seed)
    weights = initial_weights(stretches[0].inputs, options, random)
    means, squares = ({name: np.zeros_like(w) for name, w in weights.items()} for _ in range(2))
    epochs = max(options.epochs, -(-options.least_steps * STRETCHES // len(stretches)))
    order = np.concatenate([random.permutation(len(stretches)) for _ in range(epochs)])
    steps = len(order) // STRETCHES
    dropout, input_dropout = (_Dropout(d, random) for d in (options.dropout, options.input_dropout))
    for step in progress(range(steps)):
        batch = Batch.joined([stretches[n] for n in order[step * STRETCHES :][:STRETCHES].tolist()])
        input_dropout(batch.inputs.mentions.data)[batch.inputs.mentions.indices >= width] = MARK
        rate = options.rate * min((step + 1) / 100, 1 - step / steps)
        correction = (1 - 0.999 ** (step + 1)) ** 0.5
        for name, gradient in gradients(weights, batch, dropout, dropout.scale)[1].items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.001 * (gradient * gradient - squares[name])
            weights[name] *= 1 - rate * options.decay
            weights[name] -= rate * correction * means[name] / (np.sqrt(squares[name]) + 1e-2)
    return weights


class _Dropout:
    """Masks are cut from one long random one, which is far cheaper than drawing each."""

    def __init__(self, share: float, random: np.random.Generator) -> None:
        self.scale, self._random = 1 / (1 - share), random
        self._mask = (random.random(2**20) >= share) * np.float32(self.scale)

    def __call__(self, layer: Column) -> Column:
        while 2 * layer.size > len(self._mask):
            self._mask = np.append(self._mask, self._random.permutation(self._mask))
        start = self._random.integers(len(self._mask) - layer.size)
        layer *= self._mask[start : start + layer.size].reshape(layer.shape)
        return layer


def ranking_loss(scores: Column, batch: Batch) -> tuple[float, Column]:
    """Minus the log of the probability of all right choices, and its slope for each score."""
    fresh = np.diff(batch.inputs.anaphors, prepend=-1) != 0
    starts, groups = fresh.nonzero()[0], fresh.cumsum() - 1
    odds = np.exp(np.clip(scores, -60, 60), dtype=np.float64)
    right = np.add.reduceat(odds * batch.corefer, starts)
    total, right = np.add.reduceat(odds, starts) + 1, right + (right == 0)
    slopes = odds / total[groups] - odds * batch.corefer / right[groups]
    loss = np.log(total / right) @ batch.weights[starts]
    return float(loss), (slopes * batch.weights).astype(scores.dtype)


def gradients(
    w: Weights, batch: Batch, dropout: Callable[[Column], Column], scale: float
) -> tuple[float, Weights]:
    """The loss, and back-propagation through `Ranker.forward`. Dropout scales what it keeps."""
    inputs, pairs = batch.inputs, gathering(batch.inputs)
    layers = Ranker.forward(w, inputs, pairs, dropout)
    mention, first, second, new = (layers[name] for name in ("mention", "first", "second", "new"))
    loss, d_score = ranking_loss(layers["score"], batch)
    d_none = -np.bincount(inputs.anaphors, d_score, len(mention)).astype(d_score.dtype)
    d_new = np.outer(d_none, w["new_out"]) * (new > 0)
    d_second = np.outer(d_score, w["out"]) * (second > 0)
    d_first = (d_second @ (w["second"].T * scale)) * (first > 0)
    d_pair, d_anaphor, d_antecedent = np.split(pairs.T @ d_first, [len(w["pair"]), -len(mention)])
    d_mention = d_anaphor @ w["anaphor"].T + d_antecedent @ w["antecedent"].T + d_new @ w["new"].T
    d_mention = d_mention * (mention > 0) * scale
    return loss, {
        "mention": inputs.mentions.T @ d_mention,
        "mention_bias": d_mention.sum(0),
        "anaphor": mention.T @ d_anaphor,
        "antecedent": mention.T @ d_antecedent,
        "pair": d_pair,
        "first_bias": d_anaphor.sum(0),
        "second": first.T @ d_second,
        "second_bias": d_second.sum(0),
        "out": d_score @ second,
        "new": mention.T @ d_new,
        "new_bias": d_new.sum(0),
        "new_out": d_none @ new,
    }
