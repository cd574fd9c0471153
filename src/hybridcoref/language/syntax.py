"""Parses rule text with the Lark grammar, and names the usual slips."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from lark import Lark, TextSlice, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from hybridcoref import limits
from hybridcoref.files import GRAMMAR
from hybridcoref.language.diagnostics import Diagnostic, Place, Source, Syntax, suggestion

_STATEMENT_START = re.compile(r"^(?=[^\s#)\]])", re.MULTILINE)
_BLANK = re.compile(r"(?:\s+|#[^\n]*)*+")
_WORD = re.compile(r"\w+|\S")
_ESCAPE = re.compile(r"\\(.)|\s+")
_HEADING = re.compile(r"(?!override|extend|disable)\w+\s+(\w+)")
UNPARSED = "unparsed"
_SLIPS = {
    "=": "to compare, write ==",
    "&": "write and",
    "|": "write or",
    "!": "write not",
    "is": "to compare, write ==",
    "elif": "write else if",
    '"': "this string has no closing quote",
    **dict.fromkeys("'“”‘’", 'strings go in straight double quotes, as in "text"'),
}
_TERMINALS = {"NAME": "a name", "NUMBER": "a number", "STRING": "a string", "WORD": "a word"}
_OPERATORS = {"AND", "OR", "NOT", "IN", "DOT", "LPAR", "PLUS", "MINUS", "TIMES", "DIVIDED"}


class _WholeNames(PostLex):
    """Reads a name wherever one starts, so that `order` is never `or` and `der`."""

    always_accept = ("NAME",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def parser() -> Lark:
    return Lark(
        GRAMMAR.read_text("utf-8"),
        parser="lalr",
        start=["statement", "expression"],
        propagate_positions=True,
        postlex=_WholeNames(),
    )


def parse_statements(source: Source, mistakes: list[Diagnostic]) -> Iterator[Syntax]:
    """One with a mistake keeps only its name, so that its uses are not reported too."""
    starts = [match.start() for match in _STATEMENT_START.finditer(source.text)]
    for start, end in pairwise([0, *starts, len(source.text)]):
        if _BLANK.fullmatch(source.text, start, end):
            continue
        try:
            yield parser().parse(TextSlice(source.text, start, end), "statement")
        except UnexpectedInput as error:
            mistakes.append(mistake := _named(error, source, start))
            if len(mistakes) > limits.SYNTAX_ERRORS:
                mistakes[-1] = Diagnostic(mistake.place, "too many mistakes; the rest is not read")
                return
            if heading := _HEADING.match(source.text, start, end):
                yield Tree(UNPARSED, [Token("NAME", heading[1])])


def parse_expression(source: Source, mistakes: list[Diagnostic]) -> Syntax | None:
    try:
        return parser().parse(source.text, "expression")
    except UnexpectedInput as error:
        mistakes.append(_named(error, source, start=-1))
        return None


def unquoted(token: str) -> str:
    """A string's value. A line break and the indentation around it are one space."""

    def replacement(match: re.Match[str]) -> str:
        if match[1] is None:
            return " " if "\n" in match[0] else match[0]
        return {"n": "\n", "t": "\t"}.get(match[1], match[1])

    return _ESCAPE.sub(replacement, token[1:-1])


def keywords() -> set[str]:
    return {t.pattern.value for t in parser().terminals if t.pattern.value.isalpha()}


def _statement_words() -> list[str]:
    return sorted(r.expansion[0].name for r in parser().rules if r.origin.name == "statement")


def _named(error: UnexpectedInput, source: Source, start: int) -> Diagnostic:
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    names = error.accepts if isinstance(error, UnexpectedToken) else getattr(error, "allowed", ())
    expected = _expected(set(names or ()))
    if isinstance(error, UnexpectedToken) and ended:
        place = Place(source, error.token.end_line or 1, error.token.end_column or 1)
        return Diagnostic(place, f"this stops too soon; expected {' or '.join(expected)}")
    position = error.pos_in_stream or 0
    word = match[0] if (match := _WORD.match(source.text, position)) else ""
    place = Place(source, error.line, error.column)
    if position == start:
        return Diagnostic(place, _bad_opening(word))
    if word in _statement_words() and source.lines[error.line - 1].lstrip().startswith(word):
        return Diagnostic(place, "a statement starts in column 1; remove the indentation")
    if word == "-" and "AND" not in (names or ()) and source.text[position - 1].isalnum():
        return Diagnostic(place, "unexpected -; the words of a name are joined by _")
    if word in _SLIPS:
        return Diagnostic(place, f"unexpected {word}; {_SLIPS[word]}")
    connectives = ["and", "or"] * ("AND" in (names or ()))
    hint = suggestion(word, filter(str.isalpha, [*expected, *connectives]))
    return Diagnostic(place, f"unexpected {word}{hint or '; expected ' + ' or '.join(expected)}")


def _bad_opening(word: str) -> str:
    if word in keywords() or word == '"':
        return "a line that continues a statement must be indented"
    usual = f"; one starts with {', '.join(_statement_words())}, and a comment with #"
    return f"{word} does not start a statement{suggestion(word, _statement_words()) or usual}"


def _expected(names: set[str]) -> list[str]:
    if {"TRUE", "LPAR"} <= names:
        return ["an expression"]
    if "AND" in names:
        names = names - _OPERATORS - {"COMPARATOR"}
    if names & {"$END"} and "COMMA" in names:
        return ["a comma (a phrase goes in double quotes)"]
    patterns = {terminal.name: terminal.pattern.value for terminal in parser().terminals}
    shown = {**patterns, **_TERMINALS, "$END": "the end", "COMMA": "a comma", "PLUS": "+"}
    return sorted(shown[name] for name in names)
