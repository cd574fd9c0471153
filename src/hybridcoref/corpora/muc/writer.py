"""Writing chains as COREF tags into a MUC document."""

from collections import Counter
from collections.abc import Iterator

from hybridcoref.corpora.brackets import nests
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.muc.layout import IGNORE, Layout
from hybridcoref.corpora.muc.reader import MucSource
from hybridcoref.corpora.muc.sgml import PIECE, escape, escape_value
from hybridcoref.corpora.source import one_line
from hybridcoref.corpora.spacing import Respacing
from hybridcoref.corpora.tokens import PARAGRAPH_BREAK
from hybridcoref.document import Document, Mention, Span

HOLDS = frozenset({"heads", "minimal spans", "optional marks", "regions"})

_ELEMENTS = {"headline": "HL", "preamble": "PREAMBLE", "dateline": "DATELINE", "date": "DATE"}
_ELEMENTS |= {"slug": "SLUG", IGNORE: "NOTE"}

Placed = tuple[Span, int, Mention]  # where in the SGML, and in which chain
Edit = tuple[int, int, str]  # replace this stretch by that


def write(document: Document, losses: Losses, gold: bool) -> str:
    source = document.source
    if isinstance(source, MucSource):
        before, content, after = source.before, source.content, source.after
    else:
        before, content, after = "<DOC>", "".join(_plain_content(document, losses)), "</DOC>\n"
    layout = Layout(PIECE.finditer(content))
    placed = _linked(_nested(_placed(document, layout, losses), losses), losses)
    old_tags = [(*tag.span(), "") for tag, _ in layout.corefs]
    return before + _edited(content, [*_tags(placed, document.text, gold), *old_tags]) + after


def _plain_content(document: Document, losses: Losses) -> Iterator[str]:
    yield f"\n<DOCNO> {escape(one_line(document.id))} </DOCNO>\n"
    done = 0
    for region in sorted(document.regions, key=lambda region: region.start):
        element = _ELEMENTS.get(region.kind)
        if element and region.start >= done:
            yield from _body(document.text[done : region.start])
            yield f"<{element}> {escape(document.text[region.start : region.end])} </{element}>\n"
            done = region.end
        elif region.kind != "turn":
            losses["regions that overlap or have no element (left out)"] += 1
    yield from _body(document.text[done:])


def _body(text: str) -> Iterator[str]:
    paragraphs = [escape(part.strip()) for part in PARAGRAPH_BREAK.split(text) if part.strip()]
    if paragraphs:
        yield "<TEXT>\n"
        yield from (f"<p>\n{paragraph}\n</p>\n" for paragraph in paragraphs)
        yield "</TEXT>\n"


def _placed(document: Document, layout: Layout, losses: Losses) -> Iterator[Placed]:
    respace = Respacing(document.text, layout.text)
    for number, chain in enumerate(document.chains):
        if len(chain.mentions) == 1:
            losses["singletons (left out)"] += 1
            continue
        for mention in chain.mentions:
            losses["discontinuous mentions (written without their gaps)"] += bool(mention.parts)
            if span := respace((mention.start, mention.end)):
                yield layout.place(span), number, mention
            else:
                losses["mentions of white space only (left out)"] += 1


def _nested(placed: Iterator[Placed], losses: Losses) -> list[Placed]:
    """In the order of their start tags, without those that SGML cannot nest."""
    ordered = sorted(placed, key=lambda item: (item[0][0], -item[0][1]))
    enclosing: list[int] = []
    kept = [item for item in ordered if nests(item[0], enclosing)]
    losses["crossing mentions (left out)"] += len(ordered) - len(kept)
    return kept


def _linked(placed: list[Placed], losses: Losses) -> list[Placed]:
    sizes = Counter(chain for _, chain, _ in placed)
    losses["singletons (left out)"] += sum(size == 1 for size in sizes.values())
    return [item for item in placed if sizes[item[1]] > 1]


def _tags(placed: list[Placed], text: str, gold: bool) -> list[Edit]:
    """End tags come first, so that at one place the old mention ends before the new one starts."""
    targets: dict[int, int] = {}
    starts = []
    for label, ((start, _), chain, mention) in enumerate(placed, 1):
        link = f' TYPE="IDENT" REF="{targets[chain]}"' if chain in targets else ""
        key_attributes = _key_attributes(mention, text) if gold else ""
        starts.append((start, start, f'<COREF ID="{label}"{link}{key_attributes}>'))
        if chain not in targets or not mention.optional:  # as MUC's annotators were advised
            targets[chain] = label
    return [*((end, end, "</COREF>") for (_, end), _, _ in placed), *starts]


def _key_attributes(mention: Mention, text: str) -> str:
    spans = mention.minimal or ([mention.head] if mention.head else [])
    strings = dict.fromkeys(escape_value(one_line(text[start:end])) for start, end in spans)
    says_more = spans and list(spans) != [(mention.start, mention.end)]
    minimal = f' MIN="{"|".join(strings)}"' if says_more else ""
    return minimal + (' STATUS="OPT"' if mention.optional else "")


def _edited(content: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [content[done:start], replacement]
        done = end
    return "".join([*pieces, content[done:]])
