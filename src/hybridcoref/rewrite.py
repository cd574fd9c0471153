"""Replaces mentions by their chain's best wording. The grammar comes from rewriting.rules."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from hybridcoref.errors import InputError

if TYPE_CHECKING:
    from hybridcoref.document import Chain, Document, Mention, Span

CAUTIOUS = 0.6  # the least confidence of a link that the rewrite follows, unless told otherwise
GROUPS = ("pronouns", "participants", "descriptions", "names")
_NESTING = 3  # "her father" may become "Ann's father", and so on, this many times over


class Slot(NamedTuple):
    """A mention that may be replaced, from its start to `end`."""

    end: int
    group: str
    tail: str  # follows the wording, as "is" does in place of a contraction
    possessive: bool
    capital: bool
    number: str | None  # what the wording's must be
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
    number: str | None
    voice: str | None  # if it holds "my" or "your", who alone can say it


@dataclass(frozen=True)
class Phrasing:
    """What the rules say of each mention of a chain, so that no rewrite needs the parse."""

    slots: "dict[Span, Slot]"
    wordings: "dict[Span, Wording]"
    worth: "dict[Span, float]"  # as a chain's representative


@dataclass(frozen=True, slots=True)
class Edit:
    """`document.text[start:end]` became `text`, which is `rewrite.text[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int
    text: str
    mention: "Mention"
    source: "Mention"  # whose wording it is


@dataclass(frozen=True, slots=True)
class Rewrite:
    text: str
    edits: tuple[Edit, ...]


class _Choice(NamedTuple):
    mention: "Mention"
    slot: Slot
    source: "Mention"
    wording: Wording


def checked_groups(replace: str | Iterable[str]) -> frozenset[str]:
    groups = frozenset([replace] if isinstance(replace, str) else replace)
    if unheard_of := groups - {*GROUPS, "all"}:
        options = ", ".join(GROUPS)
        raise InputError(f"cannot replace {min(unheard_of)!r}. Choose from {options} and all")
    return frozenset(GROUPS) if "all" in groups else groups


class Rewriter:
    """Chooses a document's replacements once, for any number of its passages."""

    def __init__(self, document: "Document", groups: frozenset[str]) -> None:
        if document.chains and document.phrasing is None:
            raise InputError(
                f"document {document.id!r} cannot be rewritten: that needs the grammar of its "
                "mentions, which files do not store. Rewrite what the resolver returns"
            )
        self._text, phrasing = document.text, document.phrasing or Phrasing({}, {}, {})
        self._apostrophe = max("'’", key=document.text.count)
        choices = (c for chain in document.chains for c in _choices(chain, phrasing, groups))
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
            text = self._phrase(choice, ())
            if choice.slot.capital and text.partition(" ")[0].islower():
                text = text[0].upper() + text[1:]
            pieces += [self._text[done:place], text]
            begin = length + place - done
            done, length = choice.slot.end, begin + len(text)
            edits.append(Edit(place, done, begin, length, text, choice.mention, choice.source))
        return Rewrite("".join([*pieces, self._text[done:end]]), tuple(edits))

    def _phrase(self, choice: _Choice, within: tuple["Mention", ...]) -> str:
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


def _is_part(inner: _Choice, words: tuple[Word, ...], within: tuple["Mention", ...]) -> bool:
    is_inside = inner.slot.end <= words[-1].start + len(words[-1].text)
    return is_inside and inner.mention != within[-1] and inner.source not in within


def _choices(chain: "Chain", phrasing: Phrasing, groups: frozenset[str]) -> Iterator[_Choice]:
    found = ((m, phrasing.wordings.get((m.start, m.end))) for m in chain.mentions)
    wordings = {mention: wording for mention, wording in found if wording}
    # Only the best of each grammatical kind can win, however long the chain is.
    best: dict[object, tuple[Mention, Wording]] = {}
    for mention, wording in sorted(wordings.items(), key=lambda pair: -pair[1].rank):
        kind = wording.number, wording.voice, wording.possessive is None
        best.setdefault(kind, (mention, wording))
    for mention in chain.mentions:
        slot = phrasing.slots.get((mention.start, mention.end))
        if slot is None or slot.group not in groups:
            continue
        for source, wording in best.values():
            if mention in wordings and wordings[mention].rank >= wording.rank:
                break
            if _fits(wording, slot, mention.start):
                yield _Choice(mention, slot, source, wording)
                break


def _fits(wording: Wording, slot: Slot, start: int) -> bool:
    return (
        (slot.number is None or wording.number in (slot.number, "either"))
        and wording.voice in (None, slot.voice)
        and not (slot.possessive and wording.possessive is None)
        and (wording.words[-1].start < start or slot.end <= wording.words[0].start)
    )
