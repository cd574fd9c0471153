"""Markdown: code, link targets and markup are hidden from the parser, and the text stays whole."""

import re
from collections.abc import Iterator
from itertools import pairwise

lazy from markdown_it import MarkdownIt

from hybridcoref.document import Document, Region
from hybridcoref.inputs.dialogue import transcript_regions

_LINE_END = re.compile(r"\r\n?|\n")
_BAR = re.compile(r"(?<!\\)\|")
_FRONT_MATTER = re.compile(r"---[ \t]*[\r\n].*?[\r\n](?:---|\.\.\.)[ \t]*(?=[\r\n]|$)", re.DOTALL)
# markdown-it says on which lines a block stands, but not where anything stands inside one.
_INLINE = re.compile(
    r"""
    \\(?=[^\w\s])                                             # an escape
    | (?<![`\\])(?P<ticks>`{1,9}+)(?s:.{1,2000}?)(?<!`)(?P=ticks)(?!`)  # code
    | \]\((?:[^()]|\([^()]*\)){0,2000}+\) | \]\[[^\[\]]*\]    # a link's target
    | \[\^[^\[\]]*\]:? | (?<!\\)(?:!?\[|\])                   # a footnote's mark, a link's brackets
    | </?[A-Za-z!][^<>]*> | \b(?:https?://|www\.)[^\s<>]*[\w/]  # a tag, a bare address
    | (?:^|(?<=\r))[ \t]*+(?:(?:>|(?:\#{1,6}|[-+*]|\d{1,9}[.)])(?=[ \t]))[ \t]*)+  # a block's mark
    | ^[ \t]*(?:=+|-+)[ \t]*(?=\r|$)                          # a heading's underline
    | (?<!\\)(?:\*++|~~) | (?<![\w\\])_++ | (?<![_\\])_++(?!\w)  # emphasis
    """,
    re.VERBOSE | re.MULTILINE,
)


def markdown(text: str, id: str = "") -> Document:
    """A document in which only the prose of a Markdown text can hold mentions."""
    return Document(text, id=id, regions=(*_regions(text), *transcript_regions(text)))


def _regions(text: str) -> Iterator[Region]:
    starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    done = header.end() if (header := _FRONT_MATTER.match(text)) else 0
    hidden = 0
    for before, token in pairwise(MarkdownIt().enable("table").disable("inline").parse(text)):
        if token.type == "inline" and token.map and starts[token.map[0]] >= done:
            start, done = (starts[line] for line in token.map)
            yield from _hidden(text, hidden, start)
            yield Region(start, done, "block")
            yield from (Region(*m.span(), "markup") for m in _INLINE.finditer(text, start, done))
            if before.type in ("th_open", "td_open"):
                yield from (Region(*m.span(), "ignore") for m in _BAR.finditer(text, start, done))
            hidden = done
    yield from _hidden(text, hidden, len(text))


def _hidden(text: str, start: int, end: int) -> Iterator[Region]:
    if text[start:end].strip():
        yield Region(start, end, "ignore")
