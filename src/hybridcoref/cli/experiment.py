"""`hybridcoref experiment`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from hybridcoref.cli.common import Encoding, Json, notify, print_json, printable, progress
from hybridcoref.cli.corpus import parsed
from hybridcoref.cli.options import ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.corpora import read_corpus
lazy from hybridcoref.experiments.measures import Figures
lazy from hybridcoref.experiments.plots import plot
lazy from hybridcoref.experiments.running import check_tables, evenly, run_tables, trainer_for
lazy from hybridcoref.experiments.study import Row, Table, chosen_tables, read_study


def experiment(
    study: Annotated[str, typer.Argument(help="A shipped study, such as uryupina2007, or a file.")],
    test: Annotated[list[Path], typer.Option(metavar="CORPUS", help="To score on. Repeatable.")],
    train: Annotated[
        list[Path] | None, typer.Argument(help="Annotated files or folders to train on.")
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this table. Repeatable.")
    ] = None,
    documents: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Train on N evenly spaced documents.")
    ] = None,
    plots: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the curves there, as SVG files.")
    ] = None,
    thesaurus: ThesaurusOption = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Rerun the experiments of a paper on a corpus, and print its tables beside the paper's."""
    if plots and not find_spec("matplotlib"):
        raise InputError("--plots needs matplotlib. Run: pip install 'hybridcoref[plots]'")
    if plots and plots.is_file():
        raise InputError(f"{plots}: is a file. --plots names a folder")
    settings = read_study(study)
    settings = settings.model_copy(update={"thesaurus": thesaurus or settings.thesaurus})
    tables, trainer = chosen_tables(settings, table or []), trainer_for(settings)
    check_tables(tables)
    if not train and any(chosen.measure != "selection" for chosen in tables.values()):
        raise InputError(f"{study} needs a corpus to train on. Give it after the study's name")
    keys = read_corpus(train or (), encoding)
    corpora = evenly(keys, documents or len(keys)), read_corpus(test, encoding)
    trainer.check(corpora[0] or corpora[1])
    training, testing = (parsed(corpus, trainer.profile.pipeline) for corpus in corpora)
    results = run_tables(settings, tables, training, testing, progress)
    if as_json:
        print_json({name: [_record(*result) for result in rows] for name, rows in results.items()})
    else:
        print(printable("\n".join(_markdown(n, tables[n], rows) for n, rows in results.items())))
    for name in (name for name in tables if tables[name].values):
        if plots:
            plot(tables[name], results[name], path := plots / f"{quote(name, safe='')}.svg")
            notify(f"Wrote {path}")


def _record(row: Row, figures: Figures) -> dict[str, object]:
    return row.model_dump(include={"name", "x", "published"}, exclude_defaults=True) | figures


def _markdown(name: str, table: Table, rows: list[tuple[Row, Figures]]) -> str:
    """A table of one row is turned on its side."""
    lines = [["", *rows[0][1], "published"]]
    for row, figures in rows:
        label = row.name if row.x is None else f"{row.name}, {table.vary} {row.x:g}"
        numbers = [f"{n:.1f}" if isinstance(n, float) else str(n) for n in figures.values()]
        lines.append([label, *numbers, " / ".join(f"{n:g}" for n in row.published)])
    if not any(row.published for row, _ in rows):
        lines = [line[:-1] for line in lines]
    if len(rows) == 1:
        lines = [list(column) for column in zip(*lines, strict=True)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    shown = (" | ".join(map(str.ljust, line, widths, strict=True)) for line in lines)
    return f"{name}: {table.title}\n\n" + "".join(f"| {line} |\n" for line in shown)
