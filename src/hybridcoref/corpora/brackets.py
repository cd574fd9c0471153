"""Mentions as brackets on rows of tokens, as both CoNLL formats write them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hybridcoref.corpora.chains import pieces_of
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.source import Origin
from hybridcoref.corpora.tokens import TokenIndex
from hybridcoref.document import Chain, Mention, Span


@dataclass(slots=True)
class Bracket:
    label: str  # what the closing bracket repeats
    first: int
    last: int
    details: str = ""  # what only the opening bracket says
    line: int = 0


class BracketReader:
    """Pairs each closing bracket with the latest open one of the same label."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._all: list[Bracket] = []
        self._open: dict[str, list[Bracket]] = defaultdict(list)

    def open(self, label: str, row: int, line: int, details: str = "") -> None:
        self._all.append(Bracket(label, row, row, details, line))
        self._open[label].append(self._all[-1])

    def close(self, label: str, row: int, line: int) -> None:
        if not self._open[label]:
            cause = f"unbalanced bracket: '{label})' closes a mention that was never opened"
            raise self._origin.error(line, cause)
        self._open[label].pop().last = row

    def finish(self) -> list[Bracket]:
        """Every bracket, in the order of opening."""
        unclosed = [bracket for stack in self._open.values() for bracket in stack]
        if unclosed:
            first = min(unclosed, key=lambda bracket: bracket.line)
            cause = f"unbalanced bracket: the mention opened by '({first.label}' is never closed"
            raise self._origin.error(first.line, cause)
        return self._all


def place_chains(
    chains: Iterable[Chain], index: TokenIndex, losses: Losses, *, gaps: bool
) -> Iterator[tuple[int, Mention, list[range]]]:
    """Each mention that brackets can express, with its chain's number and its runs of tokens."""
    taken: set[tuple[range, ...]] = set()
    for number, chain in enumerate(chains, 1):
        enclosing: list[int] = []
        for mention in sorted(chain.mentions, key=lambda m: (m.start, -m.end)):
            if mention.parts and not gaps:
                losses["discontinuous mentions (written without their gaps)"] += 1
            spans = pieces_of(mention) if gaps else ((mention.start, mention.end),)
            runs = [run for span in spans if (run := index.touching(span))]
            widened = [index.span(run) for run in runs] != list(spans)
            if not runs or (widened and tuple(runs) in taken):
                losses["mentions without tokens of their own (left out)"] += 1
            elif not nests((runs[0].start, runs[-1].stop), enclosing):
                losses["crossing mentions of one chain (left out)"] += 1
            else:
                losses["mention edges that are not token edges (moved)"] += widened
                taken.add(tuple(runs))
                yield number, mention, runs


def nests(span: Span, enclosing: list[int]) -> bool:
    """Whether a span crosses none before it. `enclosing` keeps the ends of those still open."""
    while enclosing and enclosing[-1] <= span[0]:
        enclosing.pop()
    if enclosing and enclosing[-1] < span[1]:
        return False
    enclosing.append(span[1])
    return True


def bracket_cells(brackets: Sequence[Bracket]) -> dict[int, list[str]]:
    """The brackets on each row, ordered so that they read the same without separators."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    single: dict[int, list[str]] = defaultdict(list)
    for bracket in sorted(brackets, key=lambda bracket: (bracket.first, -bracket.last)):
        if bracket.first == bracket.last:
            single[bracket.first].append(f"({bracket.label}{bracket.details})")
        else:
            opening[bracket.first].append(f"({bracket.label}{bracket.details}")
            closing[bracket.last].insert(0, f"{bracket.label})")
    return {
        row: closing[row] + opening[row] + single[row]
        if opening[row]
        else single[row] + closing[row]
        for row in {*opening, *closing, *single}
    }
