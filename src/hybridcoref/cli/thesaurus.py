"""`hybridcoref thesaurus`"""

import os
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.table import Table

from hybridcoref.cli.common import (
    Encoding,
    Json,
    console,
    counted,
    notify,
    print_json,
    printable,
    progress,
)
from hybridcoref.cli.options import ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.analysis.thesaurus import FILE, open_thesaurus, save
lazy from hybridcoref.collection.reading import Reader
lazy from hybridcoref.files import refuse_overwriting
lazy from hybridcoref.thesaurus.counting import Counter
lazy from hybridcoref.thesaurus.learning import Settings, count, learn
lazy from hybridcoref.training.folder import check_output

HEADINGS = {"lin": "Lin", "rff": "RFF", "they": "TheY", "they_g2": "TheY:G2", "pl": "PL03"}
HEADINGS |= {"isa": "Is a"}


def thesaurus(
    texts: Annotated[
        list[Path] | None, typer.Argument(help="Text or corpus files, or folders of them.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the thesaurus.")
    ] = None,
    rules: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Rules that change what is counted. Repeatable."),
    ] = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="How often a noun must occur to be compared.")
    ] = 10,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many processes to use. One a core if not given.")
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Print the word's nearest neighbours. Repeatable."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many neighbours to print.")] = 5,
    thesaurus: ThesaurusOption = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Learn word similarities from raw text, or print a word's nearest neighbours."""
    if bool(texts) != bool(output) or not (texts or show):
        raise InputError("Give TEXTS with --output DIR to learn a thesaurus, or --show WORD")
    if texts and thesaurus:
        raise InputError(
            "--thesaurus names the one to --show. A new one is learned from TEXTS alone"
        )
    if texts and output:
        _learn(texts, output, rules or [], min_count, jobs or os.cpu_count() or 1, encoding)
    if show:
        _show(output or thesaurus, show, top, as_json)


def _learn(
    paths: list[Path], output: Path, rules: list[Path], min_count: int, jobs: int, encoding: str
) -> None:
    check_output(output)
    reader = Reader(_refuse, encoding=encoding)
    files = reader.files(paths, output)
    refuse_overwriting([output / FILE], (file.path for file in files))
    texts = (document.text for document in reader.documents(progress(files, "Counting")))
    tallies = count(texts, Counter(rules), jobs)
    words, measures = learn(tallies, Settings(min_count, jobs=jobs))
    save(output, words, measures)
    nouns = counted(int((measures["lin"].counts > 0).sum()), "noun")
    notify(f"Learned the neighbours of {nouns}. Use them with --thesaurus {output}")


def _refuse(message: str) -> None:
    raise InputError(message)


def _show(folder: Path | None, words: list[str], top: int, as_json: bool) -> None:
    stored = open_thesaurus(folder)
    nearest = {word: {m: stored.nearest(m, word)[:top] for m in HEADINGS} for word in words}
    if missing := [word for word in words if not any(nearest[word].values())]:
        raise InputError(
            f"The thesaurus has no neighbours for {', '.join(missing)}. "
            "It lists frequent nouns, in the singular"
        )
    if as_json:
        print_json({w: {m: dict(found) for m, found in nearest[w].items()} for w in words})
        return
    for word, lists in nearest.items():
        table = Table(*HEADINGS.values(), box=None, pad_edge=False)
        for row in zip_longest(*lists.values(), fillvalue=("", 0.0)):
            table.add_row(*(printable(neighbour) for neighbour, _ in row))
        console().print(printable(word), style="bold")
        console().print(table)
