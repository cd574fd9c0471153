"""Showing scores to people or as JSON, and the options that `score` and `evaluate` share."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from hybridcoref.cli.common import notify, print_json, printable
lazy from hybridcoref import corpora, evaluation
lazy from hybridcoref.document import Document
lazy from hybridcoref.evaluation import GapReport, Report, Score


class Singletons(StrEnum):
    drop = "drop"
    keep = "keep"


class Matching(StrEnum):
    exact = "exact"
    head = "head"
    min = "min"


class Grouping(StrEnum):
    document = "document"
    genre = "genre"


SingletonsOption = Annotated[
    Singletons, typer.Option(help="What to do with chains of one mention.")
]
MatchOption = Annotated[
    Matching | None,
    typer.Option(
        "--match",
        "--matching",
        case_sensitive=False,
        help="When two mentions are the same. By default min for a MUC key, and otherwise exact.",
    ),
]
RequireOptional = Annotated[
    bool,
    typer.Option("--require-optional", help="Count the key's optional mentions like any other."),
]
ByOption = Annotated[
    list[Grouping] | None, typer.Option(help="Also score each document, or each genre.")
]
IntervalOption = Annotated[
    bool, typer.Option("--interval", help="Add a 95% bootstrap interval of the CoNLL score.")
]

LABELS = {"muc": "MUC", "bcub": "B-cubed", "ceafe": "CEAF-e", "ceafm": "CEAF-m", "blanc": "BLANC"}
LABELS |= {"lea": "LEA", "mentions": "Mentions"}


def measure(
    keys: Sequence[Document],
    responses: Sequence[Document],
    singletons: Singletons = Singletons.drop,
    match: Matching | None = None,
    require_optional: bool = False,
) -> Report | GapReport:
    """Score by the options above, or by GAP's own measure if the key is GAP."""
    if keys and corpora.format_of(keys[0]) == "gap":
        return evaluation.score_gap(keys, responses)
    keep, matching = singletons == Singletons.keep, match.value if match else None
    return evaluation.score(keys, responses, keep, matching, require_optional=require_optional)


def show(
    report: Report | GapReport,
    *,
    as_json: bool = False,
    by: Sequence[Grouping] | None = None,
    interval: bool = False,
    against: Report | GapReport | None = None,
) -> None:
    if isinstance(report, Report):
        other = against if isinstance(against, Report) else None
        result = _with_extras(report, by or (), interval, other)
        lines = _lines(report, result)
    else:
        if by or interval or against:
            notify("GAP has its own measure: --by, --interval and --against do not apply")
        result, lines = report.as_json(), _gap_lines(report)
    if as_json:
        print_json(result)
    else:
        print(printable("\n".join([*lines, "", report.signature])))


def _with_extras(
    report: Report, by: Sequence[Grouping], interval: bool, against: Report | None
) -> dict[str, Any]:
    result = report.as_json()
    for grouping in by:
        groups = report.by_document() if grouping == Grouping.document else report.by_genre()
        result[f"by_{grouping}"] = [{grouping.value: n} | r.scores_as_json() for n, r in groups]
    if (interval or against) and len(report.documents) == 1:
        notify("Intervals come from resampling documents, so with one document they say nothing")
    if interval:
        result["interval"] = report.interval()
    if against:
        result["against"] = {"conll": against.conll} | report.compare(against)._asdict()
    return result


def _lines(report: Report, result: dict[str, Any]) -> list[str]:
    lines = _score_table({LABELS[metric]: report[metric] for metric in report.metrics})
    lines += ["", f"CoNLL F1 {report.conll:.2f}"]
    if "interval" in result:
        lines[-1] += " (95% interval {:.2f} to {:.2f})".format(*result["interval"])
    if against := result.get("against"):
        lines.append(
            "Against {conll:.2f}: {difference:+.2f} "
            "(95% interval {interval[0]:+.2f} to {interval[1]:+.2f}, p = {p_value:.3f})".format(
                **against
            )
        )
    for grouping in Grouping:
        if groups := result.get(f"by_{grouping}"):
            lines += ["", *_group_table(grouping, groups)]
    return lines


def _gap_lines(report: GapReport) -> list[str]:
    ratio = "undefined" if report.ratio is None else f"{report.ratio:.2f}"
    table = _score_table({group.capitalize(): report[group] for group in report.counts})
    return [*table, "", f"Feminine F1 / masculine F1 {ratio}"]


def _score_table(scores: dict[str, Score]) -> list[str]:
    return _table(["", "Recall", "Precision", "F1"], list(scores.items()))


def _group_table(grouping: Grouping, groups: list[dict[str, Any]]) -> list[str]:
    metrics = ("muc", "bcub", "ceafe")
    rows = [(g[grouping], [*(g[metric]["f1"] for metric in metrics), g["conll"]]) for g in groups]
    return _table([f"F1 by {grouping}", *(LABELS[metric] for metric in metrics), "CoNLL"], rows)


def _table(header: list[str], rows: Sequence[tuple[str, Sequence[float]]]) -> list[str]:
    cells = [header, *([" ".join(name.split()), *(f"{v:.2f}" for v in row)] for name, row in rows)]
    width = max(len(name) for name, *_ in cells)
    return [name.ljust(width) + "".join(f"{c:>11}" for c in rest) for name, *rest in cells]
