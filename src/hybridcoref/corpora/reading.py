"""Reading files and folders of any corpus format."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hybridcoref.corpora.detection import detect
from hybridcoref.corpora.formats import reader
from hybridcoref.corpora.source import Origin, logger
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.files import files_below, read_text

KNOWN = "MUC SGML, CoNLL-2012, CoNLL-U, JSONL, brat or GAP"


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Readers make many objects and no cycles. Searching for cycles took half of their time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def read_corpus(paths: Iterable[Path], encoding: str = "utf-8") -> list[Document]:
    """The documents of files and folders, in order."""
    documents = []
    for path in map(Path, paths):
        if path.is_dir():
            documents += _read_folder(path, encoding)
        else:
            file = _annotations_of(path) or path
            documents += read_documents(read_text(file, encoding), file, encoding=encoding)
    return documents


@_without_cycle_collection()
def read_documents(
    text: str, path: Path | str, *, name: Path | None = None, encoding: str = "utf-8"
) -> list[Document]:
    """The documents in the text of one corpus file. `name` is its path below the given folder."""
    path = Path(path)
    found = _format_of_file(text, path)
    if found is None:
        cause = f"does not begin like a file of {KNOWN}" if text.strip() else "is empty"
        raise InputError.at(path, 1, f"not a corpus file: it {cause}")
    return reader(found).read(text, Origin(path, name or Path(path.name), encoding))


def _read_folder(folder: Path, encoding: str) -> list[Document]:
    documents = []
    for path in files_below(folder):
        if _annotations_of(path):
            continue
        text = _corpus_text(path, encoding)
        if text is None:
            logger.info("%s: skipped, not a corpus file", path)
        else:
            name = path.relative_to(folder)
            documents += read_documents(text, path, name=name, encoding=encoding)
    if not documents:
        raise InputError(f"{folder}: holds no file of {KNOWN} in {encoding}")
    return documents


def _corpus_text(path: Path, encoding: str) -> str | None:
    try:
        text = read_text(path, encoding)
    except InputError:
        # A picture is skipped, but a corpus file in the wrong encoding must not go missing.
        if detect(_ascii_of(path)):
            raise
        return None
    return text if _format_of_file(text, path) else None


def _ascii_of(path: Path) -> str:
    try:
        return path.read_text("ascii", errors="ignore").replace("\0", "")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _format_of_file(text: str, path: Path) -> str | None:
    # brat pairs its two files by name, and the annotations of a text may be none at all.
    is_paired = path.suffix == ".ann" and path.with_suffix(".txt").is_file()
    return detect(text) or ("brat" if is_paired else None)


def _annotations_of(path: Path) -> Path | None:
    """The brat annotations that a text file is read with."""
    if path.suffix == ".txt" and path.with_suffix(".ann").is_file():
        return path.with_suffix(".ann")
    return None
