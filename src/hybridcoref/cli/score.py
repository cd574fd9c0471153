"""`hybridcoref score`"""

from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli import scores_view as view
from hybridcoref.cli.common import Encoding, Json
lazy from hybridcoref.corpora import read_corpus
lazy from hybridcoref.corpora.source import source_of
lazy from hybridcoref.document import Document


def score(
    key: Annotated[Path, typer.Argument(help="The right answers: a corpus file or a folder.")],
    response: Annotated[Path, typer.Argument(help="The answers to score, in any corpus format.")],
    singletons: view.SingletonsOption = view.Singletons.drop,
    match: view.MatchOption = None,
    require_optional: view.RequireOptional = False,
    drop_zeros: Annotated[
        bool, typer.Option("--drop-zeros", help="Score without the mentions of empty nodes.")
    ] = False,
    by: view.ByOption = None,
    interval: view.IntervalOption = False,
    against: Annotated[
        Path | None, typer.Option(help="Another response, to test the difference against.")
    ] = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Score an annotated file or folder against a key."""
    keys, *responses = [_read(p, encoding, drop_zeros) for p in (key, response, against) if p]
    report, *other = [view.measure(keys, r, singletons, match, require_optional) for r in responses]
    if drop_zeros:
        report = report.signed(zeros="drop")
    view.show(report, as_json=as_json, by=by, interval=interval, against=next(iter(other), None))


def _read(path: Path, encoding: str, drop_zeros: bool) -> list[Document]:
    documents = read_corpus([path], encoding)
    for source in map(source_of, documents):
        if source and source.zero_lines and not drop_zeros:
            cause = "a mention of an empty node cannot be scored. Give --drop-zeros to do without"
            raise source.origin.error(source.zero_lines[0], cause)
    return documents
