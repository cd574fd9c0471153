"""Making mentions and chains from what a file says."""

from collections.abc import Hashable, Iterable, Sequence

lazy from networkx.utils import UnionFind

from hybridcoref.document import Chain, Document, Mention, Span


def mentions_of(document: Document) -> list[Mention]:
    return [mention for chain in document.chains for mention in chain.mentions]


def pieces_of(mention: Mention) -> tuple[Span, ...]:
    """The spans that a mention consists of. Two mentions with the same pieces are the same."""
    return mention.parts or ((mention.start, mention.end),)


def mention_over(
    text: str,
    pieces: Sequence[Span],
    head: Span | None = None,
    minimal: Iterable[Span] = (),
    optional: bool = False,
) -> Mention:
    start, end = pieces[0][0], pieces[-1][1]
    parts = tuple(pieces) if len(pieces) > 1 else ()
    return Mention(start, end, text[start:end], head, tuple(minimal), optional, parts)


def chains_by_label(labelled: Iterable[tuple[Hashable, Mention]]) -> tuple[Chain, ...]:
    """One chain a label, in text order. Mentions that start together keep the file's order."""
    groups: dict[Hashable, list[Mention]] = {}
    for label, mention in sorted(labelled, key=lambda pair: pair[1].start):
        groups.setdefault(label, []).append(mention)
    return tuple(Chain(tuple(mentions)) for mentions in groups.values())


def chains_by_links[Label: Hashable](
    mentions: dict[Label, Mention], links: Iterable[tuple[Label, Label]]
) -> tuple[Chain, ...]:
    """The connected components of links, whichever way they point."""
    groups: UnionFind[Label] = UnionFind()
    for one, other in links:
        groups.union(one, other)
    return chains_by_label((groups[label], mention) for label, mention in mentions.items())
