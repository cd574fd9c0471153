"""`hybridcoref errors`"""

from enum import StrEnum
from typing import Annotated

import typer

from hybridcoref.cli import reports
from hybridcoref.cli.common import Encoding, Json
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import Corpora, ProfileOption, RulesOption, ThesaurusOption
lazy from hybridcoref.resolver import assemble
lazy from hybridcoref.workbench.error_report import error_report
lazy from hybridcoref.workbench.mistakes import Mistake


class Kind(StrEnum):
    pronoun = "pronoun"
    proper = "name"
    nominal = "nominal"
    event = "event"
    span = "span"


def errors(
    corpus: Corpora,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    kind: Annotated[
        Kind | None, typer.Option(case_sensitive=False, help="Only mistakes of this kind.")
    ] = None,
    stage: Annotated[
        str, typer.Option(metavar="WORDS", help="Only stages whose name holds these words.")
    ] = "",
    limit: reports.Limit = 3,
    html: reports.Html = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Sort the mistakes by kind and by the stage at fault, with what each group costs."""

    def wanted(mistake: Mistake) -> bool:
        name = f"{mistake.type}, {mistake.stage}"
        return mistake.kind.startswith(kind or "") and stage.lower() in name.lower()

    reports.check_page(html, [*corpus, *(rules or ())])
    keys = reports.read_key(corpus, encoding)
    resolver = assemble(profile_for(keys, profile), rules or (), thesaurus=thesaurus)
    options = ["--profile", profile] if profile else []
    options += [word for path in rules or () for word in ("--rules", str(path))]
    options += ["--thesaurus", str(thesaurus)] if thesaurus else []
    options += ["--encoding", encoding] * (encoding != "utf-8")
    found = error_report(reports.trials(resolver, keys), wanted, options)
    reports.show(found, found.lines(limit), as_json)
    reports.write_page(html, "errors", found)
