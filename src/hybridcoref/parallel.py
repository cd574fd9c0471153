"""Resolves documents in several processes, in their order and in bounded memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TYPE_CHECKING

from hybridcoref.analysis.parsing import batches
from hybridcoref.document import Document

if TYPE_CHECKING:
    from hybridcoref.resolver import Resolver

_resolvers: list["Resolver"] = []  # in a worker, its own


def in_processes(
    resolver: "Resolver", documents: Iterable[Document], jobs: int
) -> Iterator[Document]:
    pending: deque[Future[list[Document]]] = deque()
    with ProcessPoolExecutor(jobs, initializer=_resolvers.append, initargs=(resolver,)) as pool:
        for batch in batches(documents):
            pending.append(pool.submit(_resolve, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _resolve(documents: list[Document]) -> list[Document]:
    return list(_resolvers[-1].pipe(documents))
