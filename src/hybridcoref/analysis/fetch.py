"""Fetching spaCy's small English model from conda-forge, since it is not on PyPI."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from filelock import FileLock
lazy from rattler import Channel
lazy from rattler.package_streaming import extract

from hybridcoref.errors import PipelineError

STOCK = "en_core_web_sm"
VERSION = "3.8.0"
PACKAGE = f"noarch/spacy-model-{STOCK}-{VERSION}-pyhd8ed1ab_0.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
PATIENCE = 900  # seconds

# A child process does the transfer, because rattler's threads can abort the interpreter at exit.
# That is also why the child leaves through os._exit.
_TRANSFER = """
import asyncio, os, sys
from rattler import Client
from rattler.package_streaming import download_to_path
try:
    asyncio.run(download_to_path(Client(), *sys.argv[1:]))
except Exception as error:
    print(error, file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)
"""

logger = logging.getLogger("hybridcoref")


def is_offline() -> bool:
    return os.environ.get("HYBRIDCOREF_OFFLINE", "0") not in ("", "0")


def cached_model(home: Path) -> Path:
    """The model's folder below `home`. It is fetched first if it is not there."""
    folder = home / f"{STOCK}-{VERSION}"
    if folder.is_dir():
        return folder
    if is_offline():
        raise PipelineError(
            f"{STOCK} is not installed or in {home}, and HYBRIDCOREF_OFFLINE forbids fetching it. "
            "Run `hybridcoref download --to DIR` on a machine that is online, "
            "and set HYBRIDCOREF_HOME to a copy of DIR"
        )
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / ".lock"):
            if not folder.is_dir():  # another process may have fetched it while we waited
                _fetch(folder)
    except OSError as error:
        raise PipelineError(
            f"{home}: {STOCK} cannot be stored here: {error.strerror}. "
            "Set HYBRIDCOREF_HOME to another folder"
        ) from None
    return folder


def package_url() -> str:
    return Channel("conda-forge").base_url + PACKAGE


def _fetch(folder: Path) -> None:
    """Work beside the folder and rename last, so that a folder that exists is complete."""
    logger.info("Fetching spaCy's %s (12 MB) into %s. This happens once.", STOCK, folder.parent)
    for abandoned in folder.parent.glob(f".{STOCK}-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with TemporaryDirectory(prefix=f".{STOCK}-", dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, Path(PACKAGE).name), Path(scratch, "unpacked")
        _download(package_url(), archive)
        extract(archive, unpacked)
        (unpacked / "site-packages" / STOCK / folder.name).rename(folder)


def _download(url: str, archive: Path) -> None:
    command = [sys.executable, "-P", "-c", _TRANSFER, url, str(archive)]
    try:
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE, check=True
        )
    except subprocess.TimeoutExpired:
        raise _failure(url, f"not finished after {PATIENCE} seconds") from None
    except subprocess.CalledProcessError as error:
        raise _failure(url, error.stderr.decode(errors="replace").strip()) from None
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        raise _failure(url, "the file does not have the expected checksum")


def _failure(url: str, cause: str) -> PipelineError:
    return PipelineError(
        f"{STOCK} could not be fetched from {url}: {cause}. "
        f"Try again, or install it with `python -m spacy download {STOCK}`"
    )
