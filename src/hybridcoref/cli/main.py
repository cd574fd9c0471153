"""The `hybridcoref` program: how it starts, and how it ends."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable
from functools import lru_cache
from io import StringIO

from hybridcoref.errors import HybridcorefError
lazy from hybridcoref.cli.commands import app
lazy from hybridcoref.cli.common import BAD_INPUT, notify

INTERRUPTED = 130


class Notices(logging.Handler):
    """Says each thing once, though a command may score the same document many times."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        super().__init__()
        self._notify_once = lru_cache(maxsize=4096)(notify)

    def emit(self, record: logging.LogRecord) -> None:
        self._notify_once(record.getMessage())


def main() -> None:
    # Loading makes many objects and little garbage. Looking for it took a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run() -> None:
    """The commands are first imported here, so that Ctrl-C is quiet while they load too."""
    logger = logging.getLogger("hybridcoref")
    logger.handlers = [Notices(notify)]
    logger.setLevel(logging.INFO)
    # A report may quote letters that the terminal's encoding lacks.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            app()  # Typer itself ends quietly when the pipe closes under a command
        finally:
            sys.stdout.flush()
    except HybridcorefError as error:
        notify(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            notify(f"{error.filename or 'hybridcoref'}: {error.strerror or error}")
        sys.stdout = StringIO()  # or Python would try to flush it again, and complain
        sys.exit(1 if isinstance(error, BrokenPipeError) else BAD_INPUT)
