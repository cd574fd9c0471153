"""Runs short texts together as one case, and takes the result apart again.

An operation on a column costs about the same for ten rows as for a thousand. The engine keeps each
rule inside its own text, so the chains are exactly those that the text has alone.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from hybridcoref.analysis.parse import Parse, run_together
from hybridcoref.document import Chain, Document, Link, Mention, Span
from hybridcoref.language import primitives
from hybridcoref.language.expression import Expression, walk
from hybridcoref.rewrite import Phrasing

Parsed = tuple[Document, Parse]
SHORT_TEXT = 2000  # words
GROUP = 6000  # words


def may_share(expressions: Iterable[Expression]) -> bool:
    """A user's primitive that reads whole columns may look past the end of a text."""
    called = (part.value for part in walk(expressions) if part.op == "call")
    return all(p.costly or p.module.startswith(primitives.__name__) for p in called)


def groups(texts: Iterable[Parsed]) -> Iterator[list[Parsed]]:
    """In order: runs of short texts, and each other text alone."""
    group: list[Parsed] = []
    room = 0
    for document, parse in texts:
        is_short = len(parse) <= SHORT_TEXT and document.given is None and not parse.brackets
        if group and not (is_short and room > 0):
            yield group
            group = []
        room = (room if group else GROUP) - len(parse) - 1 if is_short else 0
        group.append((document, parse))
    if group:
        yield group


def joined(group: Sequence[Parsed]) -> Parsed:
    parse = run_together([parse for _, parse in group])
    regions = (
        replace(region, start=region.start + offset, end=region.end + offset)
        for (document, _), offset in zip(group, _offsets(group), strict=True)
        for region in document.regions
    )
    return Document(parse.text, regions=tuple(regions)), parse


def apart(whole: Document, group: Sequence[Parsed]) -> Iterator[Document]:
    offsets = _offsets(group)
    chains: list[list[Chain]] = [[] for _ in group]
    for chain in whole.chains:
        chains[bisect(offsets, chain.mentions[0].start) - 1].append(chain)
    for (document, _), own, offset in zip(group, chains, offsets, strict=True):
        phrasing = whole.phrasing and _phrasing(whole.phrasing, own, offset)
        moved = tuple(_chain(chain, offset) for chain in own)
        yield replace(document, chains=moved, phrasing=phrasing)


def _offsets(group: Sequence[Parsed]) -> list[int]:
    return [0, *accumulate(len(parse.text) + 1 for _, parse in group[:-1])]


def _span(span: Span, offset: int) -> Span:
    return span[0] - offset, span[1] - offset


def _chain(chain: Chain, offset: int) -> Chain:
    moved = {
        m: Mention(m.start - offset, m.end - offset, m.text, m.head and _span(m.head, offset))
        for m in chain.mentions
    }
    links = (Link(moved[k.anaphor], moved[k.antecedent], k.reason, k.score) for k in chain.links)
    return Chain(tuple(moved.values()), tuple(links), chain.representative_index)


def _phrasing(whole: Phrasing, chains: list[Chain], offset: int) -> Phrasing:
    own = Phrasing({}, {}, {}, whole.min_confidence)
    for span in ((mention.start, mention.end) for chain in chains for mention in chain.mentions):
        moved = _span(span, offset)
        own.worth[moved] = whole.worth[span]
        if slot := whole.slots.get(span):
            own.slots[moved] = slot._replace(end=slot.end - offset)
        if wording := whole.wordings.get(span):
            words = tuple(word._replace(start=word.start - offset) for word in wording.words)
            own.wordings[moved] = wording._replace(words=words)
    return own
