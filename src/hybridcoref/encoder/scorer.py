"""Scores the candidates of a case with a trained network."""

import os
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hybridcoref.encoder.head import Roles
from hybridcoref.encoder.inputs import PlainInputs, places
from hybridcoref.encoder.network import Network
from hybridcoref.encoder.windows import Subwords
from hybridcoref.errors import PipelineError
from hybridcoref.language.values import Column
from hybridcoref.resolution.case import Case

MENTIONS, PAIRS = 1000, 1000  # scored at once, so that the work stays in the processor's cache


class EncoderScorer:
    def __init__(self, base: Path, adapters: Path) -> None:
        self._process = os.getpid()
        self._network = Network.load(base, adapters).eval()
        self._network.transformer.freeze()

    def __call__(self, case: Case) -> Column:
        """For each candidate pair, the log-odds against "no antecedent"."""
        network, pairs, parse = self._network, case.candidates, case.tables.parse
        scores = np.zeros(pairs.size)
        if not pairs.size:
            return scores
        if os.getpid() != self._process:
            self._settle_after_fork()
        markables = case.tables.markables
        subwords, plain = Subwords.of(parse, network.tokenizer), PlainInputs(parse, markables)
        used, sides = np.unique(np.concatenate(pairs), return_inverse=True)
        anaphors, antecedents = network.tensor(sides).chunk(2)
        with torch.inference_mode():
            vectors = self._vectors(subwords)
            with network.hardware.mixed_precision():
                spots, inputs = places(markables, subwords)[used], plain.of_mentions()[used]
                roles = self._roles(vectors, spots, inputs)
                for rows in _slices(pairs.size, PAIRS):
                    told = network.tensor(plain.of_pairs(pairs.select(rows)))
                    found = network.head.pairs(roles, anaphors[rows], antecedents[rows], told)
                    scores[rows] = found[:, 0].cpu().numpy()
        return scores

    def _settle_after_fork(self) -> None:
        """Neither a GPU nor OpenMP's threads survive a fork. Waiting for the threads would hang."""
        if self._network.hardware.device.type != "cpu":
            raise PipelineError("A GPU serves one process. Leave out --jobs or HYBRIDCOREF_DEVICE")
        torch.set_num_threads(1)

    def _vectors(self, subwords: Subwords) -> Tensor:
        transformer = self._network.transformer
        windows = (subwords.windows(list(edges)) for edges in pairwise(subwords.cuts()))
        return torch.cat([transformer.upper(transformer.lower(each), each) for each in windows])

    def _roles(self, vectors: Tensor, spots: Column, inputs: Column) -> Roles:
        network, parts = self._network, []
        for rows in _slices(len(spots), MENTIONS):
            start, stop = spots[rows].min(), spots[rows].max() + 1
            within, told = network.tensor(spots[rows] - start), network.tensor(inputs[rows])
            parts.append(network.head.mentions(vectors[start:stop], within, told))
        return Roles(*map(torch.cat, zip(*parts, strict=True)))


def _slices(size: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, size, step)]
