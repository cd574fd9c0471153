"""The `hybridcoref` program."""

import logging
import sys

import typer

from hybridcoref.cli.common import notify
from hybridcoref.cli.convert import convert
from hybridcoref.cli.download import download
from hybridcoref.cli.score import score
from hybridcoref.errors import HybridcorefError

BAD_INPUT = 2

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(score)
app.command()(convert)
app.command()(download)


@app.callback()
def hybridcoref() -> None:
    """Find which phrases of a text name the same thing, by rules that you can edit."""


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def main() -> None:
    logger = logging.getLogger("hybridcoref")
    logger.handlers = [Notices()]
    logger.setLevel(logging.INFO)
    try:
        app()
    except HybridcorefError as error:
        notify(str(error))
        sys.exit(BAD_INPUT)
