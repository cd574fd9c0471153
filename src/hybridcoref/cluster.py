"""Workers on dask.distributed."""

import logging
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import lru_cache, partial
from typing import Any

lazy from distributed import KilledWorker

from hybridcoref.bundle import release
from hybridcoref.errors import ClusterError
from hybridcoref.parallel import Batch, Finish, Results, WorkerLost, resolve_batch
lazy from hybridcoref.resolver import Resolver

logger = logging.getLogger("hybridcoref")
_one_thread = threading.Lock()  # a worker's threads share one spaCy pipeline


class Cluster:
    """Takes a `distributed.Client`, which it leaves open, or a scheduler's address."""

    def __init__(self, resolver: Resolver, client: Any) -> None:
        self._is_ours = isinstance(client, str)
        self._client = _connected(client) if self._is_ours else client
        if not self._client.nthreads():
            logger.info("The scheduler has no workers yet. Waiting for one")
        # The result of a task, unlike scattered data, is made again when its worker dies.
        self._packed = self._client.submit(bytes, pickle.dumps(resolver), pure=False)
        self._release = release()

    @property
    def size(self) -> int:
        return max(1, len(self._client.scheduler_info(n_workers=-1)["workers"]))

    def submit[T](self, finish: Finish[T], batch: Batch) -> Callable[[], Results[T]]:
        # Bound here, or Dask would search every document for tasks.
        work = partial(_work, self._release, pickle.dumps((finish, batch)))
        return partial(_waited, self._client.submit(work, self._packed, pure=False))

    def close(self) -> None:
        if self._is_ours:
            self._client.close()


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("a scheduler needs Dask: pip install 'hybridcoref[dask]'") from None
    try:
        return Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClusterError(f"{address}: no Dask scheduler answers there: {error}") from None


def _waited(future: Any) -> Any:
    try:
        return future.result()
    except KilledWorker:
        raise WorkerLost from None
    except CancelledError, ConnectionError:
        raise ClusterError("the connection to the Dask scheduler was lost") from None
    except ModuleNotFoundError as error:
        raise ClusterError(f"a Dask worker lacks {error.name}. Install it on each") from None


def _work(wanted: str, job: bytes, packed: bytes) -> Results[Any]:
    with _one_thread:
        return resolve_batch(_unpacked(wanted, packed), *pickle.loads(job))


@lru_cache(maxsize=1)
def _unpacked(wanted: str, packed: bytes) -> Any:
    if release() != wanted:
        raise ClusterError(f"a Dask worker has hybridcoref {release()}. Install {wanted} on each")
    return pickle.loads(packed)
