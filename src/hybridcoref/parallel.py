"""Resolves documents in several processes, in their order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from hybridcoref.analysis.parsing import batches
from hybridcoref.document import Document

if TYPE_CHECKING:
    from hybridcoref.resolver import Resolver

Task = TypeVar("Task")
Result = TypeVar("Result")
_work: list[Callable[[Any], Any]] = []  # in a worker, its own


def in_processes(
    resolver: "Resolver", documents: Iterable[Document], jobs: int
) -> Iterator[Document]:
    return chain.from_iterable(mapped(partial(_resolve, resolver), batches(documents), jobs))


def mapped(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> Iterator[Result]:
    """As `map`. Each process is sent `work` once, so it may be large."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    pending: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(jobs, initializer=_work.append, initargs=(work,)) as pool:
        for task in tasks:
            pending.append(pool.submit(_do, task))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _do(task: Any) -> Any:
    return _work[-1](task)


def _resolve(resolver: "Resolver", documents: list[Document]) -> list[Document]:
    return list(resolver.pipe(documents))
