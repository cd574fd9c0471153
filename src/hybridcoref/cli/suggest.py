"""`hybridcoref suggest`"""

from typing import Annotated

import typer

from hybridcoref.cli import reports
from hybridcoref.cli.common import Encoding, Json, progress
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import Corpora, ProfileOption, RulesOption, ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.resolver import assemble
lazy from hybridcoref.workbench import suggestions
lazy from hybridcoref.workbench.examples import example_parser


def suggest(
    corpus: Corpora,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most rules to print.")] = 5,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Mine the mistakes for short rules, and print those that help on other documents too."""
    keys = reports.read_key(corpus, encoding)
    if len(keys) < 2:
        raise InputError("suggest checks rules on documents that it did not mine: give two or more")
    resolver = assemble(profile_for(keys, profile), rules or (), thesaurus=thesaurus)
    trials = [trial.compacted() for trial in reports.trials(resolver, keys)]
    found = suggestions.suggest(trials, example_parser(resolver.profile.pipeline), limit, progress)
    reports.show(found, found.lines(), as_json)
