"""Turns files, folders and standard input into a stream of documents."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import IO

from hybridcoref.collection.records import Fields, is_one_value, is_record, record_document
from hybridcoref.corpora import detect, read_corpus, read_documents
from hybridcoref.corpora.source import Origin, Source, logger
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.files import decode, files_below
from hybridcoref.inputs.dialogue import transcript_regions
from hybridcoref.inputs.markdown import markdown

STANDARD_INPUT = Path("standard input")
_KINDS = {".md": "markdown", ".markdown": "markdown", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_CORPUS_SUFFIXES = {".ann", ".sgml", ".sgm", ".conll", ".conllu"}
_ABOUT_A_CORPUS = re.compile(r"(readme|licen[cs]e|source)(\.\w+)?|.*\.(dtd|conf)", re.IGNORECASE)


@dataclass(frozen=True)
class Reader:
    """What cannot be read goes to `report`, and the rest follows."""

    report: Callable[[str], None]
    kind: str = "auto"
    fields: Fields = field(default_factory=Fields)
    encoding: str = "utf-8"

    def files(self, paths: Iterable[Path], output: Path | None = None) -> list[Origin]:
        _is_wide(self.encoding)  # an unknown encoding is refused once, and not for each file
        files = []
        for path in paths:
            if str(path) == "-":
                files.append(Origin(STANDARD_INPUT, Path("stdin"), self.encoding))
            elif path.is_dir():
                found = _inputs_below(path, output)
                files += [Origin(file, file.relative_to(path), self.encoding) for file in found]
                if not found:
                    self.report(f"{path}: holds no files")
            elif path.exists():
                files.append(Origin(path, Path(path.name), self.encoding))
            else:
                self.report(f"{path}: no such file or folder")
        return files

    def documents(self, files: Iterable[Origin]) -> Iterator[Document]:
        """Without any chains that the files have."""
        for origin in files:
            try:
                with _opened(origin.path) as stream:
                    yield from (replace(d, chains=()) for d in self._read(stream, origin))
            except OSError as error:
                self.report(f"{origin.path}: {error.strerror}")
            except InputError as error:
                self.report(str(error))

    def _read(self, stream: IO[bytes], origin: Origin) -> Iterable[Document]:
        kind = self.kind
        if kind == "auto":
            kind = _KINDS.get(origin.path.suffix.lower(), kind)
            if origin.path.suffix in (".txt", ".ann") and _is_brat(origin.path):
                return self._brat(origin)
        lines, encoding = _lines(stream, origin)
        head = _up_to_first_filled(lines)
        if kind == "jsonl" or (kind == "auto" and head and is_record(head[-1])):
            return self._records(chain(head, lines), replace(origin, encoding=encoding))
        text = decode(b"".join(chain(head, lines)), origin.path, encoding)
        if kind == "auto" and is_one_value(text):
            advice = "Put each record on a line of its own, as `jq -c` does, or give --input text"
            raise origin.error(1, f"this is one JSON value, and not JSON Lines. {advice}")
        if kind == "auto" and detect(text):
            return read_documents(text, origin.path, name=origin.name, encoding=self.encoding)
        source = Source(format="text", origin=origin, line=1)
        return [_marked(Document(text, id=origin.stem, source=source), kind)]

    def _brat(self, origin: Origin) -> list[Document]:
        (document,) = read_corpus([origin.path], self.encoding)
        folder = origin.name.parent
        return [
            replace(document, id=(folder / document.id).as_posix() if folder.name else document.id)
        ]

    def _records(self, lines: Iterable[bytes], origin: Origin) -> Iterator[Document]:
        position = 0
        for number, line in enumerate(lines, 1):
            if _is_filled(line):
                position += 1
                try:
                    document = record_document(line, origin, number, position, self.fields)
                except InputError as error:
                    self.report(str(error))
                else:
                    yield document if document.regions else _marked(document, self.kind)


def _marked(document: Document, kind: str) -> Document:
    if kind == "markdown":
        return replace(document, regions=markdown(document.text).regions)
    if kind == "text":
        return document
    return replace(document, regions=transcript_regions(document.text, sure=kind == "transcript"))


def _opened(path: Path) -> IO[bytes] | nullcontext[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path is STANDARD_INPUT else path.open("rb")


def _is_wide(encoding: str) -> bool:
    return "32" in encoding or decode(b"\n\n", "", encoding) != "\n\n"


def _lines(stream: IO[bytes], origin: Origin) -> tuple[Iterator[bytes], str]:
    """The lines and their encoding. UTF-16 cannot be cut at a byte, so it is read whole."""
    if not _is_wide(origin.encoding):
        return iter(stream), origin.encoding
    text = decode(stream.read(), origin.path, origin.encoding)
    return iter(text.encode().splitlines(keepends=True)), "utf-8"


def _is_filled(line: bytes) -> bool:
    return bool(line.strip(b"\xef\xbb\xbf \t\r\n"))


def _up_to_first_filled(lines: Iterator[bytes]) -> list[bytes]:
    head = []
    for line in lines:
        head.append(line)
        if _is_filled(line):
            break
    return head


def _is_brat(path: Path) -> bool:
    return path.with_suffix(".ann").is_file() and path.with_suffix(".txt").is_file()


def _inputs_below(folder: Path, output: Path | None) -> list[Path]:
    files = [file for file in files_below(folder) if not (file.suffix == ".ann" and _is_brat(file))]
    if output and output.is_dir() and folder.resolve() in output.resolve().parents:
        files = [file for file in files if not file.resolve().is_relative_to(output.resolve())]
    if not any(file.suffix.lower() in _CORPUS_SUFFIXES or _is_brat(file) for file in files):
        return files
    for file in files:
        if _ABOUT_A_CORPUS.fullmatch(file.name):
            logger.info("%s: skipped, not a corpus file", file)
    return [file for file in files if not _ABOUT_A_CORPUS.fullmatch(file.name)]
