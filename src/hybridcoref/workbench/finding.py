"""Finds a mention by its words, as in `she#2`, and gives each mention such an address."""

import re
from bisect import bisect_left
from functools import cached_property

from rapidfuzz import fuzz, process, utils

from hybridcoref.document import Mention, Span
from hybridcoref.errors import InputError
from hybridcoref.resolution.case import Case
from hybridcoref.wording import counted
from hybridcoref.workbench.excerpts import shortened

NEAREST = 5
_NUMBERED = re.compile(r"(?s)(.*\S)\s*#(\d{1,9})")


class Finder:
    def __init__(self, case: Case) -> None:
        self.case, self.text = case, case.document.text
        self._occurrences: dict[tuple[str, bool], list[Span]] = {}

    @cached_property
    def mentions(self) -> list[Mention]:
        return [self.case.mention(number) for number in range(self.case.size)]

    def find(self, words: str | Mention) -> tuple[Mention, int | None]:
        """The words' place in the text, and their markable if they are one."""
        span = self._span(words) if isinstance(words, str) else (words.start, words.end)
        if found := self.markables_at(span):
            return self.mentions[found[0]], found[0]
        return Mention(*span, self.text[slice(*span)]), None

    def markables_at(self, span: Span) -> list[int]:
        """Those whose text is the span, or else those whose name is."""
        first, end = (
            bisect_left(self.mentions, s, key=lambda m: m.start) for s in (span[0], span[0] + 1)
        )
        words, hook = " ".join(self.text[slice(*span)].split()), self.case.program.hooks.get("name")
        if (exact := [n for n in range(first, end) if self.mentions[n].end == span[1]]) or not hook:
            return exact
        return [n for n in range(first, end) if self.case.mentions.decoded(hook)[n] == words]

    def overlapping(self, span: Span) -> list[Mention]:
        return [m for m in self.mentions if m.start < span[1] and span[0] < m.end]

    def closest(self, mention: Mention) -> list[Mention]:
        return sorted(self.mentions, key=lambda other: abs(other.start - mention.start))[:3]

    def address(self, mention: Mention) -> str:
        words = " ".join(mention.text.split())
        return words + self._suffix(mention, words)

    def label(self, mention: Mention) -> str:
        words = " ".join(mention.text.split())
        return f"[{shortened(words)}{self._suffix(mention, words)}]"

    def _suffix(self, mention: Mention, words: str) -> str:
        spans = self._spans(words)
        if len(spans) < 2 and not _NUMBERED.fullmatch(words):
            return ""
        return f"#{bisect_left(spans, (mention.start, 0)) + 1}"

    def _span(self, address: str) -> Span:
        numbered = _NUMBERED.fullmatch(address.strip())
        words, count = (numbered[1], int(numbered[2])) if numbered else (address, 1)
        for any_case in (False, True):
            spans = self._spans(words, any_case)
            if 0 < count <= len(spans):
                return (
                    spans[count - 1]
                    if numbered
                    else next(filter(self.markables_at, spans), spans[0])
                )
        if literal := self._spans(address):  # as in "room #4"
            return literal[0]
        cause = f"{words!r} occurs {counted(len(spans), 'time')}" if spans else "no such words"
        raise InputError(f"No mention matches {address!r}: {cause}. {self._nearest(words)}")

    def _spans(self, words: str, any_case: bool = False) -> list[Span]:
        """Where the words stand as whole words, with any white space between them."""
        if (words, any_case) not in self._occurrences and words.strip():
            first, *rest = map(re.escape, words.split())
            # The look-behind follows the first word, because a leading literal is found quickly.
            opening = rf"{first}(?<!\w{first})" if words.strip()[0].isalnum() else first
            closing = r"(?!\w)" if words.strip()[-1].isalnum() else ""
            matches = re.finditer(
                r"\s+".join([opening, *rest]) + closing, self.text, re.I * any_case
            )
            self._occurrences[words, any_case] = [match.span() for match in matches]
        return self._occurrences.get((words, any_case), [])

    def _nearest(self, words: str) -> str:
        texts = [mention.text for mention in self.mentions]
        ranked = process.extract(
            words, texts, scorer=fuzz.ratio, processor=utils.default_process, limit=NEAREST
        )
        labels = ", ".join(self.label(self.mentions[number]) for _, _, number in ranked)
        return f"The nearest mentions are {labels}" if labels else "The text has no mentions"
