"""Our own format: one JSON object a line, which holds everything in a document."""

import json
import re
from dataclasses import fields
from itertools import chain, dropwhile, pairwise
from operator import attrgetter

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.source import Origin, Source, numbered_lines
from hybridcoref.document import Chain, Document, Link, Mention, Region, Span, Token

VERSION = 1
HOLDS = frozenset(
    {"heads", "minimal spans", "optional marks", "link reasons", "representatives"}
    | {"speaker turns", "regions", "genres", "tokens", "dependencies", "parse bits"}
)

Text = str | None
TokenRow = tuple[int, int, int, Text, Text, Text, int | None, Text, Text]

_token_row = attrgetter(*(field.name for field in fields(Token)))
# JSON allows these as they are, but some programs end a line at them, and terminals obey others.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029]")


class MentionRecord(BaseModel):
    start: int
    end: int
    text: Text = None
    head: Span | None = None
    minimal: tuple[Span, ...] = ()
    optional: bool = False
    parts: tuple[Span, ...] = ()


class LinkRecord(BaseModel):
    anaphor: NonNegativeInt
    antecedent: NonNegativeInt
    reason: str
    score: float | None = None


class ChainRecord(BaseModel):
    mentions: list[MentionRecord] = Field(min_length=1)
    representative: NonNegativeInt = 0
    links: list[LinkRecord] = []


class Versioned(BaseModel):
    version: int = VERSION


class DocumentRecord(BaseModel):
    id: str | int | None = None
    text: str
    chains: list[ChainRecord]
    genre: Text = None
    regions: tuple[Region, ...] = ()
    tokens: list[TokenRow] = []


def read(text: str, origin: Origin) -> list[Document]:
    lines = [(number, line) for number, line in numbered_lines(text) if line.strip()]
    records = list(dropwhile(lambda pair: not pair[1].lstrip().startswith("{"), lines))
    documents = []
    for position, (number, line) in enumerate(records, 1):
        unnamed = origin.stem if position == 1 else f"{origin.stem}-{position}"
        try:
            documents.append(_document(_record(line), unnamed, origin, number))
        except ValidationError as error:
            raise origin.error(number, _first_fault(error)) from None
        except ValueError as error:
            raise origin.error(number, str(error)) from None
    return documents


def _record(line: str) -> DocumentRecord:
    version = Versioned.model_validate_json(line, strict=True).version
    if version > VERSION:
        raise ValueError(f"format version {version} is newer than {VERSION}. Upgrade hybridcoref")
    return DocumentRecord.model_validate_json(line, strict=True)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        cause = fault["msg"].replace("line 1 ", "")
        return f"{cause}. Each line must be one whole object. Is the file cut off?"
    return f"{'.'.join(map(str, fault['loc'])) or 'the line'}: {fault['msg']}"


def _document(record: DocumentRecord, unnamed: str, origin: Origin, line: int) -> Document:
    text, tokens = record.text, tuple(Token(*row) for row in record.tokens)
    for region in record.regions:
        _check_inside((region.start, region.end), (0, len(text)), "region", "the text", least=0)
    _check_tokens(tokens, text)
    chains = sorted((_chain(c, text) for c in record.chains), key=lambda c: c.mentions[0].start)
    source = Source(format="jsonl", origin=origin, line=line, states_id=record.id is not None)
    name = unnamed if record.id is None else str(record.id)
    return Document(text, tuple(chains), name, record.regions, tokens, record.genre, source)


def _check_inside(span: Span, outer: Span, what: str, where: str, least: int = 1) -> None:
    if not outer[0] <= span[0] <= span[1] - least <= outer[1] - least:
        extent = f"{where}, which runs from {outer[0]} to {outer[1]}"
        raise ValueError(f"the {what} from {span[0]} to {span[1]} is no stretch of {extent}")


def _check_tokens(tokens: tuple[Token, ...], text: str) -> None:
    for token in tokens:
        _check_inside((token.start, token.end), (0, len(text)), "token", "the text")
        if token.head is not None and not -1 <= token.head < len(tokens):
            raise ValueError(f"the head {token.head} is not the index of a token")
    if any(a.start > b.start or a.end > b.end for a, b in pairwise(tokens)):
        raise ValueError("the tokens are not in text order")


def _chain(record: ChainRecord, text: str) -> Chain:
    mentions = [_mention(mention, text) for mention in record.mentions]
    ends = (end for link in record.links for end in (link.anaphor, link.antecedent))
    if (highest := max(chain([record.representative], ends))) >= len(mentions):
        raise ValueError(f"a chain of {len(mentions)} mentions has no mention {highest}")
    links = tuple(
        Link(mentions[link.anaphor], mentions[link.antecedent], link.reason, link.score)
        for link in record.links
    )
    ordered = tuple(sorted(mentions, key=lambda mention: mention.start))
    return Chain(ordered, links, ordered.index(mentions[record.representative]))


def _mention(record: MentionRecord, text: str) -> Mention:
    span = start, end = record.start, record.end
    _check_inside(span, (0, len(text)), "mention", "the text")
    for inner in filter(None, [record.head, *record.minimal, *record.parts]):
        _check_inside(inner, (0, len(text)), "span", "the text")
    edges = [edge for part in record.parts for edge in part]
    if edges and (edges != sorted(edges) or (edges[0], edges[-1]) != span):
        raise ValueError(f"the parts of a mention must run in order from {start} to {end}")
    words = text[start:end]
    if record.text not in (None, words):
        cause = f"the text from {start} to {end} is {words!r}, not {record.text!r}"
        raise ValueError(f"{cause}. Offsets count code points from 0, and ends are exclusive")
    return Mention(start, end, words, record.head, record.minimal, record.optional, record.parts)


def write(document: Document, losses: Losses, gold: bool) -> str:
    record = {
        "version": VERSION,
        "id": document.id,
        "text": document.text,
        "chains": [_chain_record(chain) for chain in document.chains],
    } | _filled(
        genre=document.genre,
        regions=[
            {"start": r.start, "end": r.end, "kind": r.kind} | _filled(speaker=r.speaker)
            for r in document.regions
        ],
        tokens=[_token_row(token) for token in document.tokens] if gold else None,
    )
    return line_of(record)


def line_of(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def _chain_record(chain: Chain) -> dict[str, object]:
    index = {mention: position for position, mention in enumerate(chain.mentions)}
    return {
        "mentions": [
            {"start": m.start, "end": m.end, "text": m.text}
            | _filled(head=m.head, minimal=m.minimal, optional=m.optional, parts=m.parts)
            for m in chain.mentions
        ],
        "representative": chain.representative_index,
        "links": [
            {
                "anaphor": index[link.anaphor],
                "antecedent": index[link.antecedent],
                "reason": link.reason,
                "score": None if link.score is None else float(link.score),
            }
            for link in chain.links
        ],
    }


def _filled(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value}
