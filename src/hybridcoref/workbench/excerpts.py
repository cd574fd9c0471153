"""Mentions in their context, on one line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from hybridcoref.document import Mention

CONTEXT = 40  # characters on each side of a mention
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Excerpt:
    texts: tuple[str, ...]
    edges: tuple[str, ...]  # the "[" or "]" after each text but the last

    def pieces(self) -> Iterator[tuple[str, str]]:
        return zip(self.texts, (*self.edges, ""), strict=True)

    def __str__(self) -> str:
        return "".join(text + edge for text, edge in self.pieces())


def excerpt(text: str, *mentions: Mention, context: int = CONTEXT) -> Excerpt:
    edges = sorted(edge for m in mentions for edge in ((m.start, True), (m.end, False)))
    offsets = [offset for offset, _ in edges]
    texts = [_before(text, 0, offsets[0], context).lstrip()]
    for start, end in pairwise(offsets):
        if end - start <= 2 * context + 20:
            texts.append(text[start:end])
        else:
            texts.append(_after(text, start, end, context) + _before(text, start, end, context)[1:])
    texts.append(_after(text, offsets[-1], len(text), context).rstrip())
    return Excerpt(
        tuple(_SPACE.sub(" ", piece) for piece in texts),
        tuple("[" if opens else "]" for _, opens in edges),
    )


def shortened(text: str, width: int = 50) -> str:
    text = " ".join(text.split())
    return _after(text, 0, len(text), width)


def _before(text: str, start: int, end: int, width: int) -> str:
    if end - start <= width:
        return text[start:end]
    return "… " + re.sub(r"^\S*\s+", "", text[end - width : end])


def _after(text: str, start: int, end: int, width: int) -> str:
    if end - start <= width:
        return text[start:end]
    return re.sub(r"\s+\S*\Z", "", text[start : start + width]) + " …"
