"""The commands of the `hybridcoref` program."""

import typer

from hybridcoref.cli.check import check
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

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (resolve, check, test, train, evaluate, experiment, score, convert, download):
    app.command()(command)
app.command()(thesaurus)
for tool in (init, explain, errors, diff, query, suggest):
    app.command(rich_help_panel="Workbench")(tool)


@app.callback()
def hybridcoref() -> None:
    """Find which phrases of a text name the same thing, by rules that you can edit."""
