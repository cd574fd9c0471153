"""Trains the adapters and the head. A run that is interrupted goes on from its checkpoint."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hybridcoref.encoder.lessons import Lesson
from hybridcoref.encoder.loss import ranking_loss
from hybridcoref.encoder.network import Network
from hybridcoref.encoder.options import Options
from hybridcoref.encoder.storage import read_tensors, write_tensors
from hybridcoref.encoder.windows import Windows

STEP = 500  # subwords in a step, at least
OTHER_SHARE = 0.4  # of the main corpus's size: the most that another corpus adds to an epoch
WARM_UP = 100  # steps
HEAD_RATE = 0.7  # against that of the adapters
CHECKPOINT_SECONDS = 60

logger = logging.getLogger("hybridcoref")


def plan(corpora: Sequence[Sequence[Lesson]], options: Options) -> Iterator[list[Lesson]]:
    """The lessons of each step. An epoch has the main corpus, and a turn of each other one."""
    main, *others = corpora
    turns = [int(np.ceil(_size(other) / (OTHER_SHARE * _size(main)))) or 1 for other in others]
    for epoch in range(options.epochs):
        lessons, step = list(main), list[Lesson]()
        for other, count in zip(others, turns, strict=True):
            lessons += other[epoch % count :: count]
        for number in np.random.default_rng(options.seed + epoch).permutation(len(lessons)):
            step.append(lessons[number])
            if _size(step) >= STEP:
                yield step
                step = []
        if step:
            yield step


def _size(lessons: Sequence[Lesson]) -> int:
    return sum(len(lesson.windows.ids) for lesson in lessons)


class Fitting:
    def __init__(
        self, network: Network, corpora: Sequence[Sequence[Lesson]], options: Options
    ) -> None:
        self.network, self.options, self.steps = network, options, list(plan(corpora, options))
        self._lower: dict[int, Tensor] = {}  # by the identity of a lesson
        groups = [{"params": part.parameters()} for part in (network.transformer, network.head)]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05)
        if not options.warm_start:
            with torch.no_grad():
                sample = corpora[0][:: -(-len(corpora[0]) // 8)]
                network.head.standardise_by(torch.cat([self._vectors([each]) for each in sample]))
        digest = hashlib.sha256(f"{options!r} {network.transformer.fingerprint}".encode())
        for lesson in (lesson for corpus in corpora for lesson in corpus):
            for column in (lesson.windows.ids, lesson.places, *lesson.pairs, lesson.labels):
                digest.update(column.tobytes())
        self._task = digest.hexdigest()

    def run(self, checkpoint: Path, progress: Callable[[Sequence[int]], Iterator[int]]) -> None:
        saved = time.monotonic()
        for number in progress(range(self._resume(checkpoint), len(self.steps))):
            self._step(number)
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._keep(checkpoint, number + 1)
                saved = time.monotonic()

    def _step(self, number: int) -> None:
        network, tensor, steps = self.network, self.network.tensor, len(self.steps)
        torch.manual_seed(self.options.seed << 32 | number)  # so that resuming changes nothing
        rate = self.options.rate * min((number + 1) / min(WARM_UP, steps / 10), 1 - number / steps)
        for group, share in zip(self.optimizer.param_groups, (1, HEAD_RATE), strict=True):
            group["lr"] = rate * share
        lesson, vectors = Lesson.joined(self.steps[number]), self._vectors(self.steps[number])
        anaphors, antecedents = map(tensor, lesson.pairs)
        with network.hardware.mixed_precision():
            roles = network.head.mentions(
                vectors, tensor(lesson.places), tensor(lesson.mention_inputs)
            )
            scores = network.head.pairs(roles, anaphors, antecedents, tensor(lesson.pair_inputs))
        self.optimizer.zero_grad()
        ranking_loss(scores, tensor(lesson.labels), anaphors, tensor(lesson.weights)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        self.optimizer.step()

    def _vectors(self, lessons: Sequence[Lesson]) -> Tensor:
        transformer = self.network.transformer
        for lesson in lessons:
            if id(lesson) not in self._lower:
                self._lower[id(lesson)] = transformer.lower(lesson.windows).cpu()
        rows = torch.cat([self._lower[id(lesson)] for lesson in lessons]).to(transformer.device)
        return transformer.upper(rows, Windows.joined([lesson.windows for lesson in lessons]))

    def _keep(self, checkpoint: Path, done: int) -> None:
        moments = {
            f"{number}/{name}": value
            for number, state in self.optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        header = {"task": self._task, "done": done}
        write_tensors(checkpoint, self.network.state_dict() | moments, header)

    def _resume(self, checkpoint: Path) -> int:
        """How many steps are done already."""
        if not checkpoint.exists():
            return 0
        tensors, header = read_tensors(checkpoint)
        if header.get("task") != self._task:
            logger.info("%s is from other corpora, rules or options. Starting afresh.", checkpoint)
            return 0
        stored = self.optimizer.state_dict()
        for key in [key for key in tensors if "/" in key]:
            number, name = key.split("/")
            stored["state"].setdefault(int(number), {})[name] = tensors.pop(key)
        self.optimizer.load_state_dict(stored)
        self.network.load_state_dict(tensors)
        logger.info("Resuming after step %d of %d.", header["done"], len(self.steps))
        return int(header["done"])
