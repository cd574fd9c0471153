"""`hybridcoref explain`"""

from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import Encoding, Json, counted
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import ProfileOption, RulesOption, ThesaurusOption
from hybridcoref.cli.reports import Depth, has_key, read_texts, show, trials
from hybridcoref.errors import InputError
lazy from hybridcoref.document import Document
lazy from hybridcoref.resolver import assemble
lazy from hybridcoref.workbench.explainer import Explainer

Words = Annotated[str | None, typer.Argument(help="A mention's words; she#2 is the second she.")]


def explain(
    path: Annotated[Path, typer.Argument(help="A text, a corpus file, or - for standard input.")],
    a: Words = None,
    b: Words = None,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Which document, if there are several.")
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Show this rule or feature too, even if it is false."),
    ] = None,
    depth: Depth = 0,
    tree: Annotated[bool, typer.Option("--tree", help="Show the phrase trees.")] = False,
    gold_speakers: Annotated[
        bool, typer.Option("--gold-speakers", help="Use the corpus's labels of who speaks.")
    ] = False,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Say why two mentions are, or are not, in one chain; or why each link of a text was made."""
    chosen = [_chosen(read_texts([path], encoding), document, path)]
    resolver = assemble(profile_for(chosen, profile), rules or (), thesaurus=thesaurus)
    (trial,) = trials(resolver, chosen, gold_speakers)
    explainer = Explainer(trial, depth)
    found = explainer.explain(a, b, tree=tree, rules=rule or (), with_key=has_key(chosen))
    show(found, found.lines(), as_json)


def _chosen(documents: list[Document], wanted: str | None, path: Path) -> Document:
    matching = [document for document in documents if wanted in (None, document.id)]
    if len(matching) == 1 or (wanted and matching):
        return matching[0]
    names = ", ".join(document.id for document in documents[:8]) + ", ..." * (len(documents) > 8)
    cause = (
        f"has no document {wanted}" if wanted else f"holds {counted(len(documents), 'document')}"
    )
    raise InputError(f"{path}: {cause}. Choose one with --document: {names}")
