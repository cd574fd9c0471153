"""CoNLL-2012 and its variants: a word a row, with the coreference brackets in the last column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hybridcoref.corpora.brackets import Bracket, BracketReader, bracket_cells, place_chains
from hybridcoref.corpora.chains import chains_by_label, mention_over
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.heads import head_of
from hybridcoref.corpora.source import Origin, Source, numbered_lines, one_line
from hybridcoref.corpora.spacing import spaces_before, spelled_out
from hybridcoref.corpora.tokens import (
    TokenIndex,
    sentences_of,
    speakers_of,
    tokens_to_write,
    turns_of,
)
from hybridcoref.document import Document, Mention, Token

HOLDS = frozenset({"speaker turns", "tokens", "parse bits"})
WORD, TAG, PARSE_BIT, LEMMA, SPEAKER = 3, 4, 5, 6, 9

_BEGIN = re.compile(r"\s*#\s*begin document\s*(.*?)(?:;\s*(?:part\s+(\d{1,9})|_*))?\s*", re.I)
_END = re.compile(r"\s*#\s*end document", re.I)
_BRACKET = re.compile(r"\((\w+)(\))?|(\w+)\)|\d+|\||(.+)")  # some files repeat a bare number inside
_PART = re.compile(r"(.+)_part(?!000)(\d{3})")
_ONTONOTES_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")
_BLANKS = ("", "-", "_")


@dataclass(frozen=True, kw_only=True)
class ConllSource(Source):
    lines: tuple[str, ...]  # with the coreference cut off the rows
    rows: tuple[int, ...]  # which line each token has


@dataclass(slots=True)
class Row:
    line: int
    columns: list[str]  # all but the coreference
    brackets: str

    def get(self, column: int) -> str | None:
        value = self.columns[column] if column < len(self.columns) else ""
        return None if value in _BLANKS else value


@dataclass
class Part:
    """What stands between "#begin document" and "#end document"."""

    line: int
    name: str
    lines: list[str] = field(default_factory=list)
    sentences: list[list[Row]] = field(default_factory=lambda: [[]])


def read(text: str, origin: Origin) -> list[Document]:
    return [_document(part, origin) for part in _parts(text, origin)]


def _parts(text: str, origin: Origin) -> Iterator[Part]:
    part, has_begun = None, False
    for number, line in numbered_lines(text):
        is_comment = line.lstrip().startswith("#")
        if is_comment and (header := _BEGIN.fullmatch(line.rstrip())):
            if part:
                break
            part, has_begun = Part(number, _name(header), [line]), True
        elif part and is_comment and _END.match(line):
            part.lines.append(line)
            yield part
            part = None
        elif part:
            _add(part, line, number, origin)
        elif has_begun and line.strip() and not is_comment:
            raise origin.error(number, "this line is in no document: '#begin document' is missing")
    if part:
        raise origin.error(part.line, "this document has no '#end document'. Is the file cut off?")


def _name(header: re.Match[str]) -> str:
    name, part = header[1], int(header[2] or 0)
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    return f"{name}_part{part:03}" if part else name


def _add(part: Part, line: str, number: int, origin: Origin) -> None:
    if not line.strip():
        part.sentences.append([])
    elif not line.startswith("#") or "\t" in line:
        line, brackets = _cut_brackets(line)
        columns = [c.strip() for c in line.strip().split("\t")] if "\t" in line else line.split()
        if not columns:
            raise origin.error(number, "a row needs a word and a coreference column")
        part.sentences[-1].append(Row(number, columns, brackets))
    part.lines.append(line)


def _cut_brackets(line: str) -> tuple[str, str]:
    """A row up to its last column, and that column."""
    last = line.rsplit(maxsplit=1)[-1]
    if line.rstrip(" ").endswith("\t") and last in ("_", "*"):
        return line.rstrip(" "), ""  # LitBank leaves the column empty
    return line.rstrip().removesuffix(last), last


def _document(part: Part, origin: Origin) -> Document:
    sentences = [sentence for sentence in part.sentences if sentence]
    rows = [row for sentence in sentences for row in sentence]
    _check_widths(sentences, origin)
    _standardise(rows)
    speakers = [_speaker(row) for row in rows]
    text, tokens = _text_and_tokens(sentences)
    chains = chains_by_label(
        (bracket.label, _mention(bracket, text, tokens)) for bracket in _read_brackets(rows, origin)
    )
    states_id = bool(part.name.strip("_"))
    source = ConllSource(
        format="conll",
        origin=origin,
        line=part.line,
        states_id=states_id,
        tokens=tokens,
        lines=tuple(part.lines),
        rows=tuple(row.line - part.line for row in rows),
    )
    name = part.name if states_id else origin.stem
    genre = match[1] if (match := _ONTONOTES_GENRE.match(name)) else None
    return Document(text, chains, name, turns_of(tokens, speakers), tokens, genre, source)


def _check_widths(sentences: list[list[Row]], origin: Origin) -> None:
    """A row that has lost columns would give some other column as its word or its brackets."""
    for sentence in sentences:
        widest = max(len(row.columns) for row in sentence)
        for row in sentence:
            if len(row.columns) < min(widest, WORD + 1):
                cause = f"{len(row.columns) + 1} columns, where other rows have {widest + 1}"
                raise origin.error(row.line, cause)


def _standardise(rows: list[Row]) -> None:
    """Move the word to its usual column. Variants have fewer before it, and others after it."""
    narrowest = min((len(row.columns) for row in rows), default=0)
    numbered = [
        n for n in range(min(WORD, narrowest - 1)) if all(r.columns[n].isdigit() for r in rows)
    ]
    word = numbered[-1] + 1 if numbered else min(WORD, narrowest - 1)
    if word != WORD:
        for row in rows:
            row.columns = [""] * WORD + [row.columns[word]]


def _speaker(row: Row) -> str | None:
    speaker = row.get(SPEAKER) if len(row.columns) > SPEAKER + 1 else None
    return speaker and speaker.replace("_", " ")


def _text_and_tokens(sentences: list[list[Row]]) -> tuple[str, tuple[Token, ...]]:
    pieces: list[str] = []
    tokens: list[Token] = []
    for number, rows in enumerate(sentences):
        words, tags = [row.columns[WORD] or "_" for row in rows], [row.get(TAG) for row in rows]
        gaps = [" " * spaced for spaced in spaces_before(words, tags)]
        is_new_turn = _speaker(rows[0]) != _speaker(sentences[number - 1][-1])
        gaps[0] = "" if number == 0 else "\n\n" if is_new_turn else " "
        for row, gap, word, tag in zip(rows, gaps, map(spelled_out, words), tags, strict=True):
            start = (tokens[-1].end if tokens else 0) + len(gap)
            lemma, bit = row.get(LEMMA), row.get(PARSE_BIT)
            tokens.append(Token(start, start + len(word), number, lemma, tag=tag, parse_bit=bit))
            pieces += gap, word
    return "".join(pieces), tuple(tokens)


def _read_brackets(rows: list[Row], origin: Origin) -> list[Bracket]:
    brackets = BracketReader(origin)
    for index, row in enumerate(rows):
        if row.brackets in _BLANKS:
            continue
        for opened, closes, closed, rest in _BRACKET.findall(row.brackets):
            if rest:
                cause = f"the last column has {row.brackets!r}, not brackets such as (1, 1) or (1)"
                raise origin.error(row.line, cause)
            if opened:
                brackets.open(opened, index, row.line)
            if closes or closed:
                brackets.close(opened or closed, index, row.line)
    return brackets.finish()


def _mention(bracket: Bracket, text: str, tokens: Sequence[Token]) -> Mention:
    span = tokens[bracket.first].start, tokens[bracket.last].end
    return mention_over(text, [span], head_of(tokens, range(bracket.first, bracket.last + 1)))


def write(document: Document, losses: Losses, gold: bool) -> str:
    source = document.source
    if isinstance(source, ConllSource):
        tokens, lines, rows = list(source.tokens or ()), list(source.lines), list(source.rows)
    else:
        tokens = tokens_to_write(document)
        lines = list(_plain_lines(document, tokens))
        rows = [number for number, line in enumerate(lines) if line.endswith("\t")]
    placed = place_chains(document.chains, TokenIndex(tokens), losses, gaps=False)
    cells = bracket_cells([Bracket(str(chain), run[0], run[-1]) for chain, _, (run,) in placed])
    for index, number in enumerate(rows):
        lines[number] += "|".join(cells.get(index, "-"))
    return "\n".join(lines) + "\n"


def _plain_lines(document: Document, tokens: Sequence[Token]) -> Iterator[str]:
    name = one_line(document.id) or "document"
    name, part = match.groups() if (match := _PART.fullmatch(name)) else (name, "000")
    yield f"#begin document ({name}); part {part}"
    speakers = speakers_of(document, tokens)
    for sentence in sentences_of(tokens):
        for number, index in enumerate(sentence):
            token = tokens[index]
            word = document.text[token.start : token.end]
            columns = [name.lstrip("#"), str(int(part)), str(number), word, token.tag]
            columns += [token.parse_bit, token.lemma, None, None, speakers[index], "*"]
            yield "".join(("_".join((column or "").split()) or "-") + "\t" for column in columns)
        yield ""
    yield "#end document"
