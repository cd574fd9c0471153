"""Named arrays in the user's cache folder. A cache may lose anything, so no fault stops a run."""

import hashlib
import logging
import os
import time
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.files import cache_folder, write_files
from hybridcoref.language.values import Column

VERSION = 1  # a part of every key, so an entry of another format is never read
SIZE_SETTING = "HYBRIDCOREF_CACHE_MB"
_DAMAGE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
logger = logging.getLogger("hybridcoref")


def store_folder() -> Path:
    return cache_folder() / "parses"


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in (VERSION, *parts):
        data = part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode()
        hashed.update(b"%d:%b" % (len(data), data))
    return hashed.hexdigest()


class Store:
    """Each entry is one file that is replaced whole, so processes need no lock."""

    def __init__(self) -> None:
        self.folder, self.limit = store_folder(), _limit()
        self._room = 0  # bytes that may be written before the folder is measured again

    def get(self, key: str) -> dict[str, Column] | None:
        if not self.limit:
            return None
        path = self.folder / f"{key}.npz"
        try:
            # The archive's checksums catch damage.
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                arrays = dict(archive)
        except _DAMAGE:
            return None
        with suppress(OSError):
            os.utime(path)
        return arrays

    def put(self, key: str, arrays: Mapping[str, Any]) -> None:
        if not self.limit:
            return
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            np.savez(data := BytesIO(), **arrays)
            write_files({self.folder / f"{key}.npz": data.getvalue()})
            self._room -= data.getbuffer().nbytes
        except OSError, InputError:
            logger.warning("%s: cannot be written, so nothing is cached", self.folder)
            self.limit = 0
        if self.limit and self._room < 0:
            self._trim()

    def _trim(self) -> None:
        """Remove what was used longest ago, leaving a tenth of the limit free."""
        entries = []
        for path in self.folder.glob("*"):
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                # A fresh scratch file is another process's. An old one was left by a killed run.
                if path.suffix == ".npz" or status.st_mtime < time.time() - 3600:
                    entries.append((status.st_mtime_ns, status.st_size, path))
        self._room = self.limit - sum(size for _, size, _ in entries)
        for _, size, path in sorted(entries):
            if self._room < self.limit // 10:
                self._room += size
                with suppress(OSError):
                    path.unlink()


def _limit() -> int:
    setting = os.environ.get(SIZE_SETTING) or str(limits.CACHE_MEGABYTES)
    if not setting.isdecimal():
        raise InputError(f"{SIZE_SETTING} must be a whole number of megabytes, not {setting!r}")
    return int(setting) * 1_000_000
