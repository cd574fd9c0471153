"""Puts results on standard output, in one file, or in a folder of files."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby, tee
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from hybridcoref.collection.rendering import ALL_SUFFIXES, Rendered
from hybridcoref.corpora import brat
from hybridcoref.errors import InputError
from hybridcoref.files import refuse_overwriting, write_text

Join = Callable[[Iterable[str]], Iterable[str]]  # makes one file of its documents' texts
_FILE_SUFFIXES = {*ALL_SUFFIXES.values(), ".md", ".markdown", ".json", ".ndjson", ".sgm", ".htm"}
_PROGRESS = ".hybridcoref-progress"


def apart(texts: Iterable[str]) -> Iterator[str]:
    """Each text starts on a line of its own."""
    gap = ""
    for text in texts:
        yield gap + text
        gap = "" if text.endswith("\n") else "\n"


def print_results(results: Iterable[Rendered], join: Join) -> None:
    _write(sys.stdout.buffer, join(map(_first_text, results)))


def _first_text(result: Rendered) -> str:
    return next(iter(result.files.values()))


def _write(stream: IO[bytes], texts: Iterable[str]) -> None:
    for text in texts:
        # JSON may hold half a surrogate pair, and this writes it back as it was read.
        stream.write(text.encode(errors="backslashreplace"))
        stream.flush()


@dataclass(frozen=True)
class Output:
    """A file appears only when it is whole. Until then it grows in the run's hidden folder."""

    path: Path
    format: str
    inputs: frozenset[Path]  # resolved

    @property
    def is_file(self) -> bool:
        return self.path.suffix.lower() in _FILE_SUFFIXES and not self.path.is_dir()

    @property
    def _workspace(self) -> Path:
        beside = self.path.with_name(f".{self.path.name}{_PROGRESS}") if self.is_file else None
        return beside or self.path / _PROGRESS

    @contextmanager
    def journal(self) -> Iterator[Path]:
        """Where the run notes its progress. That stays if the run is cut short."""
        self._refuse_input(self.path)
        if self.is_file and self.format == "brat":
            raise InputError(f"{self.path}: brat needs a folder, as each document has two files")
        try:
            self._workspace.mkdir(parents=True, exist_ok=True)
            # The processes of a run that was just killed may take a moment to let go.
            with FileLock(self._workspace / "lock", timeout=3):
                yield self._workspace / "journal"
        except Timeout:
            raise InputError(f"{self.path}: another run is writing to this") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}") from None
        shutil.rmtree(self._workspace)

    def write(self, results: Iterable[Rendered], join: Join, report: Callable[[str], None]) -> None:
        if self.is_file:
            self._publish(self.path, join(map(_first_text, results)))
            return
        owners: dict[str, str] = {}
        for (owner, names), group in groupby(results, lambda r: (r.owner, tuple(r.files))):
            try:
                for name in names:
                    self._refuse_input(self.path / name)
                    if name in owners:
                        cause = f"{self.path / name} already holds the result for {owners[name]}"
                        raise InputError(f"{owner}: not written, since {cause}")
            except InputError as error:
                report(str(error))
                continue
            owners |= dict.fromkeys(names, owner)
            for name, copy in zip(names, tee(group, len(names)), strict=True):
                self._publish(self.path / name, join(result.files[name] for result in copy))
        if self.format == "brat" and not (self.path / brat.CONFIGURATION_FILE).exists():
            write_text(self.path / brat.CONFIGURATION_FILE, brat.CONFIGURATION)

    def _refuse_input(self, path: Path) -> None:
        refuse_overwriting([path], {path.resolve()} & self.inputs)

    def _publish(self, path: Path, texts: Iterable[str]) -> None:
        scratch = self._workspace / "part"
        with scratch.open("wb") as file:
            _write(file, texts)
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.replace(path)
