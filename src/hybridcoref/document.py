"""A text with its coreference chains: what corpora are read into and what the resolver returns.

Every offset counts code points of `Document.text`, and every end is exclusive.
"""

from dataclasses import dataclass, field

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
