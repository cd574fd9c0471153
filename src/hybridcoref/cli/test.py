"""`hybridcoref test`"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import typer

from hybridcoref.cli import check
from hybridcoref.cli.common import FAULT_FOUND, Json, counted, print_json, printable
from hybridcoref.cli.options import ProfileOption, RuleFiles

if TYPE_CHECKING:
    from hybridcoref.analysis.parse import Parse
    from hybridcoref.language.program import Program
    from hybridcoref.workbench.examples import Outcome
    from hybridcoref.workbench.rule_sets import RuleSet


def test(rules: RuleFiles, profile: ProfileOption = None, as_json: Json = False) -> None:
    """Run the examples in rule files."""
    from hybridcoref.language.diagnostics import Diagnostic, RuleError
    from hybridcoref.workbench.rule_sets import rule_sets

    try:
        programs = [(rule_set, rule_set.compile()) for rule_set in rule_sets(rules, profile)]
    except RuleError as error:
        return check.report(error.diagnostics, as_json)
    outcomes = list(_outcomes(programs))
    failures = [Diagnostic(o.example.place, f"{o.rule}: {o.fault}") for o in outcomes if o.fault]
    passed = len(outcomes) - len(failures)
    if as_json:
        details = [failure.as_json() for failure in failures]
        print_json({"passed": passed, "failed": len(failures), "failures": details})
    else:
        summary = f"{counted(passed, 'example')} passed, {len(failures)} failed"
        print(printable("\n".join([*map(str, failures), summary])))
    if failures:
        raise typer.Exit(FAULT_FOUND)


def _outcomes(programs: list[tuple["RuleSet", "Program"]]) -> Iterator["Outcome"]:
    from hybridcoref.analysis.parsing import parse_documents
    from hybridcoref.analysis.pipeline import load_pipeline
    from hybridcoref.document import Document
    from hybridcoref.workbench.examples import run_example

    pipeline = cache(load_pipeline)  # examples that are all trees need none
    for rule_set, program in programs:

        def parser(text: str, name: str = rule_set.profile.pipeline) -> "Parse":
            return next(parse_documents(pipeline(name), [Document(text)]))[1]

        for rule in rule_set.own_rules(program):
            yield from (run_example(program, rule, example, parser) for example in rule.examples)
