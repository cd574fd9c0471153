"""Asks the rules how the mentions of a case's chains may be rewritten."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Span
from hybridcoref.language.expression import MENTION
from hybridcoref.resolution.case import Case
from hybridcoref.rewrite import Phrasing, Slot, Word, Wording

_SLOT = ("group", "end", "tail", "possessive", "capital", "needs", "voice")
_WORDING = ("words", "rank", "possessive", "offers", "voice")


def phrasing_of(case: Case, min_confidence: float) -> Phrasing:
    numbers = list(case.chains.graph)
    if not numbers:
        return Phrasing({}, {}, {}, min_confidence)
    frame, hooks = case.engine.over(MENTION, np.array(numbers)), case.program.hooks
    spans = [(mention.start, mention.end) for mention in map(case.mention, numbers)]

    def rows(*names: str) -> Iterator[tuple[Any, ...]]:
        columns = (frame.decoded(hooks[n]) if n in hooks else [None] * len(spans) for n in names)
        return zip(spans, *columns, strict=True)

    parse, firsts = case.tables.parse, case.tables.markables.first_words[numbers].tolist()
    markup = sorted(r.start for r in case.document.regions if r.kind in ("markup", "ignore"))
    slots: dict[Span, Slot] = {}
    for span, group, last, tail, *rest in rows(*(f"rewrite_{name}" for name in _SLOT)):
        end = span[1] if last is None else int(parse.ends[last])
        if group and bisect_left(markup, span[0]) == bisect_left(markup, end):
            slots[span] = Slot(end, group, tail or "", *rest)
    wordings = {
        span: Wording(_words(parse, first, texts), rank, *rest)
        for first, (span, texts, rank, *rest) in zip(
            firsts, rows(*(f"wording_{name}" for name in _WORDING)), strict=True
        )
        if rank is not None and any(texts or ())
    }
    worth = {span: value or 0 for span, value in rows("informativeness")}
    return Phrasing(slots, wordings, worth, min_confidence)


def _words(parse: Parse, first: int, texts: Sequence[str | None]) -> tuple[Word, ...]:
    """A word that the rules do not change stays as it was written, curly quotes and all."""
    words: list[Word] = []
    done = 0
    for number, text in zip(range(first, len(parse)), texts, strict=False):
        start, end = int(parse.starts[number]), int(parse.ends[number])
        if text:
            spaced = words and any(map(str.isspace, parse.text[done:start]))
            written = parse.text[start:end]
            same = text == parse.forms[number] and len(text) == len(written)
            words.append(Word(start, " " if spaced else "", written if same else text))
            done = end
    return tuple(words)
