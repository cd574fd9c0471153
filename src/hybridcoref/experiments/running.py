"""Runs the rows of a study's tables, with one bench for all those that can share it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hybridcoref.errors import InputError
from hybridcoref.experiments.bench import Bench
from hybridcoref.experiments.measures import MEASURES, Figures
from hybridcoref.experiments.study import Row, Study, Table
from hybridcoref.language.compiler import RuleText
from hybridcoref.profile import read_profile, with_thesaurus
from hybridcoref.training.trainer import Corpus, Progress, Trainer

Results = dict[str, list[tuple[Row, Figures]]]


def evenly[T](items: Sequence[T], number: int) -> list[T]:
    """Some items from all along the sequence, since a corpus is often sorted by genre."""
    number = min(max(number, 1), len(items))
    return [items[place * len(items) // number] for place in range(number)]


def trainer_for(study: Study, profile: str | None = None, rules: str = "") -> Trainer:
    settings = with_thesaurus(read_profile(profile or study.profile), study.thesaurus)
    text = RuleText(f"{study.rules}\n{rules}", Path("<study>"))
    return Trainer(settings, [*settings.added_rules, text])


def check_tables(tables: Mapping[str, Table]) -> None:
    for name, table in tables.items():
        if table.measure not in MEASURES:
            raise InputError(f"table {name}: measure must be one of {', '.join(MEASURES)}")


def run_tables(
    study: Study, tables: Mapping[str, Table], train: Corpus, test: Corpus, progress: Progress
) -> Results:
    """Only one bench is kept at a time, since each holds the features of every test pair."""
    jobs = [(name, number) for name, table in tables.items() for number in range(len(table.rows))]
    jobs.sort(key=lambda job: _needs(tables[job[0]].rows[job[1]]))
    figures, needs = {}, None
    for name, number in progress(jobs, "Running experiments"):
        row = tables[name].rows[number]
        if _needs(row) != needs:
            needs, some = _needs(row), evenly(train, round(row.share * len(train)))
            bench = Bench(trainer_for(study, row.profile, row.rules), some, test, study.groups)
        figures[name, number] = MEASURES[tables[name].measure](bench, row)
    return {
        name: [(row, figures[name, number]) for number, row in enumerate(table.rows)]
        for name, table in tables.items()
    }


def _needs(row: Row) -> tuple[str, str, float]:
    return row.profile or "", row.rules, -row.share
