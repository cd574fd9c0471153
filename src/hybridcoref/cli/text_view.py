"""A document for a person to read: each mention in brackets, with the number of its chain."""

from dataclasses import dataclass
from io import StringIO

from rich.console import Console
from rich.text import Text

from hybridcoref.cli.common import printable
from hybridcoref.document import Document

COLOURS = ("cyan", "yellow", "green", "magenta", "bright_blue", "bright_red")


@dataclass(frozen=True)
class TextView:
    titled: bool
    coloured: bool

    def __call__(self, document: Document) -> str:
        view = text_view(document)
        if self.titled:
            view = Text.assemble((printable(f"== {document.id}\n"), "bold"), view, "\n")
        if not self.coloured:
            return view.plain
        shown = StringIO()
        Console(file=shown, force_terminal=True, soft_wrap=True).print(view, end="")
        return shown.getvalue()


def text_view(document: Document) -> Text:
    view = _marked(document)
    view.rstrip()
    view.append("\n\n" if document.text.strip() else "")
    for number, chain in enumerate(document.chains, 1):
        mentions = " | ".join(" ".join(mention.text.split()) for mention in chain.mentions)
        view.append(f"{number}: ", _colour(number)).append(printable(mentions) + "\n")
    return view if document.chains else view.append("No chains.\n")


def _colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)]


def _marked(document: Document) -> Text:
    edges = sorted(
        edge
        for number, chain in enumerate(document.chains, 1)
        for m in chain.mentions
        for edge in ((m.start, True, -m.end, number), (m.end, False, -m.start, number))
    )
    view, position, inside = Text(), 0, list[int]()
    for offset, opens, _, number in edges:
        colour = _colour(inside[-1]) if inside else None
        view.append(printable(document.text[position:offset]), colour)
        view.append("[" if opens else f"]{number}", _colour(number))
        inside.append(number) if opens else inside.remove(number)
        position = offset
    return view.append(printable(document.text[position:]))
