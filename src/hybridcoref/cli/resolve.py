"""`hybridcoref resolve`"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import BAD_INPUT, Encoding, console, counted, notify, progress
from hybridcoref.cli.options import ProfileOption, RulesOption, ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.cli.text_view import TextView
lazy from hybridcoref.collection.job import Job
lazy from hybridcoref.collection.reading import Reader
lazy from hybridcoref.collection.records import Fields
lazy from hybridcoref.collection.rendering import Renderer
lazy from hybridcoref.collection.writing import Output, apart
lazy from hybridcoref.corpora import format_of, read_documents
lazy from hybridcoref.resolver import assemble
lazy from hybridcoref.workbench.pages import document_page


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    resolved = "resolved"
    html = "html"
    muc = "muc"
    conll = "conll"
    conllu = "conllu"
    brat = "brat"


_SUFFIXES = {f".{name}": Format(name) for name in ("jsonl", "html", "conll", "conllu")}
_SUFFIXES |= {".json": Format.jsonl, ".sgml": Format.muc, ".sgm": Format.muc}


class Kind(StrEnum):
    auto = "auto"
    text = "text"
    markdown = "markdown"
    transcript = "transcript"
    jsonl = "jsonl"


class Group(StrEnum):
    pronouns = "pronouns"
    participants = "participants"
    descriptions = "descriptions"
    names = "names"
    all = "all"


class Failures:
    def __init__(self) -> None:
        self.count = 0

    def __call__(self, message: str) -> None:
        self.count += 1
        notify(message)


def resolve(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders, or - for standard input.")],
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="What to write: text, or what --output ends in."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(help="A folder, or one file such as all.jsonl. A killed run resumes."),
    ] = None,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    entities: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Known entities, in YAML.")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave out links that are less probable.")
    ] = None,
    replace: Annotated[
        list[Group] | None,
        typer.Option(help="What --format resolved replaces besides pronouns. Repeatable."),
    ] = None,
    input: Annotated[
        Kind, typer.Option(case_sensitive=False, help="How to read the texts.")
    ] = Kind.auto,
    text_field: Annotated[str, typer.Option(help="Where a JSON record has its text.")] = "text",
    id_field: Annotated[str, typer.Option(help="Where a JSON record has its id.")] = "id",
    mentions_field: Annotated[
        str | None, typer.Option(help="Where a JSON record has the only spans to link.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many processes to use.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster that you trust.")
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Find the chains of texts, JSON records or corpus files."""
    format = format or _SUFFIXES.get(output.suffix.lower() if output else "", Format.text)
    if replace and format != Format.resolved:
        raise InputError("--replace needs --format resolved")
    if output and any(path.is_dir() and path.resolve() == output.resolve() for path in paths):
        raise InputError(f"{output}: is an input folder. Choose another output")
    failures = Failures()
    reader = Reader(failures, input.value, Fields(text_field, id_field, mentions_field), encoding)
    files = reader.files(paths, output)
    documents = reader.documents(files)
    first = list(islice(documents, 2))
    if not first and failures.count:
        raise typer.Exit(BAD_INPUT)
    if profile is None and "muc" in (format, *map(format_of, first)):
        notify("For MUC SGML, the muc profile is used. --profile chooses another")
        profile = "muc"
    resolver = assemble(
        profile or "default", rules or (), None, thesaurus, entities, min_confidence
    )
    view = TextView(titled=len(first) > 1, coloured=not output and console().is_terminal)
    groups = ("pronouns", *(group.value for group in replace or ()))
    renderer = Renderer(format.value, view, groups)
    join = _page if format == Format.html else apart if format == Format.resolved else iter
    documents = chain(first, documents)
    if output or not console().is_terminal:  # or the bar would break into the results
        single = len(files) == 1 or format_of(first[0]) == "jsonl" if first else True
        documents = progress(documents, "Resolving", None if single else len(files))
    read = [*(file.path for file in files), *resolver.program.files, *filter(None, [entities])]
    inputs = frozenset(path.resolve() for path in read)
    target = Output(output, format.value, inputs) if output else None
    Job(resolver, renderer, join, failures, jobs, scheduler).run(documents, target)
    if failures.count:
        notify(f"{counted(failures.count, 'input')} failed, and the rest are done")
        raise typer.Exit(BAD_INPUT)


def _page(lines: Iterable[str]) -> Iterator[str]:
    yield document_page([document for line in lines for document in read_documents(line, "page")])
