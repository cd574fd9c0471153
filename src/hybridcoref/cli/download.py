"""`hybridcoref download`: fetch ahead of time what would be fetched on first use."""

from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import notify
lazy from hybridcoref.analysis.fetch import STOCK, cached_model
lazy from hybridcoref.analysis.pipeline import load_pipeline, stock_model
lazy from hybridcoref.encoder.base import base_folder
lazy from hybridcoref.profile import read_profile


def download(
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Fetch into DIR, which then works as HYBRIDCOREF_HOME."),
    ] = None,
    profile: Annotated[str, typer.Option(help="A profile's name or folder.")] = "default",
) -> None:
    """Fetch everything that a profile needs, for use offline."""
    settings = read_profile(profile)
    places = [str(base_folder(settings, to))] if settings.encoder else []
    if settings.pipeline == STOCK:
        places.append(stock_model() if to is None else str(cached_model(to)))
    else:
        load_pipeline(settings.pipeline)  # a user's own cannot be fetched, only found missing
        places.append(settings.pipeline)
    if to is None:
        notify(f"Ready for use offline: {', '.join(places)}")
    else:
        notify(f"Ready. To work offline, set HYBRIDCOREF_HOME to {to.resolve()}")
