"""What the commands share: options, and ways to print that leave users' text as text."""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
lazy from rich.console import Console
lazy from rich.progress import track

from hybridcoref.wording import counted as counted
from hybridcoref.wording import printable as printable

FAULT_FOUND, BAD_INPUT = 1, 2

Encoding = Annotated[str, typer.Option(help="The encoding of the input files.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def notify(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def progress[T](items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The items, with a bar on standard error when that is a terminal."""
    errors = console(stderr=True)
    yield from track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )
