"""`hybridcoref diff`"""

import gc
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import sleep
from typing import Annotated

import typer

from hybridcoref.cli import reports
from hybridcoref.cli.common import Encoding, Json, console, notify
from hybridcoref.cli.corpus import profile_for
from hybridcoref.cli.options import ProfileOption, ThesaurusOption
from hybridcoref.errors import HybridcorefError
lazy from hybridcoref.profile import read_profile, with_thesaurus
lazy from hybridcoref.resolver import Resolver, assemble
lazy from hybridcoref.workbench.cache import remembering
lazy from hybridcoref.workbench.changes import compare

POLL_SECONDS = 0.25


def diff(
    corpus: reports.Texts,
    rules: Annotated[
        list[Path], typer.Option(metavar="FILE", help="The rules to try. Repeatable.")
    ],
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Compare with these rules, and not with none."),
    ] = None,
    profile: ProfileOption = None,
    thesaurus: ThesaurusOption = None,
    limit: reports.Limit = 10,
    html: reports.Html = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again whenever a rule file is saved.")
    ] = False,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Show the links that added rules win and lose, and how the score changes."""
    # Python's search for cycles took a tenth of a run.
    gc.set_threshold(500_000)
    files = {*rules, *(against or ())}
    reports.check_page(html, [*corpus, *files])
    documents = reports.read_texts(corpus, encoding)
    name = profile_for(documents, profile)

    def run() -> None:
        old, new = _resolvers(name, rules, against or [], thesaurus)
        files.update(old.program.files, new.program.files)
        new = remembering(new)
        both = ((trial, trial.under(new)) for trial in reports.trials(old, documents))
        found = compare(both, reports.has_key(documents))
        reports.show(found, found.lines(limit), as_json)
        reports.write_page(html, "diff", found)

    _watch(run, files) if watch else run()


def _resolvers(
    name: str, rules: list[Path], against: list[Path], thesaurus: Path | None
) -> tuple[Resolver, Resolver]:
    """If the profile itself adds a file that is being tried, the old side goes without it."""
    profile = with_thesaurus(read_profile(name), thesaurus)
    tried = {path.resolve() for path in rules}
    others = [path for path in profile.added_rules if path.resolve() not in tried]
    new = assemble(profile, rules)
    return assemble(replace(profile, added_rules=others), against), new


def _watch(run: Callable[[], None], files: set[Path]) -> None:
    """`run` adds to `files` whatever the rules include."""
    with suppress(KeyboardInterrupt):
        while True:
            seen = _stamps(files)
            try:
                run()
            except HybridcorefError as error:
                notify(str(error))
            seen = _stamps(files) | seen  # a save during the run counts too
            print(end="", flush=True)
            notify("Watching the rules. Ctrl+C stops.")
            while _stamps(files) == seen:
                sleep(POLL_SECONDS)
            console().clear()


def _stamps(files: Iterable[Path]) -> dict[Path, int | None]:
    stamps: dict[Path, int | None] = dict.fromkeys(files)
    for path in stamps:
        with suppress(OSError):  # an editor may save by removing and renaming
            stamps[path] = path.stat().st_mtime_ns
    return stamps
