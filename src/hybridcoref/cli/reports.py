"""What the workbench's commands share: their input, their trials and their output."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.text import Text

from hybridcoref.cli.common import console, notify, print_json, progress
from hybridcoref.cli.corpus import parsed
from hybridcoref.errors import InputError
from hybridcoref.files import files_below, read_text, refuse_overwriting, write_text
lazy from hybridcoref.collection.reading import Reader
lazy from hybridcoref.corpora import detect, format_of, read_corpus
lazy from hybridcoref.document import Document
lazy from hybridcoref.resolver import Resolver
lazy from hybridcoref.workbench import layout
lazy from hybridcoref.workbench.cache import remembering
lazy from hybridcoref.workbench.columns import Groundwork
lazy from hybridcoref.workbench.pages import page
lazy from hybridcoref.workbench.trial import Trial

Texts = Annotated[list[Path], typer.Argument(help="Corpus files, plain texts or folders.")]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="How many examples to print.")]
Depth = Annotated[
    int, typer.Option(min=0, max=5, help="Open the defines in a rule, this many levels deep.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write all of it as a page too.")]


def read_texts(paths: Iterable[Path], encoding: str) -> list[Document]:
    """A corpus with its chains, and any other text as `resolve` reads it."""
    reader, documents = Reader(_refuse, encoding=encoding), list["Document"]()
    for path in paths:
        if any(_is_corpus(file, encoding) for file in (path, *files_below(path))):
            documents += read_corpus([path], encoding)
        else:
            documents += reader.documents(reader.files([path]))
    if not documents:
        raise InputError(f"{', '.join(map(str, paths))}: holds no text")
    return documents


def _refuse(message: str) -> None:
    raise InputError(message)


def _is_corpus(path: Path, encoding: str) -> bool:
    with suppress(InputError):  # whichever reader follows reports it
        if path.is_file():
            return path.with_suffix(".ann").is_file() or bool(detect(read_text(path, encoding)))
    return False


def has_key(documents: Sequence[Document]) -> bool:
    return "text" not in map(format_of, documents) and any(d.chains for d in documents)


def read_key(paths: Sequence[Path], encoding: str) -> list[Document]:
    if not has_key(documents := read_corpus(paths, encoding)):
        raise InputError(f"{', '.join(map(str, paths))}: marks no chains to compare with")
    return documents


def trials(
    resolver: Resolver, documents: Sequence[Document], speakers: bool = False
) -> Iterator[Trial]:
    speakers |= not has_key(documents)  # those of a transcript are in its text
    texts, resolver = parsed(documents, resolver.profile.pipeline, speakers), remembering(resolver)
    groundwork = Groundwork(resolver)
    return (groundwork.trial(*text) for text in progress(texts, "Resolving"))


def show(report: object, lines: Iterable[Text], as_json: bool) -> None:
    if as_json:
        print_json(layout.as_json(report))
    else:
        print_lines(lines)


def print_lines(lines: Iterable[Text]) -> None:
    """In a terminal a long line wraps under its own start, but a command stays whole."""
    output = console()
    for text in lines:
        if not output.is_terminal:
            print(text.plain)
        elif text.cell_len <= output.width or text.plain.lstrip().startswith("hybridcoref "):
            output.print(text)
        else:
            indent = min(len(text) - len(text.plain.lstrip()), output.width // 2)
            for number, part in enumerate(text[indent:].wrap(output, output.width - indent - 1)):
                output.print(" " * (indent + bool(number)), part, sep="")


def check_page(path: Path | None, inputs: Iterable[Path]) -> None:
    if path:
        refuse_overwriting([path], (f for p in inputs for f in (p, *files_below(p))))


def write_page(path: Path | None, template: str, report: object) -> None:
    if path:
        write_text(path, page(template, title=f"hybridcoref {template}", report=report))
        notify(f"Wrote {path}")
