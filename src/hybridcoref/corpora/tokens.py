"""Moving between characters and tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from hybridcoref.corpora.chains import mentions_of, pieces_of
from hybridcoref.document import Document, Region, Span, Token

PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")

_WORD = re.compile(r"\w+|\S")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]]*(?=\s)|\n[^\S\n]*\n""")


class TokenIndex:
    """Finds the tokens that a span of characters touches."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._starts = [token.start for token in tokens]
        self._ends = [token.end for token in tokens]

    def touching(self, span: Span) -> range:
        return range(bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]))

    def span(self, indexes: range) -> Span:
        return self._starts[indexes[0]], self._ends[indexes[-1]]


def sentences_of(tokens: Sequence[Token]) -> list[list[int]]:
    """The indexes of each sentence's tokens."""
    return [list(run) for _, run in groupby(range(len(tokens)), lambda i: tokens[i].sentence)]


def turns_of(tokens: Sequence[Token], speakers: Sequence[str | None]) -> tuple[Region, ...]:
    """A region for each run of tokens with one speaker."""
    runs = ((who, list(run)) for who, run in groupby(range(len(tokens)), speakers.__getitem__))
    return tuple(
        Region(tokens[run[0]].start, tokens[run[-1]].end, "turn", who) for who, run in runs if who
    )


def speakers_of(document: Document, tokens: Sequence[Token]) -> list[str | None]:
    speakers: list[str | None] = [None] * len(tokens)
    index = TokenIndex(tokens)
    for region in document.regions:
        if region.speaker:
            for position in index.touching((region.start, region.end)):
                speakers[position] = region.speaker
    return speakers


def tokens_to_write(document: Document) -> list[Token]:
    """The document's tokens without blank ones, and simple ones for any text that they miss."""
    text = document.text
    kept = {i: t for i, t in enumerate(document.tokens) if text[t.start : t.end].strip()}
    edges = [0, *(edge for t in kept.values() for edge in (t.start, t.end)), len(text)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    added = dict(enumerate(_split_simply(document, list(gaps)), len(document.tokens)))
    ordered = sorted((kept | added).items(), key=lambda pair: pair[1].start)
    moved: dict[int | None, int] = {old: new for new, (old, _) in enumerate(ordered)}
    moved[-1] = -1
    return [
        token if (head := moved.get(token.head)) == token.head else replace(token, head=head)
        for _, token in ordered
    ]


def _split_simply(document: Document, gaps: list[Span]) -> Iterator[Token]:
    """Words and single marks, cut wherever a mention or a region begins or ends."""
    spans = [piece for mention in mentions_of(document) for piece in pieces_of(mention)]
    region_edges = {edge for region in document.regions for edge in (region.start, region.end)}
    cuts = sorted({edge for span in spans for edge in span} | region_edges)
    breaks = sorted(_sentence_ends(document.text, spans) | region_edges)
    for gap in gaps:
        for word in _WORD.finditer(document.text, *gap):
            inner = cuts[bisect_right(cuts, word.start()) : bisect_left(cuts, word.end())]
            for start, end in pairwise([word.start(), *inner, word.end()]):
                # Negative, so that it is never the number of one of the document's own sentences.
                yield Token(start, end, sentence=-1 - bisect_right(breaks, start))


def _sentence_ends(text: str, mentions: list[Span]) -> set[int]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    inside = (ends[bisect_right(ends, start) : bisect_left(ends, end)] for start, end in mentions)
    return set(ends).difference(*inside)
