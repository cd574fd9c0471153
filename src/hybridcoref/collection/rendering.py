"""What is written for each document, and into which file."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import tokens_of
from hybridcoref.collection.records import RecordSource
from hybridcoref.corpora import jsonl
from hybridcoref.corpora.formats import SUFFIXES, Losses, writer
from hybridcoref.corpora.source import source_of
from hybridcoref.corpora.writing import file_name
from hybridcoref.document import Document
from hybridcoref.rewrite import Edit

VIEW_SUFFIXES = {"text": ".txt", "resolved": ".txt", "html": ".html"}
ALL_SUFFIXES = SUFFIXES | VIEW_SUFFIXES


class Rendered(NamedTuple):
    owner: str  # documents share a file only if they have one owner
    files: dict[str, str]  # the first is what a stream gets
    losses: dict[str, int]


@dataclass(frozen=True)
class Renderer:
    """Runs in the workers. A page needs all its documents, so for html it gives their JSONL."""

    format: str
    view: Callable[[Document], str]
    groups: tuple[str, ...] = ("pronouns",)

    def __call__(self, document: Document, parse: Parse) -> Rendered:
        source, losses = source_of(document), Losses()
        assert source is not None
        if self.format in ("conll", "conllu") and not document.tokens:
            document = replace(document, tokens=tokens_of(parse))
        text, owner = self._text(document, losses), str(source.origin.path)
        if self.format == "brat":
            name = file_name(document, "brat")
            files = {name: text, str(PurePosixPath(name).with_suffix(".txt")): document.text}
            return Rendered(f"{owner}:{source.line}", files, dict(losses))
        if self.format not in VIEW_SUFFIXES:
            name = file_name(document, self.format)
        elif self.format == "resolved" and source.format in ("text", "jsonl"):
            name = source.origin.name.as_posix()
        else:
            name = source.origin.stem + VIEW_SUFFIXES[self.format]
        return Rendered(owner, {name: text}, dict(losses))

    def _text(self, document: Document, losses: Losses) -> str:
        if self.format == "text":
            return self.view(document)
        if self.format == "resolved":
            return self._resolved(document)
        text = writer("jsonl" if self.format == "html" else self.format).write(
            document, losses, False
        )
        if self.format == "jsonl" and isinstance(document.source, RecordSource):
            ours, theirs = json.loads(text), document.source.fields
            return _merged(theirs, ours | {k: theirs[k] for k in _KEPT if k in theirs})
        return text

    def _resolved(self, document: Document) -> str:
        rewrite = document.rewrite(replace=self.groups)
        if isinstance(document.source, RecordSource):
            added = {"resolved": rewrite.text, "edits": list(map(_edit_record, rewrite.edits))}
            return _merged(document.source.fields, added)
        return rewrite.text


_KEPT = ("id", "version", "genre")  # a record's own stay as they are: an id may be a number


def _merged(theirs: dict[str, Any], ours: dict[str, Any]) -> str:
    """A record's field that one of ours would replace is kept under a longer name."""
    merged = theirs | ours
    for name, value in theirs.items():
        if merged[name] != value:
            while name in merged:
                name = f"input_{name}"
            merged[name] = value
    return jsonl.line_of(merged)


def _edit_record(edit: Edit) -> dict[str, object]:
    names = ("start", "end", "new_start", "new_end", "text", "confidence")
    return {name: getattr(edit, name) for name in names}
