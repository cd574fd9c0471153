"""Self-contained HTML pages. They fetch nothing, and users' text is always escaped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter

from jinja2 import Environment, PackageLoader, StrictUndefined

from hybridcoref.document import Document, Link
from hybridcoref.wording import counted, printable, sure

GOLDEN_ANGLE = 137.5  # hues this far apart keep neighbouring chains unlike
TALLEST = 4  # levels of nesting that get a box of their own height


@dataclass
class _Box:
    """A mention on the page."""

    chain: int
    number: int  # within its chain
    start: int
    end: int
    height: int = 0  # how many levels of mentions lie inside it


def document_page(documents: Sequence[Document]) -> str:
    """A page on which each mention shows its chain, and the reason for its link."""
    shown = [
        {"id": d.id, "pieces": list(_pieces(d)), "chains": _chains(d), "size": len(d.chains)}
        for d in documents
    ]
    title = documents[0].id if len(documents) == 1 else counted(len(documents), "document")
    return page("document", title=title or "Coreference chains", documents=shown)


def notebook_view(document: Document) -> str:
    """The page in a frame, which keeps its styles and the notebook's apart."""
    height = min(640, 260 + len(document.text))
    return page("notebook", page=document_page([document]), height=height)


def page(template: str, **values: object) -> str:
    return printable(_environment().get_template(f"{template}.html").render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("hybridcoref.workbench"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"counted": counted, "hue": lambda n: round(70 + n * GOLDEN_ANGLE) % 360}
    return environment


def _reason(link: Link) -> str:
    return link.reason if link.score is None else f"the {link.reason}, {sure(link.score)}"


def _chains(document: Document) -> list[dict[str, object]]:
    """What the page's script shows. Mentions are known by their place in the chain."""
    chains: list[dict[str, object]] = []
    for chain in document.chains:
        places = {mention: place for place, mention in enumerate(chain.mentions)}
        links = [(places[k.anaphor], places[k.antecedent], _reason(k)) for k in chain.links]
        texts = [printable(" ".join(mention.text.split())) for mention in chain.mentions]
        chains.append({"name": texts[chain.representative_index], "texts": texts, "links": links})
    return chains


def _pieces(document: Document) -> Iterator[tuple[str, object]]:
    """Text, and the edges of boxes. A box that crosses another is cut, and resumes after it."""
    boxes = [
        _Box(chain_number, number, mention.start, mention.end)
        for chain_number, chain in enumerate(document.chains, 1)
        for number, mention in enumerate(chain.mentions)
        if mention.start < mention.end
    ]
    edges = [(box.end, None) for box in boxes] + [(box.start, box) for box in boxes]
    position, inside = 0, list[_Box]()
    for offset, group in groupby(sorted(edges, key=itemgetter(0)), itemgetter(0)):
        yield "text", document.text[position:offset]
        position, opening = offset, [box for _, box in group if box]
        while any(box.end == offset for box in inside):
            box = inside.pop()
            yield "close" if box.end == offset else "cut", box
            opening += [box] * (box.end > offset)
            for outer in inside[-1:]:
                outer.height = min(max(outer.height, box.height + 1), TALLEST)
        for box in sorted(opening, key=lambda box: -box.end):
            inside.append(box)
            yield "open" if box.start == offset else "resume", box
    yield "text", document.text[position:]
