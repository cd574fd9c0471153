"""`hybridcoref check`"""

from collections.abc import Iterator
from pathlib import Path

import typer

from hybridcoref.cli.common import FAULT_FOUND, Json, counted, print_json, printable
from hybridcoref.cli.options import ProfileOption, RuleFiles
lazy from hybridcoref.language.diagnostics import Diagnostic, RuleError, in_order
lazy from hybridcoref.language.engine.costs import slow_rules
lazy from hybridcoref.workbench.rule_sets import rule_sets


def check(rules: RuleFiles, profile: ProfileOption = None, as_json: Json = False) -> None:
    """Compile rule files and report every mistake."""
    report(in_order(_diagnostics(rules, profile)), as_json)


def report(diagnostics: list[Diagnostic], as_json: bool) -> None:
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    if as_json:
        print_json({"ok": not errors, "diagnostics": [d.as_json() for d in diagnostics]})
    else:
        summary = f"{counted(errors, 'error')}, {counted(len(diagnostics) - errors, 'warning')}"
        print(printable("\n".join([*map(str, diagnostics), summary])))
    if errors:
        raise typer.Exit(FAULT_FOUND)


def _diagnostics(paths: list[Path], profile: str | None) -> Iterator[Diagnostic]:
    for rule_set in rule_sets(paths, profile):
        try:
            program = rule_set.compile()
        except RuleError as error:
            yield from error.diagnostics
        else:
            yield from program.warnings
            yield from slow_rules(rule_set.own_rules(program))
