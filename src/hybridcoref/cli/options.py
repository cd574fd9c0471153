"""The options of the commands that resolve."""

from pathlib import Path
from typing import Annotated

import typer

ProfileOption = Annotated[
    str | None, typer.Option("--profile", metavar="NAME_OR_DIR", help="The profile to use.")
]
RulesOption = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="FILE", help="Rules to add to the profile's. Repeatable."),
]
ThesaurusOption = Annotated[
    Path | None,
    typer.Option(
        "--thesaurus", metavar="DIR", help="A thesaurus to use in place of the profile's."
    ),
]
RuleFiles = Annotated[list[Path], typer.Argument(help="Rule files, or folders of them.")]
Corpora = Annotated[list[Path], typer.Argument(help="Annotated files or folders.")]
