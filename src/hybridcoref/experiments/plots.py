"""Draws a table that varies a number as curves."""

from collections import defaultdict
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from hybridcoref.experiments.measures import Figures
from hybridcoref.experiments.study import Row, Table
from hybridcoref.files import replacing


def plot(table: Table, rows: list[tuple[Row, Figures]], path: Path) -> None:
    """One panel for each figure, and one curve for each name of a row."""
    curves = defaultdict(list)
    for row, figures in rows:
        curves[row.name].append(figures)
    names = list(rows[0][1])
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure = Figure((3.4 * len(names), 4.4), layout="constrained")
        for place, name in enumerate(names, 1):
            axes = figure.add_subplot(1, len(names), place, xlabel=table.vary, title=name)
            for label, points in curves.items():
                axes.plot(table.values, [point[name] for point in points], "o-", label=label)
        figure.suptitle(table.title)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
        with replacing(path) as scratch:
            figure.savefig(scratch, format="svg", metadata={"Date": None})
