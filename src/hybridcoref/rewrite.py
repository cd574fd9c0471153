"""Replaces mentions by their chain's best wording. The grammar comes from rewriting.rules."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from hybridcoref.errors import InputError
lazy from hybridcoref.document import Chain, Document, Mention, Span

GROUPS = ("pronouns", "participants", "descriptions", "names")
_NESTING = 3  # "her father" may become "Ann's father", and so on, this many times over

Neighbours = dict["Mention", list[tuple["Mention", float]]]


class Slot(NamedTuple):
    """A mention that may be replaced, from its start to `end`."""

    end: int
    group: str
    tail: str  # follows the wording, as "is" does in place of a contraction
    possessive: bool
    capital: bool
    needs: str | None  # what the wording must offer, such as "plural"
    voice: str | None


class Word(NamedTuple):
    start: int
    gap: str  # before it
    text: str


class Wording(NamedTuple):
    """How a mention reads when it stands in for another."""

    words: tuple[Word, ...]
    rank: float
    possessive: str | None  # its ending as a possessor, if it can be one
    offers: str | None
    voice: str | None  # if it holds "my" or "your", who alone can say it


@dataclass(frozen=True)
class Phrasing:
    """What the rules say of each mention of a chain, so that no rewrite needs the parse."""

    slots: dict[Span, Slot]
    wordings: dict[Span, Wording]
    worth: dict[Span, float]  # as a chain's representative
    min_confidence: float = 0.0  # of a replacement, unless the caller gives another


@dataclass(frozen=True, slots=True)
class Edit:
    """`document.text[start:end]` became `text`, which is `rewrite.text[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int
    text: str
    mention: Mention
    source: Mention  # whose wording it is
    confidence: float


@dataclass(frozen=True, slots=True)
class Rewrite:
    text: str
    edits: tuple[Edit, ...]


class _Choice(NamedTuple):
    mention: Mention
    slot: Slot
    source: Mention
    wording: Wording
    confidence: float


def checked_groups(replace: str | Iterable[str]) -> frozenset[str]:
    groups = frozenset([replace] if isinstance(replace, str) else replace)
    if unheard_of := groups - {*GROUPS, "all"}:
        options = ", ".join(GROUPS)
        raise InputError(f"cannot replace {min(unheard_of)!r}. Choose from {options} and all")
    return frozenset(GROUPS) if "all" in groups else groups


class Rewriter:
    """Chooses a document's replacements once, for any number of its passages."""

    def __init__(self, document: Document, groups: frozenset[str], least: float) -> None:
        if document.chains and document.phrasing is None:
            raise InputError(
                f"document {document.id!r} cannot be rewritten: that needs the grammar of its "
                "mentions, which files do not store. Rewrite what the resolver returns"
            )
        self._text, phrasing = document.text, document.phrasing or Phrasing({}, {}, {})
        self._apostrophe = max("'’", key=document.text.count)
        choices = (c for chain in document.chains for c in _choices(chain, phrasing, groups, least))
        # Of two that start together, the longer comes last and is kept.
        ordered = sorted(choices, key=lambda choice: (choice.mention.start, choice.slot.end))
        self._choices = {choice.mention.start: choice for choice in ordered}
        self._starts = list(self._choices)

    def __call__(self, start: int, end: int) -> Rewrite:
        pieces, edits, done, length = [], [], start, 0
        for place in self._starts[
            bisect_left(self._starts, start) : bisect_left(self._starts, end)
        ]:
            choice = self._choices[place]
            if place < done or choice.slot.end > end:
                continue
            text = self._set_in_place(self._phrase(choice, ()), choice)
            pieces += [self._text[done:place], text]
            begin = length + place - done
            done, length = choice.slot.end, begin + len(text)
            why = choice.mention, choice.source, choice.confidence
            edits.append(Edit(place, done, begin, length, text, *why))
        return Rewrite("".join([*pieces, self._text[done:end]]), tuple(edits))

    def _set_in_place(self, text: str, choice: _Choice) -> str:
        """With the capitals of what it replaces, and no second full stop after "the U.S."."""
        replaced, slot = choice.mention.text, choice.slot
        if slot.group == "pronouns" and replaced.isupper():
            text = text.upper()
        elif slot.capital and text.partition(" ")[0].islower():
            text = text[0].upper() + text[1:]
        return text.removesuffix(".") if self._text.startswith(".", slot.end) else text

    def _phrase(self, choice: _Choice, within: tuple[Mention, ...]) -> str:
        """The wording, with the mentions inside it replaced too."""
        words, within = choice.wording.words, (*within, choice.source)
        text, done = "", 0
        for word in words:
            if word.start < done:
                continue
            inner = self._choices.get(word.start)
            if inner and len(within) <= _NESTING and _is_part(inner, words, within):
                text, done = text + word.gap + self._phrase(inner, within), inner.slot.end
            else:
                text += word.gap + word.text
        ending = choice.wording.possessive or "" if choice.slot.possessive else ""
        return f"{text}{ending.replace(chr(39), self._apostrophe)} {choice.slot.tail}".strip()


def _is_part(inner: _Choice, words: tuple[Word, ...], within: tuple[Mention, ...]) -> bool:
    is_inside = inner.slot.end <= words[-1].start + len(words[-1].text)
    return is_inside and inner.mention != within[-1] and inner.source not in within


def _choices(
    chain: Chain, phrasing: Phrasing, groups: frozenset[str], least: float
) -> Iterator[_Choice]:
    """For each mention, the best wording that fits and is sure enough; of equals, the surest."""
    found = ((m, phrasing.slots.get((m.start, m.end))) for m in chain.mentions)
    slots = {mention: slot for mention, slot in found if slot and slot.group in groups}
    wordings = {m: w for m in chain.mentions if (w := phrasing.wordings.get((m.start, m.end)))}
    kinds: dict[object, list[Mention]] = defaultdict(list)  # whose members fit the same slots
    for mention, w in wordings.items():
        kinds[w.rank, w.offers, w.voice, w.possessive is None].append(mention)
    neighbours, options = _neighbours(chain), defaultdict(list)
    for sources in kinds.values() if slots else ():
        for mention, source, confidence in _reached(sources, neighbours, least):
            slot, wording, own = slots.get(mention), wordings[source], wordings.get(mention)
            if (
                slot
                and _fits(wording, slot, mention.start)
                and not (own and own.rank >= wording.rank)
            ):
                options[mention].append(_Choice(mention, slot, source, wording, confidence))
    return (max(each, key=lambda c: (c.wording.rank, c.confidence)) for each in options.values())


def _neighbours(chain: Chain) -> Neighbours:
    neighbours: Neighbours = defaultdict(list)
    for link in chain.links:
        probability = 1 if link.score is None else link.score
        neighbours[link.anaphor].append((link.antecedent, probability))
        neighbours[link.antecedent].append((link.anaphor, probability))
    return neighbours


def _reached(
    sources: list[Mention], neighbours: Neighbours, least: float
) -> Iterator[tuple[Mention, Mention, float]]:
    """Each mention with its surest source, by the product of the probabilities between them."""
    order, seen = count(), set()
    queue = [(-1.0, next(order), source, source) for source in sources]
    while queue:
        doubt, _, mention, source = heappop(queue)
        if mention not in seen:
            seen.add(mention)
            yield mention, source, -doubt
            for other, probability in neighbours[mention]:
                if -doubt * probability >= least:
                    heappush(queue, (doubt * probability, next(order), other, source))


def _fits(wording: Wording, slot: Slot, start: int) -> bool:
    return (
        (slot.needs is None or slot.needs in (wording.offers or "").split())
        and wording.voice in (None, slot.voice)
        and not (slot.possessive and wording.possessive is None)
        and (wording.words[-1].start < start or slot.end <= wording.words[0].start)
    )
