"""The formats by name, and the one interface that their modules share."""

from collections import Counter
from importlib import import_module
from typing import Protocol, cast

from hybridcoref.corpora.source import Origin
from hybridcoref.document import Document
from hybridcoref.errors import InputError

SUFFIXES = {
    "muc": ".sgml",
    "conll": ".conll",
    "conllu": ".conllu",
    "jsonl": ".jsonl",
    "brat": ".ann",
}
WRITABLE = tuple(SUFFIXES)

Losses = Counter[str]  # how many of each kind of thing a writer could not write as it was


class Reader(Protocol):
    def read(self, text: str, origin: Origin) -> list[Document]: ...


class Writer(Protocol):
    HOLDS: frozenset[str]  # which of the details in writing.py the format has room for

    def write(self, document: Document, losses: Losses, gold: bool) -> str: ...


def reader(name: str) -> Reader:
    # Imported on demand, so that no command pays for the libraries of a format it does not meet.
    return cast(Reader, import_module(f"{__package__}.{name}"))


def writer(name: str) -> Writer:
    if name not in WRITABLE:
        raise InputError(f"cannot write {name!r}. The formats are {', '.join(WRITABLE)}")
    return cast(Writer, import_module(f"{__package__}.{name}"))
