"""Mistakes in rule files, each with its place."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lark import Token, Tree
from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import extractOne

from hybridcoref.errors import HybridcorefError

Syntax = Tree[Token]
_SHOWN = 100  # characters of a long line, on each side of the mistake


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    text: str
    layer: int = 0  # 0 for the profile's files; each added file starts another

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, piece: Syntax | Token) -> Place:
        position = piece if isinstance(piece, Token) else piece.meta
        return Place(self, position.line or 1, position.column or 1)

    def excerpt(self, tree: Syntax) -> str:
        return " ".join(self.text[tree.meta.start_pos : tree.meta.end_pos].split())


@dataclass(frozen=True)
class Place:
    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"

    def pointer(self) -> str:
        start = max(0, self.column - _SHOWN)
        line = self.source.lines[self.line - 1].replace("\t", " ")[start : self.column + _SHOWN]
        return f"    {line}\n    {'^':>{self.column - start}}"


@dataclass(frozen=True)
class Diagnostic:
    place: Place
    message: str
    severity: str = "error"

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message}\n{self.place.pointer()}"

    def as_json(self) -> dict[str, object]:
        place = self.place
        position = {"file": str(place.source.path), "line": place.line, "column": place.column}
        return position | {"severity": self.severity, "message": self.message}


class RuleError(HybridcorefError):
    """All the mistakes that were found in some rule files."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    def position(diagnostic: Diagnostic) -> tuple[Path, int, int]:
        return diagnostic.place.source.path, diagnostic.place.line, diagnostic.place.column

    return sorted(dict.fromkeys(diagnostics), key=position)


def suggestion(word: str, options: Iterable[str]) -> str:
    """The end of a message: the option that the word is closest to, if any is close."""
    choices = sorted(options)
    for measure, least in ((OSA, 0.7), (Indel, 0.6)):  # a slip of the hand, or else a likeness
        scorer = measure.normalized_similarity
        if close := extractOne(word.lower(), choices, scorer=scorer, score_cutoff=least):
            return f"; did you mean {close[0]}?"
    return ""
