"""The `hybridcoref` program."""

import atexit
import gc
import logging
import sys
from functools import lru_cache
from io import StringIO

import typer

from hybridcoref.cli.check import check
from hybridcoref.cli.common import BAD_INPUT, notify
from hybridcoref.cli.convert import convert
from hybridcoref.cli.diff import diff
from hybridcoref.cli.download import download
from hybridcoref.cli.errors import errors
from hybridcoref.cli.evaluate import evaluate
from hybridcoref.cli.experiment import experiment
from hybridcoref.cli.explain import explain
from hybridcoref.cli.init import init
from hybridcoref.cli.query import query
from hybridcoref.cli.resolve import resolve
from hybridcoref.cli.score import score
from hybridcoref.cli.suggest import suggest
from hybridcoref.cli.test import test
from hybridcoref.cli.thesaurus import thesaurus
from hybridcoref.cli.train import train
from hybridcoref.errors import HybridcorefError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (resolve, check, test, train, evaluate, experiment, score, convert, download):
    app.command()(command)
app.command()(thesaurus)
for tool in (init, explain, errors, diff, query, suggest):
    app.command(rich_help_panel="Workbench")(tool)


@app.callback()
def hybridcoref() -> None:
    """Find which phrases of a text name the same thing, by rules that you can edit."""


class Notices(logging.Handler):
    """Says each thing once, though a command may score the same document many times."""

    def __init__(self) -> None:
        super().__init__()
        self._notify_once = lru_cache(maxsize=4096)(notify)

    def emit(self, record: logging.LogRecord) -> None:
        self._notify_once(record.getMessage())


def main() -> None:
    # Loading makes many objects and little garbage. Looking for it took a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logger = logging.getLogger("hybridcoref")
    logger.handlers = [Notices()]
    logger.setLevel(logging.INFO)
    try:
        try:
            app()  # Typer itself ends quietly on Ctrl-C, and when the pipe closes under a command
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
