"""`hybridcoref init`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import printable
from hybridcoref.errors import InputError
from hybridcoref.files import PACKAGE, files_below, write_files

STARTER = PACKAGE / "workbench" / "starter"
NEXT = """\
Wrote my.rules, profile.yaml, story.txt and corpus/. Try:

  cd {folder}
  hybridcoref explain story.txt "Harlow Rovers" "the Millers" --rules my.rules
  hybridcoref test my.rules --corpus corpus
  hybridcoref diff corpus --rules my.rules
  hybridcoref errors corpus --rules my.rules
  hybridcoref resolve story.txt --profile ."""


def init(folder: Annotated[Path, typer.Argument(help="The folder to write into.")]) -> None:
    """Write a starter rule file, profile and corpus. No file is overwritten."""
    copies = {folder / file.relative_to(STARTER): file for file in files_below(STARTER)}
    if taken := [path for path in copies if path.exists()]:
        raise InputError(
            f"{taken[0]}: is there already, so nothing is written. Choose a new folder"
        )
    write_files({path: original.read_bytes() for path, original in copies.items()})
    print(printable(NEXT.format(folder=shlex.quote(str(folder)))))
