"""`hybridcoref query`"""

from typing import Annotated

import typer

from hybridcoref.cli import reports
from hybridcoref.cli.common import Encoding, Json
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import ProfileOption, RulesOption, ThesaurusOption
lazy from hybridcoref.resolver import assemble
lazy from hybridcoref.workbench.concordance import concordance, condition


def query(
    expression: Annotated[
        str, typer.Argument(help="A condition on mention, or on anaphor and antecedent.")
    ],
    corpus: reports.Texts,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    limit: reports.Limit = 50,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """List the mentions or pairs that match an expression, in context."""
    documents = reports.read_texts(corpus, encoding)
    resolver = assemble(profile_for(documents, profile), rules or (), thesaurus=thesaurus)
    wanted = condition(expression, resolver.program)
    trials = reports.trials(resolver, documents)
    found = concordance(trials, wanted, reports.has_key(documents), limit)
    reports.show(found, found.lines(), as_json)
