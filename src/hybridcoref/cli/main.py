"""The `hybridcoref` program."""

import logging
import sys

import typer

from hybridcoref.cli.check import check
from hybridcoref.cli.common import BAD_INPUT, notify
from hybridcoref.cli.convert import convert
from hybridcoref.cli.download import download
from hybridcoref.cli.evaluate import evaluate
from hybridcoref.cli.resolve import resolve
from hybridcoref.cli.score import score
from hybridcoref.cli.test import test
from hybridcoref.cli.thesaurus import thesaurus
from hybridcoref.cli.train import train
from hybridcoref.errors import HybridcorefError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (resolve, check, test, train, evaluate, score, convert, download):
    app.command()(command)
app.command()(thesaurus)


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
