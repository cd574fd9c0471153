"""Resolves batches of documents here or on workers: in order, and in bounded memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, Protocol

lazy from threadpoolctl import threadpool_limits

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.corpora import place_of
from hybridcoref.document import Document
from hybridcoref.errors import DocumentError, PipelineError
lazy from hybridcoref.resolver import Resolver

Batch = list[Document]
type Finish[T] = Callable[[Document, Parse], T]  # what a worker makes of each resolved document
type Results[T] = list[T | DocumentError]  # one for each document of a batch


class WorkerLost(Exception):
    """The process that had the batch died."""


class Workers(Protocol):
    @property
    def size(self) -> int: ...

    def submit[T](self, finish: Finish[T], batch: Batch) -> Callable[[], Results[T]]:
        """Start on a batch. The result waits for it, and may raise WorkerLost."""

    def close(self) -> None: ...


def resolve_batch[T](resolver: Resolver, finish: Finish[T], batch: Batch) -> Results[T]:
    """A document that fails does not take the others with it."""
    try:
        parsed = list(parse_documents(resolver.fresh_nlp(), batch))
        return list(
            map(finish, resolver.resolve_all(parsed), (parse for _, parse in parsed), strict=True)
        )
    except PipelineError:
        raise
    except Exception as error:
        if len(batch) > 1:
            return [result for one in batch for result in resolve_batch(resolver, finish, [one])]
        failure = DocumentError(f"{place_of(batch[0])}: {str(error) or type(error).__name__}")
        failure.__cause__ = error
        return [failure]


def resolve_batches[T](
    resolver: Resolver, finish: Finish[T], batches: Iterable[Batch], workers: Workers | None
) -> Iterator[Results[T]]:
    """Workers get the batches that one process would, so that their results are the same."""
    if workers is None:
        yield from (resolve_batch(resolver, finish, batch) for batch in batches)
        return
    pending: deque[Callable[[], Results[T]]] = deque()
    with closing(workers):
        for batch in batches:
            pending.append(partial(_results, workers, finish, batch, workers.submit(finish, batch)))
            while len(pending) > 4 * workers.size:
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


def _results[T](
    workers: Workers, finish: Finish[T], batch: Batch, wait: Callable[[], Results[T]]
) -> Results[T]:
    """A lost batch is tried twice more, and then a document at a time, to find the one at fault."""
    for tries_left in (2, 1, 0):
        try:
            return wait()
        except WorkerLost:
            if tries_left:
                wait = workers.submit(finish, batch)
    if len(batch) == 1:
        return [DocumentError(f"{place_of(batch[0])}: its worker died. Is memory short?")]
    singles = (_results(workers, finish, [one], workers.submit(finish, [one])) for one in batch)
    return [result for results in singles for result in results]


class Processes:
    """A pool on this machine, which starts again when one of its processes dies."""

    def __init__(self, resolver: Resolver, size: int) -> None:
        self._resolver, self.size = resolver, size
        self._pool: ProcessPoolExecutor | None = None

    def submit[T](self, finish: Finish[T], batch: Batch) -> Callable[[], Results[T]]:
        if self._pool is None:
            _ = self._resolver.nlp  # fetched once, and inherited where processes are forked
            self._pool = process_pool(self.size, _start, self._resolver)
        try:
            return partial(_waited, self._pool.submit(_work, finish, batch))
        except BrokenExecutor:
            self.close()
            return self.submit(finish, batch)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def process_pool[T](size: int, start: Callable[[T], None], work: T) -> ProcessPoolExecutor:
    """A forked worker shares what is loaded, and has the primitives that a notebook defined."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    return ProcessPoolExecutor(size, context, start, (work,))


def _waited[T](future: Future[T]) -> T:
    try:
        return future.result()
    except BrokenExecutor:
        raise WorkerLost from None


_resolvers: list[Resolver] = []  # in a worker, its own


def _start(resolver: Resolver) -> None:
    _resolvers.append(resolver)
    prepare_worker()


def prepare_worker() -> None:
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)


def _work[T](finish: Finish[T], batch: Batch) -> Results[T]:
    return resolve_batch(_resolvers[-1], finish, batch)
