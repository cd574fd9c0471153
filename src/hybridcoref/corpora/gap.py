"""GAP: a passage a row, in which only the links from one pronoun to two names are known."""

import csv
import re
from dataclasses import dataclass
from itertools import dropwhile

from hybridcoref.corpora.chains import chains_by_label, mention_over
from hybridcoref.corpora.source import Origin, Source, numbered_lines
from hybridcoref.document import Document, Mention

COLUMNS = "id text pronoun pronoun-offset a a-offset a-coref b b-offset b-coref"


@dataclass(frozen=True, slots=True)
class LabelledPair:
    pronoun: Mention
    name: Mention
    corefer: bool


@dataclass(frozen=True, kw_only=True)
class GapSource(Source):
    pairs: tuple[LabelledPair, ...]


def labelled_pairs(document: Document) -> tuple[LabelledPair, ...] | None:
    """The only pairs whose truth is known, or None if the document is labelled throughout."""
    return document.source.pairs if isinstance(document.source, GapSource) else None


def read(text: str, origin: Origin) -> list[Document]:
    lines = (pair for pair in numbered_lines(text) if pair[1].strip("\t,; "))
    (number, header), *rows = dropwhile(lambda pair: "-offset" not in pair[1].lower(), lines)
    separator = re.findall(r"[\t,;]", header + "\t")[0]  # a spreadsheet may have saved the file
    names = [name.strip('" ').lower() for name in header.split(separator)]
    if missing := [name for name in COLUMNS.split() if name not in names]:
        raise origin.error(number, f"the header of a GAP file lacks {', '.join(missing)}")
    if not rows:
        raise origin.error(number, "no row follows the header. Is the file cut off?")
    documents = []
    for number, line in rows:
        try:
            documents.append(_document(_cells(line, names, separator), origin, number))
        except (ValueError, csv.Error) as error:
            raise origin.error(number, str(error)) from None
    return documents


def _cells(line: str, names: list[str], separator: str) -> dict[str, str]:
    cells = next(csv.reader([line], delimiter=separator))
    if len(cells) != len(names):
        cause = f"{len(cells)} columns, where the header has {len(names)}"
        raise ValueError(f"{cause}. Is the file cut off, or a quotation mark not closed?")
    return dict(zip(names, cells, strict=True))


def _document(cells: dict[str, str], origin: Origin, line: int) -> Document:
    pronoun = _mention(cells, "pronoun")
    pairs = tuple(
        LabelledPair(pronoun, _mention(cells, name), _label(cells, name)) for name in "ab"
    )
    labelled = [(None if pair.corefer else pair.name, pair.name) for pair in pairs]
    chains = chains_by_label([(None, pronoun), *labelled])
    source = GapSource(format="gap", origin=origin, line=line, pairs=pairs)
    return Document(cells["text"], chains, cells["id"].strip(), source=source)


def _mention(cells: dict[str, str], column: str) -> Mention:
    words, offset = cells[column].strip(), cells[f"{column}-offset"].strip()
    if not offset.isdecimal():
        raise ValueError(f"{column}-offset is {offset!r}, not a whole number")
    if not (words and cells["text"].startswith(words, int(offset))):
        raise ValueError(f"the text does not have {words!r} at {column}-offset {offset!r}")
    return mention_over(cells["text"], [(int(offset), int(offset) + len(words))])


def _label(cells: dict[str, str], column: str) -> bool:
    label = cells[f"{column}-coref"].strip()
    if label.upper() not in ("TRUE", "FALSE"):
        raise ValueError(f"{column}-coref is {label!r}, not TRUE or FALSE")
    return label.upper() == "TRUE"
