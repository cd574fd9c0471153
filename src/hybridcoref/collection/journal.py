"""The finished batches of a run, kept on disk so that a run that is killed can go on."""

import hashlib
import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from hybridcoref.collection.rendering import Rendered
from hybridcoref.errors import DocumentError
from hybridcoref.parallel import Batch, Results

VERSION = 1
logger = logging.getLogger("hybridcoref")

Run = Callable[[Iterable[Batch]], Iterable[Results[Rendered]]]


def journaled(
    path: Path, settings: bytes, batches: Iterable[Batch], run: Run
) -> Iterator[Results[Rendered]]:
    """What `run` gives for the batches. Those that an earlier run finished come from the file.

    Each line has a digest of the format's version, the settings and the batch. So the first line
    that is cut off, or was written for anything else, is where work starts again.
    """
    seed, batches = hashlib.sha256(b"%d" % VERSION + settings), iter(batches)
    digests: deque[str] = deque()

    def noted(batch: Batch) -> Batch:
        digest = seed.copy()
        digest.update(ascii([(d, d.tokens, d.given, d.source) for d in batch]).encode())
        digests.append(digest.hexdigest())
        return batch

    path.touch()
    with path.open("r+b") as file:
        remaining, sound, done = map(noted, batches), 0, 0
        for batch in remaining:
            if (results := _stored(file.readline(), digests[0])) is None:
                break
            digests.clear()
            sound, done = file.tell(), done + len(batch)
            yield results
        else:
            return
        if done:
            logger.info("Resuming after %d documents that an earlier run finished", done)
        file.seek(sound)
        file.truncate()
        for results in run(chain([batch], remaining)):
            stored = [str(r) if isinstance(r, DocumentError) else r for r in results]
            file.write(json.dumps([digests.popleft(), stored]).encode() + b"\n")
            file.flush()
            yield results


def _stored(line: bytes, wanted: str) -> Results[Rendered] | None:
    try:
        digest, stored = json.loads(line)
        results: list[Any] = [DocumentError(r) if type(r) is str else Rendered(*r) for r in stored]
    except ValueError, TypeError:
        return None
    return results if digest == wanted and line.endswith(b"\n") else None
