"""Writing documents in any corpus format, to a stream or to a folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from hybridcoref.corpora import brat
from hybridcoref.corpora.chains import mentions_of
from hybridcoref.corpora.formats import SUFFIXES, Losses, writer
from hybridcoref.corpora.source import format_of, logger, place_of, source_of
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.files import refuse_overwriting, write_files

_PLAIN_NAME = re.compile(r'[^./\\%:*?"<>|\x00-\x1f][^/\\%:*?"<>|\x00-\x1f]*')


def render(document: Document, format: str, *, gold: bool = False) -> str:
    """One document in a format. Of brat's two files, this is the annotations."""
    return "".join(render_all([document], format, gold=gold))


def render_all(documents: Iterable[Document], format: str, *, gold: bool = False) -> Iterator[str]:
    """One string a document, lazily; joined, they make one file. Losses are logged at the end.

    `gold` is for a corpus rather than a resolver's answer: MUC gets a MIN from each head, JSONL
    gets the tokens, and every detail that is left out is reported, not only changed mentions.
    """
    target, losses = writer(format), Losses()
    for document in documents:
        if gold and format_of(document) != format:
            losses.update({k: n for k, n in _details(document).items() if k not in target.HOLDS})
        yield target.write(document, losses, gold)
    report_losses(losses, format)


def report_losses(losses: Losses, format: str) -> None:
    for kind, count in (+losses).items():
        logger.warning("%s cannot hold %s: %d", format, kind, count)


def write_corpus(
    documents: Iterable[Document],
    format: str,
    folder: Path,
    *,
    gold: bool = False,
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Write documents into a folder, and return the files. None appears until all are written.

    Documents of one file go into one file, except in brat. Neither the files that they were read
    from nor `inputs` are overwritten.
    """
    documents = list(documents)
    files: dict[Path, list[str]] = defaultdict(list)
    for document, text in zip(documents, render_all(documents, format, gold=gold), strict=True):
        path = folder / file_name(document, format)
        if format == "brat":
            if path in files:
                raise InputError(f"{place_of(document)} has the id of an earlier document")
            files[path.with_suffix(".txt")].append(document.text)
        files[path].append(text)
    if format == "brat" and not (folder / brat.CONFIGURATION_FILE).exists():
        files[folder / brat.CONFIGURATION_FILE].append(brat.CONFIGURATION)
    refuse_overwriting(files, [*inputs, *_files_read(documents)])
    write_files({path: "".join(texts).encode() for path, texts in files.items()})
    return list(files)


def _files_read(documents: list[Document]) -> set[Path]:
    sources = [source for source in map(source_of, documents) if source]
    texts = {s.origin.path.with_suffix(".txt") for s in sources if s.format == "brat"}
    return texts | {source.origin.path for source in sources}


def file_name(document: Document, format: str) -> str:
    source = source_of(document)
    if source is None or format == "brat":
        return _safe_name(document.id or "document") + SUFFIXES[format]
    if source.format == format:
        return source.origin.name.as_posix()
    return source.origin.stem + SUFFIXES[format]


def _safe_name(identifier: str) -> str:
    """An id as a path that is not hidden and stays inside the folder. Unquoting gives it back."""
    if all(_PLAIN_NAME.fullmatch(part) for part in identifier.split("/")):
        return identifier
    return re.sub(r"^\.", "%2E", quote(identifier, safe=""))


def _details(document: Document) -> dict[str, int]:
    mentions = mentions_of(document)
    turns = sum(region.kind == "turn" for region in document.regions)
    return {
        "heads": sum(mention.head is not None for mention in mentions),
        "minimal spans": sum(bool(mention.minimal) for mention in mentions),
        "optional marks": sum(mention.optional for mention in mentions),
        "link reasons": sum(len(chain.links) for chain in document.chains),
        "representatives": sum(chain.representative_index > 0 for chain in document.chains),
        "speaker turns": turns,
        "regions": len(document.regions) - turns,
        "genres": int(document.genre is not None),
        "tokens": len(document.tokens),
        "dependencies": sum(token.relation is not None for token in document.tokens),
        "parse bits": sum(token.parse_bit is not None for token in document.tokens),
    }
