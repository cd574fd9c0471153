"""`hybridcoref resolve`"""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hybridcoref.cli.common import Encoding, console, printable, progress
from hybridcoref.cli.options import ProfileOption, RulesOption, ThesaurusOption
from hybridcoref.errors import InputError
from hybridcoref.files import decode, files_below, read_text

if TYPE_CHECKING:
    from hybridcoref.document import Document


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    muc = "muc"
    conll = "conll"
    conllu = "conllu"
    brat = "brat"


def resolve(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders, or - for standard input.")],
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.text,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write files into DIR, and print nothing.")
    ] = None,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many processes to use.")] = 1,
    encoding: Encoding = "utf-8",
) -> None:
    """Find the chains of texts or corpus files."""
    from hybridcoref.cli.text_view import text_view
    from hybridcoref.corpora import render_all, write_corpus
    from hybridcoref.resolver import assemble

    files = [found for path in paths for found in _files(path)]
    profile = profile or ("muc" if format == Format.muc else "default")
    resolver = assemble(profile, rules or (), thesaurus=thesaurus)
    documents = (d for file in progress(files, "Resolving") for d in _documents(*file, encoding))
    results = resolver.pipe(documents, jobs)
    if output:
        write_corpus(results, format, output, inputs=[path for path, _ in files])
    elif format != Format.text:
        for text in render_all(results, format):
            sys.stdout.buffer.write(text.encode())
    else:
        for document in results:
            if len(files) > 1:
                console().print(printable(f"== {document.id}"), style="bold")
            console().print(text_view(document), end="\n" * (len(files) > 1))


def _files(path: Path) -> list[tuple[Path, Path]]:
    """Each file with its name below the folder that was given."""
    if path.is_dir():
        return [(file, file.relative_to(path)) for file in files_below(path)]
    if str(path) != "-" and not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return [(path, Path("stdin" if str(path) == "-" else path.name))]


def _documents(path: Path, name: Path, encoding: str) -> Iterator["Document"]:
    from hybridcoref.corpora import detect, read_documents
    from hybridcoref.document import Document

    if str(path) == "-":
        text = decode(sys.stdin.buffer.read(), "standard input", encoding)
    else:
        text = read_text(path, encoding)
    if detect(text):
        yield from read_documents(text, path, name=name, encoding=encoding)
    else:
        yield Document(text, id=name.with_suffix("").as_posix())
