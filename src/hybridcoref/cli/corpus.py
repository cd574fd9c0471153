"""What the commands that read gold chains share."""

from collections.abc import Sequence
from dataclasses import replace

from hybridcoref.cli.common import notify, progress
lazy from hybridcoref.analysis.parse import Parse
lazy from hybridcoref.corpora import format_of
lazy from hybridcoref.document import Document
lazy from hybridcoref.workbench.cache import cached_parses


def profile_for(documents: Sequence[Document], profile: str | None) -> str:
    if profile is None and documents and format_of(documents[0]) == "muc":
        notify("The key is MUC SGML, so the muc profile is used. --profile chooses another")
        return "muc"
    return profile or "default"


def parsed(
    documents: Sequence[Document], pipeline: str, speakers: bool = False
) -> list[tuple[Document, Parse]]:
    """Parsed from the raw text. Who speaks is annotation, so it is left out unless asked for."""
    raw = [
        replace(d, regions=tuple(r for r in d.regions if speakers or r.kind != "turn"))
        for d in documents
    ]
    return list(zip(raw, progress(cached_parses(raw, pipeline), "Parsing", len(raw)), strict=True))
