"""Reading MUC documents and their COREF tags."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from hybridcoref.corpora.chains import chains_by_links, mention_over
from hybridcoref.corpora.muc.layout import Layout
from hybridcoref.corpora.muc.sgml import MARKUP, PIECE, attributes_of, unescape
from hybridcoref.corpora.source import Origin, Source, one_line
from hybridcoref.document import Chain, Document, Mention, Span
from hybridcoref.errors import InputError


@dataclass(frozen=True, kw_only=True)
class MucSource(Source):
    before: str  # what the file has between the previous document and this one's <DOC>, inclusive
    content: str
    after: str


@dataclass
class Coref:
    tag: re.Match[str]
    attributes: dict[str, str]
    start: int
    end: int = 0


class File:
    """Turns offsets into the line numbers of messages."""

    def __init__(self, text: str, origin: Origin) -> None:
        self.origin = origin
        self._line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]

    def line(self, piece: re.Match[str]) -> int:
        return bisect_right(self._line_starts, piece.start())

    def error(self, piece: re.Match[str], cause: str) -> InputError:
        return self.origin.error(self.line(piece), cause)

    def warn(self, piece: re.Match[str], cause: str) -> None:
        self.origin.warn(self.line(piece), cause)


def read(text: str, origin: Origin) -> list[Document]:
    file = File(text, origin)
    elements = list(_doc_elements(text, file))
    documents: list[Document] = []
    done = 0
    for number, (opening, closing) in enumerate(elements, 1):
        layout = Layout(PIECE.finditer(text, opening.end(), closing.start()))
        name = layout.id or unescape(attributes_of(opening).get("ID", ""))
        end = elements[number][0].start() if number < len(elements) else len(text)
        source = MucSource(
            format="muc",
            origin=origin,
            line=file.line(opening),
            states_id=bool(name),
            before=text[done : opening.end()],
            content=text[opening.end() : closing.start()],
            after=text[closing.start() : end],
        )
        name = name or (origin.stem if number == 1 else f"{origin.stem}-{number}")
        chains = _chains(layout, file)
        documents.append(Document(layout.text, chains, name, tuple(layout.regions), source=source))
        done = end
    return documents


def _doc_elements(text: str, file: File) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    opening = None
    for piece in MARKUP.finditer(text):
        name = (piece["name"] or "").upper()
        if piece["broken"]:
            raise file.error(piece, "this COREF tag cannot be read. Check its quotes and its '>'")
        if name == "DOC" and not piece["closing"]:
            if opening:
                break
            opening = piece
        elif name in ("DOC", "COREF", "TXT", "TEXT") and not opening:
            raise file.error(piece, f"{piece[0]} stands outside any <DOC>")
        elif name == "DOC" and opening:
            yield opening, piece
            opening = None
    if opening:
        raise file.error(opening, "this <DOC> has no </DOC>. Is the file cut off?")


def _chains(layout: Layout, file: File) -> tuple[Chain, ...]:
    corefs = _corefs(layout, file)
    mentions = {}
    for number, coref in enumerate(corefs):
        if mention := _mention(coref, layout.text, file):
            mentions[number] = mention
        else:
            file.warn(coref.tag, "this COREF holds no text, and is left out")
    return chains_by_links(mentions, _links(corefs, file))


def _corefs(layout: Layout, file: File) -> list[Coref]:
    corefs: list[Coref] = []
    unclosed: list[Coref] = []
    for tag, offset in layout.corefs:
        if not tag["closing"]:
            corefs.append(Coref(tag, attributes_of(tag), offset))
            unclosed.append(corefs[-1])
        elif unclosed:
            unclosed.pop().end = offset
        else:
            raise file.error(tag, "this </COREF> closes no <COREF>")
    if unclosed:
        raise file.error(unclosed[-1].tag, "this <COREF> is never closed by a </COREF>")
    return corefs


def _links(corefs: list[Coref], file: File) -> Iterator[tuple[int, int]]:
    numbers: dict[str, int] = {}
    for number, coref in enumerate(corefs):
        label = coref.attributes.get("ID", "").strip()
        if label and numbers.setdefault(label, number) != number:
            file.warn(coref.tag, f"ID {label!r} is used again. Each REF to it means the first")
    for number, coref in enumerate(corefs):
        label = coref.attributes.get("REF", "").strip()
        if label in numbers:
            yield number, numbers[label]
        elif label:
            file.warn(coref.tag, f"REF {label!r} is no ID of this document. The link is left out")


def _mention(coref: Coref, text: str, file: File) -> Mention | None:
    words = text[coref.start : coref.end].lstrip()
    if not words:
        return None
    start, attributes = coref.end - len(words), coref.attributes
    strings = [unescape(string) for string in attributes.get("MIN", "").split("|")]
    minimal = sorted({span for string in strings for span in _occurrences(string, words)})
    if not minimal and "".join(strings).strip():
        file.warn(coref.tag, f"MIN {attributes['MIN']!r} is not in its mention, and is ignored")
    optional = attributes.get("STATUS", attributes.get("STAT", "")).upper() == "OPT"
    spans = [(start + first, start + last) for first, last in minimal]
    return mention_over(text, [(start, coref.end)], None, spans, optional)


def _occurrences(string: str, words: str) -> list[Span]:
    """Where a MIN stands in its mention: as whole words if it can, so not "he" in "the"."""
    wanted, folded = _fold(one_line(string)), _fold(one_line(words))
    # A paragraph's end is two characters in the mention and one in `folded`.
    breaks = [match.start() - n for n, match in enumerate(re.finditer("\n\n", words))]
    spans, found = [], folded.find(wanted) if wanted else -1
    while found >= 0:
        end = found + len(wanted)
        spans.append((found + bisect_left(breaks, found), end + bisect_left(breaks, end)))
        found = folded.find(wanted, found + 1)
    whole = [
        (s, e) for s, e in spans if not (words[s - 1 : s].isalnum() or words[e : e + 1].isalnum())
    ]
    return whole or spans


def _fold(text: str) -> str:
    """Lower case of the same length: only İ would grow."""
    return text.replace("İ", "i").lower()
