"""A text with its coreference chains: what corpora are read into and what the resolver returns.

Every offset counts code points of `Document.text`, and every end is exclusive.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral

lazy from networkx.utils import UnionFind

from hybridcoref.errors import InputError
from hybridcoref.rewrite import Phrasing, Rewrite, Rewriter, checked_groups
lazy from hybridcoref.workbench.pages import notebook_view

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that names something."""

    start: int
    end: int
    text: str
    head: Span | None = None
    minimal: tuple[Span, ...] = ()  # MUC's MIN: a response must cover one of these
    optional: bool = False  # MUC's STATUS="OPT"
    parts: tuple[Span, ...] = ()  # the pieces of a discontinuous mention


@dataclass(frozen=True, slots=True)
class Link:
    """One decision that put two mentions in a chain."""

    anaphor: Mention
    antecedent: Mention
    reason: str  # the rule, as in "link big_blue", or "scorer"
    score: float | None = None  # the scorer's probability; a rule's link has none


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one thing, in text order."""

    mentions: tuple[Mention, ...]
    links: tuple[Link, ...] = ()
    representative_index: int = 0

    @property
    def representative(self) -> Mention:
        """The most informative mention. In a corpus that does not say, the first."""
        return self.mentions[self.representative_index]


@dataclass(frozen=True, slots=True)
class Region:
    """A labelled stretch of text, such as a headline or a turn in a dialogue.

    No sentence crosses a region's edge, and the text of an "ignore" region is not analysed.
    A "markup" region is not analysed either, but a sentence goes on past it.
    """

    start: int
    end: int
    kind: str
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Token:
    """A word of a tokenised corpus, with whatever syntax the corpus gives it."""

    start: int
    end: int
    sentence: int
    lemma: str | None = None
    pos: str | None = None  # universal part of speech
    tag: str | None = None  # Penn Treebank tag
    head: int | None = None  # index into Document.tokens; -1 for a root
    relation: str | None = None  # Universal Dependencies label
    parse_bit: str | None = None  # the word's piece of a bracketed tree, as in "(S(NP*"


@dataclass(frozen=True)
class Document:
    """A text and its chains, in the order of their first mentions."""

    text: str
    chains: tuple[Chain, ...] = ()
    id: str = ""
    regions: tuple[Region, ...] = ()
    tokens: tuple[Token, ...] = field(default=(), repr=False)
    genre: str | None = None
    # What a corpus reader keeps so that its writer can give the file back with other chains.
    source: object = field(default=None, repr=False, compare=False)
    given: tuple[Mention, ...] | None = field(default=None, repr=False)  # the only ones to link
    phrasing: Phrasing | None = field(default=None, repr=False, compare=False)

    def with_mentions(self, spans: Iterable[Span]) -> Document:
        """A document in which the resolver links these (start, end) spans, and finds no others."""
        return replace(self, given=tuple(_mention_at(span, self.text) for span in spans))

    def confident(self, min_confidence: float) -> Document:
        """Without the scorer's links that are less probable. That may split a chain."""
        check_confidence(min_confidence)
        worth = self.phrasing.worth if self.phrasing else {}
        parts = (part for chain in self.chains for part in _split(chain, min_confidence, worth))
        return replace(self, chains=tuple(sorted(parts, key=lambda c: c.mentions[0].start)))

    def rewrite(
        self,
        start: int = 0,
        end: int | None = None,
        *,
        replace: str | Iterable[str] = "pronouns",
        min_confidence: float | None = None,
    ) -> Rewrite:
        """`text[start:end]` with mentions replaced from the whole text's chains, and the edits."""
        if min_confidence is None:
            min_confidence = self.phrasing.min_confidence if self.phrasing else 0
        options = checked_groups(replace), min_confidence
        if options not in self._rewriters:
            check_confidence(min_confidence)
            self._rewriters[options] = Rewriter(self, *options)
        return self._rewriters[options](*slice(start, end).indices(len(self.text))[:2])

    def resolved_text(
        self,
        start: int = 0,
        end: int | None = None,
        *,
        replace: str | Iterable[str] = "pronouns",
        min_confidence: float | None = None,
    ) -> str:
        """The text, or a passage of it, with names and descriptions in the place of pronouns."""
        return self.rewrite(start, end, replace=replace, min_confidence=min_confidence).text

    def _repr_html_(self) -> str:
        return notebook_view(self)

    @cached_property
    def _rewriters(self) -> dict[object, Rewriter]:
        return {}


def check_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence is a probability from 0 to 1, not {min_confidence}")


def _mention_at(span: object, text: str) -> Mention:
    match span:
        case (Integral() as first, Integral() as last) | {
            "start": Integral() as first,
            "end": Integral() as last,
        } if 0 <= (start := int(first)) < (end := int(last)) <= len(text):
            return Mention(start, end, text[start:end])
    raise InputError(f"the mention {span!r} is no (start, end) in a text of {len(text)} characters")


def _split(chain: Chain, least: float, worth: dict[Span, float]) -> Iterator[Chain]:
    links = [link for link in chain.links if link.score is None or link.score >= least]
    if len(links) == len(chain.links):
        yield chain
        return
    sets: UnionFind[Mention] = UnionFind()
    for link in links:
        sets.union(link.anaphor, link.antecedent)
    parts: dict[Mention, tuple[list[Mention], list[Link]]] = {}
    for mention in chain.mentions:
        parts.setdefault(sets[mention], ([], []))[0].append(mention)
    for link in links:
        parts[sets[link.anaphor]][1].append(link)
    for mentions, own in parts.values():
        if own:
            values = [worth.get((mention.start, mention.end), 0) for mention in mentions]
            yield Chain(tuple(mentions), tuple(own), values.index(max(values)))
