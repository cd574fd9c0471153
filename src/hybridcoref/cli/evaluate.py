"""`hybridcoref evaluate`"""

from typing import Annotated

import typer

from hybridcoref.cli import scores_view as view
from hybridcoref.cli.common import Encoding, Json, progress
from hybridcoref.cli.corpus import parsed, profile_for
from hybridcoref.cli.options import Corpora, ProfileOption, RulesOption, ThesaurusOption
lazy from hybridcoref.analysis.gold import gold_parse
lazy from hybridcoref.corpora import read_corpus
lazy from hybridcoref.corpora.chains import mentions_of
lazy from hybridcoref.resolver import assemble


def evaluate(
    corpus: Corpora,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Link the key's mentions, and find none.")
    ] = False,
    gold_trees: Annotated[
        bool, typer.Option("--gold-trees", help="Use the corpus's own tokens and trees.")
    ] = False,
    gold_speakers: Annotated[
        bool, typer.Option("--gold-speakers", help="Use the corpus's labels of who speaks.")
    ] = False,
    singletons: view.SingletonsOption = view.Singletons.drop,
    match: view.MatchOption = None,
    require_optional: view.RequireOptional = False,
    by: view.ByOption = None,
    interval: view.IntervalOption = False,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Resolve a corpus from its raw text, and score the result against its chains."""
    keys = read_corpus(corpus, encoding)
    resolver = assemble(profile_for(keys, profile), rules or (), thesaurus=thesaurus)
    responses = [
        resolver.case(
            key,
            gold_parse(key, parse) if gold_trees else parse,
            mentions_of(key) if gold_mentions else None,
        ).result()
        for key, parse in progress(
            parsed(keys, resolver.profile.pipeline, gold_speakers), "Resolving"
        )
    ]
    given = {"mentions": gold_mentions, "trees": gold_trees, "speakers": gold_speakers}
    settings = {"profile": resolver.profile.name}
    settings |= {"rules": "+".join(path.name for path in rules)} if rules else {}
    settings |= {"thesaurus": thesaurus.name} if thesaurus else {}
    settings |= {name: "gold" for name, is_gold in given.items() if is_gold}
    report = view.measure(keys, responses, singletons, match, require_optional)
    view.show(report.signed(**settings), as_json=as_json, by=by, interval=interval)
