"""From parsed corpora to the encoder's file in a profile's folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

lazy import torch
lazy from tokenizers import CompiledTokenizer

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Document
from hybridcoref.encoder.base import base_folder
from hybridcoref.encoder.lessons import Lesson, lessons
from hybridcoref.encoder.options import Options
from hybridcoref.errors import TrainingError
from hybridcoref.language.program import Program
from hybridcoref.profile import ADAPTERS_FILE, Profile
from hybridcoref.resolution.case import Case
lazy from hybridcoref.encoder.fitting import Fitting
lazy from hybridcoref.encoder.network import Network

Corpus = Sequence[tuple[Document, Parse]]
Progress = Callable[..., Iterator[Any]]
CHECKPOINT_FILE = "checkpoint.safetensors"


class EncoderTrainer:
    """Making one raises the errors that can be known before the long work."""

    def __init__(self, profile: Profile, corpora: int, progress: Progress) -> None:
        options, base = Options.of(profile), base_folder(profile)
        self._options, self._progress = options, progress
        torch.manual_seed(options.seed)
        if options.warm_start or not options.epochs:
            self._network = Network.load(base, profile.adapters, corpora, options.dropout)
        else:
            self._network = Network(base, options.shape, corpora, options.dropout)

    def train(self, program: Program, corpora: Sequence[Corpus], folder: Path) -> None:
        """The first corpus has the conventions that are wanted."""
        if self._options.epochs:
            taught = _lessons(program, corpora, self._network.tokenizer, self._progress)
            if not taught[0]:
                raise TrainingError("The corpus has no pair of markables for the encoder to learn")
            progress = partial(self._progress, description="Training the encoder")
            Fitting(self._network, taught, self._options).run(folder / CHECKPOINT_FILE, progress)
        self._network.save(folder / ADAPTERS_FILE)
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)


def _lessons(
    program: Program, corpora: Sequence[Corpus], tokenizer: CompiledTokenizer, progress: Progress
) -> list[list[Lesson]]:
    """A main text that another corpus annotates too is read once, with both sets of labels."""
    texts = [{0: parsed} for parsed in corpora[0]]
    by_text = {schemes[0][0].text: schemes for schemes in texts}
    for scheme, corpus in enumerate(corpora[1:], 1):
        for document, parse in corpus:
            if shared := by_text.get(document.text):
                # With the main text's regions and parse, both have the same markables.
                shared[scheme] = replace(document, regions=shared[0][0].regions), shared[0][1]
            else:
                texts.append({scheme: (document, parse)})
    taught: list[list[Lesson]] = [[] for _ in corpora]
    for schemes in progress(texts, "Cutting passages"):
        cases = {scheme: Case(program, *parsed) for scheme, parsed in schemes.items()}
        taught[min(cases)] += lessons(cases, len(corpora), tokenizer)
    return taught
