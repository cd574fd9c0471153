"""Where a document was read from: what messages name, and what a writer gives back."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hybridcoref.document import Document, Token
from hybridcoref.errors import InputError

logger = logging.getLogger("hybridcoref")


@dataclass(frozen=True)
class Origin:
    """A corpus file."""

    path: Path
    name: Path  # its path below the folder that the user gave
    encoding: str = "utf-8"

    @property
    def stem(self) -> str:
        """The id of a document that does not state one."""
        return (self.name.parent / self.name.stem).as_posix()

    def error(self, line: int, cause: str) -> InputError:
        return InputError.at(self.path, line, cause)

    def warn(self, line: int, cause: str) -> None:
        logger.warning("%s:%d: %s", self.path, line, cause)


@dataclass(frozen=True, kw_only=True)
class Source:
    """The value of `Document.source`. A format adds what its writer needs."""

    format: str
    origin: Origin
    line: int
    states_id: bool = True
    tokens: tuple[Token, ...] | None = None  # the file's own, if its format is tokenised
    zero_lines: tuple[int, ...] = ()  # where mentions headed by empty nodes were left out


def source_of(document: Document) -> Source | None:
    return document.source if isinstance(document.source, Source) else None


def format_of(document: Document) -> str | None:
    """The name of the format that a document was read from, if it was read from a corpus."""
    source = source_of(document)
    return source.format if source else None


def place_of(document: Document) -> str:
    """How a message names a document."""
    source = source_of(document)
    name = f"document {document.id!r}"
    return f"{source.origin.path}:{source.line}: {name}" if source else name


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    # Not str.splitlines, which also breaks at characters that a word or a JSON string may hold.
    return enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)


def one_line(text: str) -> str:
    return " ".join(text.split())
