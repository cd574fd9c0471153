"""brat standoff: the text in NAME.txt, and an annotation a line in NAME.ann."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, dropwhile, pairwise
from urllib.parse import unquote

from hybridcoref.corpora.chains import chains_by_links, mention_over, pieces_of
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.source import Origin, Source, numbered_lines, one_line
from hybridcoref.corpora.spacing import ink
from hybridcoref.document import Document, Mention, Region, Span
from hybridcoref.files import read_text

HOLDS = frozenset({"heads", "minimal spans", "optional marks", "speaker turns", "regions"})
CONFIGURATION_FILE = "annotation.conf"
CONFIGURATION = """\
[entities]
Mention
Head
Minimal
Region

[relations]
Coreference\tArg1:Mention, Arg2:Mention, <REL-TYPE>:symmetric-transitive
HasHead\tArg1:Mention, Arg2:Head
HasMinimal\tArg1:Mention, Arg2:Minimal
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
Optional\tArg:Mention
"""

_ANNOTATION = re.compile(r"([TRAMEN#]\w*|\*)\t(\S+) ?([^\t]*)(?:\t(.*))?")
_OFFSETS = re.compile(r"\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*")
_COREFERENCE = re.compile(r"coref|anaph|cataph|ident|equiv|alias|same", re.I)
_LINE_ENDS = re.compile(r"[\r\n]+")
_NOT_MENTIONS = ("head", "minimal", "region")


@dataclass
class TextBound:
    line: int
    kind: str
    fragments: list[Span]
    quoted: str
    note: str = ""
    optional: bool = False
    has: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))

    @property
    def span(self) -> Span:
        return self.fragments[0][0], self.fragments[-1][1]

    def fits(self, text: str) -> bool:
        words = "".join(text[start:end] for start, end in self.fragments)
        return self.span[1] <= len(text) and ink(words) == ink(self.quoted)


def read(text: str, origin: Origin) -> list[Document]:
    lines = list(_annotations(text, origin))
    bounds = _text_bounds(lines, origin)
    links = [link for line, match in lines for link in _apply(match, bounds, line, origin)]
    text = _annotated_text(bounds, origin)
    mentions = {k: _mention(b, text) for k, b in bounds.items() if b.kind not in _NOT_MENTIONS}
    regions = tuple(_region(bound) for bound in bounds.values() if bound.kind == "region")
    source = Source(format="brat", origin=origin, line=1, states_id=False)
    chains = chains_by_links(mentions, links)
    return [Document(text, chains, unquote(origin.stem), regions, source=source)]


def _annotations(text: str, origin: Origin) -> Iterator[tuple[int, re.Match[str]]]:
    lines = [(number, line.lstrip()) for number, line in numbered_lines(text) if line.strip()]
    for number, line in list(dropwhile(lambda pair: "\t" not in pair[1], lines)) or lines:
        if not (match := _ANNOTATION.fullmatch(line)):
            raise origin.error(number, "not a brat annotation: an id, a tab, a type and arguments")
        yield number, match


def _text_bounds(lines: list[tuple[int, re.Match[str]]], origin: Origin) -> dict[str, TextBound]:
    bounds: dict[str, TextBound] = {}
    for line, match in lines:
        label, kind, offsets, quoted = match.groups("")
        if not label.startswith("T"):
            continue
        edges = [int(n) for n in re.split("[ ;]", offsets)] if _OFFSETS.fullmatch(offsets) else []
        fragments = sorted(zip(edges[::2], edges[1::2], strict=True))
        edges = [edge for fragment in fragments for edge in fragment]
        if not edges or edges != sorted(edges) or edges[0] == edges[-1]:
            raise origin.error(line, f"{offsets!r} is not a start and a later end, as in '0 5'")
        if label in bounds:
            raise origin.error(line, f"{label} is already defined on line {bounds[label].line}")
        bounds[label] = TextBound(line, kind.lower(), fragments, quoted)
    return bounds


def _apply(
    match: re.Match[str], bounds: dict[str, TextBound], line: int, origin: Origin
) -> list[tuple[str, str]]:
    """Note what a line says of text-bound annotations, and return the links that it makes."""
    sort, kind = match[1][0], match[2].lower()
    labels = [argument.rpartition(":")[2] for argument in match[3].split()]
    if sort in "R*":
        if len(labels) < 2:
            raise origin.error(line, f"{match[2]} needs two arguments. Is the file cut off?")
        if not (sort == "*" or kind in ("hashead", "hasminimal") or _COREFERENCE.search(kind)):
            origin.warn(line, f"{match[2]} is not coreference, and is ignored")
            return []
        if unknown := [label for label in labels if label not in bounds]:
            raise origin.error(line, f"{unknown[0]} is not a text-bound annotation of this file")
        if not kind.startswith("has"):
            return list(pairwise(labels))
        bounds[labels[0]].has[kind].append(bounds[labels[1]].span)
    elif labels and (bound := bounds.get(labels[0])):
        bound.optional |= sort in "AM" and kind == "optional"
        bound.note = (match[4] or "") if sort == "#" else bound.note
    return []


def _annotated_text(bounds: dict[str, TextBound], origin: Origin) -> str:
    path = origin.path.with_suffix(".txt")
    if not path.is_file():
        raise origin.error(1, f"brat annotations need their text beside them, in {path.name}")
    text = read_text(path, origin.encoding)
    misfits = [bound for bound in bounds.values() if not bound.fits(text)]
    if not misfits:
        return text
    # Copying a text to Windows changes its line ends, but not the offsets into it.
    unix = text.replace("\r\n", "\n")
    if all(bound.fits(unix) for bound in bounds.values()):
        return unix
    (start, end), quoted = misfits[0].span, misfits[0].quoted
    cause = f"{path.name} has {text[start:end]!r} from {start} to {end}, not {quoted!r}"
    raise origin.error(misfits[0].line, cause)


def _mention(bound: TextBound, text: str) -> Mention:
    pieces = bound.fragments[:1]
    for start, end in bound.fragments[1:]:
        if text[pieces[-1][1] : start].strip("\r\n"):
            pieces.append((start, end))
        else:  # brat cuts a span at each line end
            pieces[-1] = pieces[-1][0], end
    head = next(iter(bound.has["hashead"]), None)
    return mention_over(text, pieces, head, bound.has["hasminimal"], bound.optional)


def _region(bound: TextBound) -> Region:
    kind, _, speaker = bound.note.partition(":")
    return Region(*bound.span, kind.strip() or "region", speaker.strip() or None)


class Annotations:
    """The lines of an .ann file, numbered as they are added."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = []
        self._text = text
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def add(self, sort: str, content: str) -> str:
        label = sort if sort == "*" else f"{sort}{next(self._numbers[sort])}"
        self.lines.append(f"{label}\t{content}\n")
        return label

    def add_text_bound(self, kind: str, pieces: Sequence[Span]) -> str:
        fragments = [fragment for piece in pieces for fragment in self._lines_of(piece)]
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        quoted = " ".join(self._text[start:end] for start, end in fragments)
        return self.add("T", f"{kind} {offsets}\t{quoted}")

    def add_mention(self, mention: Mention) -> str:
        label = self.add_text_bound("Mention", pieces_of(mention))
        for kind, span in [("Head", mention.head), *(("Minimal", s) for s in mention.minimal)]:
            if span:
                self.add("R", f"Has{kind} Arg1:{label} Arg2:{self.add_text_bound(kind, [span])}")
        if mention.optional:
            self.add("A", f"Optional {label}")
        return label

    def _lines_of(self, span: Span) -> Iterator[Span]:
        breaks = (edge for match in _LINE_ENDS.finditer(self._text, *span) for edge in match.span())
        edges = [span[0], *breaks, span[1]]
        return zip(edges[::2], edges[1::2], strict=True)


def write(document: Document, losses: Losses, gold: bool) -> str:
    annotations = Annotations(document.text)
    for chain in document.chains:
        labels = [annotations.add_mention(mention) for mention in chain.mentions]
        if len(labels) > 1:
            annotations.add("*", f"Coreference {' '.join(labels)}")
    for region in document.regions:
        if region.start < region.end:
            label = annotations.add_text_bound("Region", [(region.start, region.end)])
            note = one_line(": ".join(filter(None, [region.kind, region.speaker])))
            annotations.add("#", f"AnnotatorNotes {label}\t{note}")
    return "".join(annotations.lines)
