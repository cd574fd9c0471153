"""The lines of a CoNLL-U file as sentences, and each sentence's words placed in its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from hybridcoref.corpora.source import Origin, numbered_lines
from hybridcoref.document import Span

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

Row = list[str]

_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_OPENING = re.compile(r"\s*(?:#|[0-9.-]+\t)")


@dataclass
class Sentence:
    line: int
    lines: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    words: list[Row] = field(default_factory=list)
    rows: list[tuple[int, Row]] = field(default_factory=list)  # also ranges and empty nodes

    def starts(self, unit: str) -> bool:
        return unit in self.comments or f"{unit} id" in self.comments


def read_sentences(text: str, origin: Origin) -> Iterator[Sentence]:
    """Numbering and comments divide the sentences, so stray blank lines change nothing."""
    sentence = None
    for number, line in dropwhile(lambda pair: not _OPENING.match(pair[1]), numbered_lines(text)):
        line = line.strip(" \t")
        if not line:
            continue
        row = None if line[0] == "#" else _row(line, number, origin)
        if sentence is None or _begins_sentence(line, row, sentence):
            if sentence:
                yield sentence
            sentence = Sentence(number)
        _add(sentence, line, row, number, origin)
    if sentence:
        yield sentence


def _row(line: str, number: int, origin: Origin) -> Row:
    row = line.split("\t")
    if len(row) != MISC + 1:
        cause = f"CoNLL-U has 10 columns between tabs, and this line has {len(row)}"
        raise origin.error(number, f"{cause}. Is the file cut off?")
    if not _ID.fullmatch(row[ID]) or not row[FORM].strip():
        raise origin.error(number, "a line must begin with a word's number and the word")
    return row


def _begins_sentence(line: str, row: Row | None, current: Sentence) -> bool:
    if row is None:
        return bool(current.rows) or (current.starts("newdoc") and "newdoc" in line[:9].lower())
    return bool(current.words) and row[ID].partition("-")[0] in ("1", "0.1")


def _add(sentence: Sentence, line: str, row: Row | None, number: int, origin: Origin) -> None:
    sentence.lines.append(line)
    if row is None:
        key, _, value = line[1:].partition("=")
        sentence.comments[key.strip().lower()] = value.strip()
        return
    sentence.rows.append((number, row))
    if row[ID].isdigit():
        sentence.words.append(row)
        if int(row[ID]) != len(sentence.words):
            raise origin.error(number, f"word {row[ID]} stands where {len(sentence.words)} is due")


def place_words(sentence: Sentence, origin: Origin) -> tuple[str, list[Span]]:
    """The text of a sentence, and the span of each word in it.

    The text is the `# text` comment. Where the words do not spell that, it is made from them.
    """
    written = list(_written_tokens(sentence))
    forms = [row[FORM].strip() for row, _ in written]
    text = sentence.comments.get("text", "")
    spans = _find(forms, text)
    if spans is not None and text[spans[-1][1] :].strip():
        cause = "the words stop before the end of the sentence's '# text'. Is the file cut off?"
        raise origin.error(sentence.rows[-1][0], cause)
    if spans is None:
        gaps = ["" if "SpaceAfter=No" in row[MISC] else " " for row, _ in written]
        text = "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).rstrip()
        spans = _find(forms, text) or []
    shares = (_share(span, words) for span, (_, words) in zip(spans, written, strict=True))
    return text, [span for share in shares for span in share]


def _written_tokens(sentence: Sentence) -> Iterator[tuple[Row, Sequence[Row]]]:
    """Each token as the text has it, with its words: several for "don't"."""
    ranges = {row[ID].partition("-")[0]: row for _, row in sentence.rows if "-" in row[ID]}
    position = 0
    while position < len(sentence.words):
        token = ranges.get(str(position + 1), sentence.words[position])
        last = max(int(token[ID].rpartition("-")[2]), position + 1)
        yield token, sentence.words[position:last]
        position = last


def _find(forms: list[str], text: str) -> list[Span] | None:
    spans, position = [], 0
    for form in forms:
        start = text.find(form, position)
        if start < 0 or text[position:start].strip():
            return None
        position = start + len(form)
        spans.append((start, position))
    return spans


def _share(token: Span, words: Sequence[Row]) -> list[Span]:
    """Divide a token among its words, also where they do not spell it ("zum" is "zu dem")."""
    start, end = token
    if len(words) == 1 or end - start < len(words):
        return [token] * len(words)
    spans = []
    for done, word in enumerate(words[:-1], 1):
        spans.append((start, min(start + len(word[FORM]), end - (len(words) - done))))
        start = spans[-1][1]
    return [*spans, (start, end)]
