"""`hybridcoref test`"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.text import Text

from hybridcoref.cli import check, reports
from hybridcoref.cli.common import FAULT_FOUND, Encoding, Json, counted, print_json
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import ProfileOption, RuleFiles, ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.language.diagnostics import Diagnostic, RuleError
lazy from hybridcoref.language.program import Program
lazy from hybridcoref.workbench import layout
lazy from hybridcoref.workbench.audit import audit, pair_condition
lazy from hybridcoref.workbench.examples import Outcome, example_parser, run_example
lazy from hybridcoref.workbench.layout import as_json, line
lazy from hybridcoref.workbench.rule_sets import RuleSet, rule_sets
lazy from hybridcoref.workbench.tracing import value_lines


def test(
    rules: RuleFiles,
    profile: ProfileOption = None,
    thesaurus: ThesaurusOption = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Measure each rule against this corpus. Repeatable."),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Also score the corpus without each rule.")
    ] = False,
    among: Annotated[
        str | None, typer.Option(metavar="EXPR", help="Table features over the pairs that match.")
    ] = None,
    limit: reports.Limit = 3,
    depth: reports.Depth = 0,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Run the examples in rule files, and measure the rules against a corpus."""
    if (ablate or among) and not corpus:
        raise InputError("--ablate and --among need --corpus")
    keys = reports.read_key(corpus, encoding) if corpus else []
    if (fitting := profile_for(keys, profile)) != "default":
        profile = fitting
    try:
        sets = rule_sets(rules, profile, thesaurus)
        programs = [(rule_set, rule_set.compile()) for rule_set in sets]
    except RuleError as error:
        return check.report(error.diagnostics, as_json)
    result, lines = _examples(list(_outcomes(programs)), depth)
    for rule_set, program in programs if keys else ():
        pairs = pair_condition(among, program) if among else None
        trials = reports.trials(rule_set.resolver(program), keys)
        found = audit(trials, rule_set.own_rules(program), limit, ablate, pairs)
        result.setdefault("corpus", []).append(layout.as_json(found))
        lines += [layout.line(), *found.lines()]
    print_json(result) if as_json else reports.print_lines(lines)
    if result["failed"]:
        raise typer.Exit(FAULT_FOUND)


def _examples(outcomes: list[Outcome], depth: int) -> tuple[dict[str, Any], list[Text]]:
    failures, lines = [], list["Text"]()
    for outcome in (outcome for outcome in outcomes if outcome.fault):
        failure = Diagnostic(outcome.example.place, f"{outcome.rule}: {outcome.fault}")
        values = outcome.values(depth)
        failures.append(failure.as_json() | {"values": as_json(values)})
        lines += [*map(line, str(failure).split("\n")), *value_lines(values, indent=4), line()]
    passed = len(outcomes) - len(failures)
    lines.append(line(f"{counted(passed, 'example')} passed, {len(failures)} failed"))
    return {"passed": passed, "failed": len(failures), "failures": failures}, lines


def _outcomes(programs: list[tuple[RuleSet, Program]]) -> Iterator[Outcome]:
    parsers = cache(example_parser)
    for rule_set, program in programs:
        parser = parsers(rule_set.profile.pipeline)
        for rule in rule_set.own_rules(program):
            yield from (run_example(program, rule, example, parser) for example in rule.examples)
