"""Cutting a text into the clean passages that the parser reads, keeping every offset."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hybridcoref.analysis.parse import Indexes
from hybridcoref.document import Document, Region
from hybridcoref.limits import LONGEST_PASSAGE, LONGEST_WORD

BLANK_LINE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*[\r\n]|\u2029")
_REPLACEMENTS = (
    (re.compile("[‘’‚‛]"), "'"),
    (re.compile("[“”„‟]"), '"'),
    (re.compile(r"[^\S ]|[\x00-\x1f\x7f-\x9f\u200b\ufeff]"), " "),
    (re.compile(r"[\ud800-\udfff]"), "\ufffd"),  # spaCy cannot store half a surrogate pair
)
_NEEDLESS = re.compile(r"^[ \xad]+|(?<= )[ \xad]+|\xad+")  # \xad is a soft hyphen
_LONG_WORD = re.compile(rf"(?<![^ ])[^ ]{{{LONGEST_WORD + 1},}}")
_LAST_FULL_STOP = re.compile(r""".*[a-z]{4}[.?!]["')]*(?= ["'(]?[A-Z])""")


@dataclass(frozen=True, slots=True)
class Passage:
    """Words with one space between them. No sentence continues into the next passage."""

    text: str
    origins: Indexes  # where each character stands in the document


def passages(document: Document) -> Iterator[Passage]:
    text = _without_markup(plain(document.text), document.regions)
    regions = [region for region in document.regions if region.kind != "markup"]
    ignored = np.zeros(len(text), dtype=bool)
    for region in regions:
        if region.kind == "ignore":
            ignored[region.start : region.end] = True
    edges = {0, len(text)}
    edges.update(match.start() for match in BLANK_LINE.finditer(document.text))
    edges.update(edge for region in regions for edge in (region.start, region.end))
    for start, end in pairwise(sorted(edges)):
        if (stretch := text[start:end].rstrip(" \xad")) and not ignored[start]:
            yield from _shortened(_respaced(stretch, start))


def _without_markup(text: str, regions: Iterable[Region]) -> str:
    """Markup becomes soft hyphens, which are dropped, so that the sentence goes on past it."""
    pieces, done = [], 0
    for start, end in sorted((r.start, r.end) for r in regions if r.kind == "markup"):
        if end > done:
            pieces += [text[done:start], "\xad" * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def plain(text: str) -> str:
    """A text of the same length with straight quotes, and a space for all that is blank."""
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return text


def paragraph_numbers(text: str, starts: Indexes) -> Indexes:
    """The paragraph of each word, given where the words start."""
    return renumbered(np.searchsorted([m.start() for m in BLANK_LINE.finditer(text)], starts))


def renumbered(groups: Indexes) -> Indexes:
    """Number the runs of equal values from 0."""
    return np.cumsum(np.diff(groups, prepend=groups[:1]) != 0)


def _respaced(text: str, offset: int) -> Passage:
    kept = np.ones(len(text), dtype=bool)
    for match in _NEEDLESS.finditer(text):
        kept[match.start() : match.end()] = False
    text, origins = _NEEDLESS.sub("", text), np.flatnonzero(kept) + offset
    cuts = [
        cut
        for word in _LONG_WORD.finditer(text)
        for cut in range(word.start() + LONGEST_WORD, word.end(), LONGEST_WORD)
    ]
    if cuts:
        text = " ".join(text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
        origins = np.insert(origins, cuts, origins[cuts])
    return Passage(text, origins)


def _shortened(passage: Passage) -> Iterator[Passage]:
    """Cut a long passage where a sentence seems to end, or else between words."""
    text, start = passage.text, 0
    while start < len(text):
        end = start + LONGEST_PASSAGE
        if end < len(text):
            stop = _LAST_FULL_STOP.match(text, start, end)
            end = stop.end() if stop else text.rindex(" ", start, end)
        yield Passage(text[start:end], passage.origins[start:end])
        start = end + 1
