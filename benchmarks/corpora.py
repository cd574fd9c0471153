"""Time reading and scoring a corpus in each format, against parsing its text with spaCy.

    OMP_NUM_THREADS=1 python benchmarks/corpora.py CORPUS...

Times are process CPU time: the least of three runs, and one run at ten times the size.
"""

import logging
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language

from hybridcoref.analysis.pipeline import load_pipeline, stock_model
from hybridcoref.corpora import WRITABLE, read_corpus, write_corpus
from hybridcoref.document import Chain, Document, Mention
from hybridcoref.evaluation import score

TIMES = 10


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def spoiled(document: Document) -> Document:
    """A response with mistakes: every third mention moves to the next chain."""
    groups: list[list[Mention]] = [[] for _ in range(len(document.chains) + 1)]
    for number, chain in enumerate(document.chains):
        for position, mention in enumerate(chain.mentions):
            groups[number + (position % 3 == 2)].append(mention)
    return replace(document, chains=tuple(Chain(tuple(group)) for group in groups if group))


def as_one(documents: list[Document]) -> Document:
    """The documents end to end, without tokens: a book."""
    chains, offset = [], 0
    for document in documents:
        for chain in document.chains:
            mentions = (Mention(m.start + offset, m.end + offset, m.text) for m in chain.mentions)
            chains.append(Chain(tuple(mentions)))
        offset += len(document.text) + 2
    return Document("\n\n".join(document.text for document in documents), tuple(chains), "book")


def read_and_score(documents: list[Document], format: str, runs: int = 3) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        write_corpus(documents, format, Path(folder), gold=True)
        read = partial(read_corpus, [Path(folder)])
        reading, keys = seconds(read, runs), read()
    return reading, seconds(partial(score, keys, [spoiled(key) for key in keys]), runs)


def parse_seconds(nlp: Language, documents: list[Document]) -> float:
    return seconds(lambda: [nlp(document.text) for document in documents])


def main(paths: list[Path]) -> None:
    logging.disable()
    documents = read_corpus(paths)
    stock = parse_seconds(spacy.load(stock_model()), documents)
    ours = parse_seconds(load_pipeline(), documents)
    print(
        f"{len(documents)} documents. spaCy: {stock:.2f} s as it comes, {ours:.2f} s as we run it"
    )
    print(f"format   read s  score s  of spaCy  of ours  {TIMES}x documents  {TIMES}x length")
    copies = [replace(d, id=f"{d.id}-{n}") for n in range(TIMES) for d in documents]
    for format in WRITABLE:
        reading, scoring = read_and_score(documents, format)
        total, book = reading + scoring, sum(read_and_score([as_one(documents)], format))
        many = sum(read_and_score(copies, format, runs=1))
        long_book = sum(read_and_score([as_one(copies)], format, runs=1))
        print(
            f"{format:8}{reading:7.2f}{scoring:9.2f}{total / stock:10.3f}{total / ours:9.3f}"
            f"{many / total:15.1f}{long_book / book:12.1f}",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
