"""The text of one MUC document, and where each run of its words stands in the SGML."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from hybridcoref.corpora.muc.sgml import expand
from hybridcoref.document import Region, Span

BODY, IDENTIFIER, IGNORE = "body", "identifier", "ignore"
FIELDS = {
    **{"TXT": BODY, "TEXT": BODY, "DOCNO": IDENTIFIER, "DOCID": IDENTIFIER},
    **{"HL": "headline", "HEADLINE": "headline", "PREAMBLE": "preamble", "SLUG": "slug"},
    **{"DATELINE": "dateline", "DD": "date", "DATE": "date", "TRAILER": IGNORE},
}
_NAMED_ENTITIES = ("ENAMEX", "TIMEX", "NUMEX")
_PARAGRAPH = "\n\n"


class Layout:
    """White space becomes one space, and a blank line between paragraphs and between fields.

    The id is no part of the text. Other fields that are not prose stay in it, since a key may tag
    them, but as regions to ignore.
    """

    def __init__(self, pieces: Iterable[re.Match[str]]) -> None:
        self.id = ""
        self.regions: list[Region] = []
        self.corefs: list[tuple[re.Match[str], int]] = []  # each tag, with its offset in the text
        self._words: list[str] = []
        self._starts: list[int] = []
        self._places: list[Span] = []
        self._length = 0
        self._gap = ""
        self._field, self._kind, self._first_word = "", BODY, 0
        for piece in pieces:
            self._take(piece)
        self._enter("", BODY)
        self.text = "".join(self._words)

    def place(self, span: Span) -> Span:
        """Where a span of the text stands in the SGML. An entity is never cut."""
        first, last = (
            bisect_right(self._starts, span[0]) - 1,
            bisect_left(self._starts, span[1]) - 1,
        )
        start, end = self._places[first][0], self._places[last][1]
        if self._is_literal(first):
            start += span[0] - self._starts[first]
        if self._is_literal(last):
            end = self._places[last][0] + span[1] - self._starts[last]
        return start, end

    def _is_literal(self, word: int) -> bool:
        start, end = self._places[word]
        return end - start == len(self._words[word].lstrip())

    def _take(self, piece: re.Match[str]) -> None:
        match piece.lastgroup:
            case "tag":
                self._take_tag(piece)
            case "words":
                self._add(piece[0], piece.span())
            case "entity" if (characters := expand(piece[0])).strip():
                self._add(characters, piece.span())
            case "entity" | "space":
                # Each line of a preamble is a headline, a byline or a note, with no full stop.
                is_break = self._kind == "preamble" and "\n" in piece[0]
                self._gap = _PARAGRAPH if is_break else self._gap or " "

    def _take_tag(self, tag: re.Match[str]) -> None:
        name, closes = tag["name"].upper(), bool(tag["closing"])
        if name == "COREF":
            self.corefs.append((tag, self._length))
        elif name == "P":
            self._gap = _PARAGRAPH
        elif name == "S":
            self._gap = self._gap or " "
        elif closes:
            if name == self._field:
                self._enter("", BODY)
        elif name in FIELDS:
            self._enter(name, FIELDS[name])
        elif not self._field and name not in _NAMED_ENTITIES:
            self._enter(name, IGNORE)

    def _enter(self, field: str, kind: str) -> None:
        if self._kind != BODY and self._first_word < len(self._words):
            self.regions.append(Region(self._starts[self._first_word], self._length, self._kind))
        self._field, self._kind, self._first_word = field, kind, len(self._words)
        self._gap = _PARAGRAPH

    def _add(self, word: str, place: Span) -> None:
        if self._kind == IDENTIFIER:
            self._add_to_id(word)
        else:
            gap = self._gap if self._words else ""
            self._words.append(gap + word)
            self._starts.append(self._length + len(gap))
            self._places.append(place)
            self._length += len(gap) + len(word)
        self._gap = ""

    def _add_to_id(self, word: str) -> None:
        # Where there are both, DOCNO follows DOCID and is the one that scorers use.
        self.id = word if self._gap == _PARAGRAPH else self.id + self._gap + word
