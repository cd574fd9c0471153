"""`map` in several processes: in order, and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Any

from hybridcoref.errors import TrainingError
from hybridcoref.parallel import prepare_worker, process_pool

_work: list[Callable[[Any], Any]] = []  # in a worker, its own


def mapped[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[Result]:
    """Each process is sent `work` once, so it may be large."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    pending: deque[Future[Result]] = deque()
    pool = process_pool(jobs, _start, work)
    try:
        for task in tasks:
            pending.append(pool.submit(_do, task))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenExecutor:
        raise TrainingError("A worker process died. If memory is short, lower --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    _work.append(work)
    prepare_worker()


def _do(task: Any) -> Any:
    return _work[-1](task)
