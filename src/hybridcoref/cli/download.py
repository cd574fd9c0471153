"""`hybridcoref download`: fetch ahead of time what would be fetched on first use."""

from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import notify


def download(
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Fetch into DIR, which then works as HYBRIDCOREF_HOME."),
    ] = None,
    profile: Annotated[str, typer.Option(help="A profile's name or folder.")] = "default",
) -> None:
    """Fetch everything that a profile needs, for use offline."""
    from hybridcoref.analysis.fetch import cached_model
    from hybridcoref.analysis.pipeline import stock_model

    if to is None:
        notify(f"Ready for use offline: {stock_model()}")
    else:
        cached_model(to)
        notify(f"Ready. To work offline, set HYBRIDCOREF_HOME to {to.resolve()}")
