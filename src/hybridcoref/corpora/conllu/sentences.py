"""The lines of a CoNLL-U file as sentences, and each sentence's words placed in its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from hybridcoref.corpora.source import Origin, numbered_lines
from hybridcoref.document import Span

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

Row = list[str]

_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")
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


def read_sentences(text: str, origin: Origin) -> list[Sentence]:
    """Numbering and comments divide the sentences, so stray blank lines change nothing."""
    sentences: list[Sentence] = []
    for number, line in dropwhile(lambda pair: not _OPENING.match(pair[1]), numbered_lines(text)):
        if line := line.strip(" \t"):
            if not sentences or _begins_sentence(line, sentences[-1]):
                sentences.append(Sentence(number))
            _add(sentences[-1], line, number, origin)
    return sentences


def _begins_sentence(line: str, current: Sentence) -> bool:
    if line[0] == "#":
        return bool(current.rows) or ("newdoc" in line[:9].lower() and current.starts("newdoc"))
    return line.startswith(("1\t", "1-", "0.1\t")) and bool(current.words)


def _add(sentence: Sentence, line: str, number: int, origin: Origin) -> None:
    sentence.lines.append(line)
    if line[0] == "#":
        key, _, value = line[1:].partition("=")
        sentence.comments[key.strip().lower()] = value.strip()
        return
    row = line.split("\t")
    if len(row) != MISC + 1:
        cause = f"CoNLL-U has 10 columns between tabs, and this line has {len(row)}"
        raise origin.error(number, f"{cause}. Is the file cut off?")
    row[FORM] = row[FORM].strip() or "_"
    sentence.rows.append((number, row))
    due = len(sentence.words) + 1
    if row[ID] == str(due):
        sentence.words.append(row)
    elif not _RANGE_OR_EMPTY_NODE.fullmatch(row[ID]):
        raise origin.error(number, f"the line begins with {row[ID]!r}, where word {due} is due")


def place_words(sentence: Sentence, origin: Origin) -> tuple[str, list[Span]]:
    """The text of a sentence, and the span of each word in it.

    The text is the `# text` comment. Where the words do not spell that, it is made from them.
    """
    written, shared = _written_tokens(sentence)
    forms = [row[FORM] for row in written]
    text = sentence.comments.get("text", "")
    spans = _find(forms, text)
    if spans is not None and text[spans[-1][1] :].strip():
        cause = "the words stop before the end of the sentence's '# text'. Is the file cut off?"
        raise origin.error(sentence.rows[-1][0], cause)
    if spans is None:
        gaps = ["" if "SpaceAfter=No" in row[MISC] else " " for row in written]
        text = "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).rstrip()
        spans = _find(forms, text) or []
    for position, words in reversed(shared.items()):
        spans[position : position + 1] = _share(spans[position], words)
    return text, spans


def _written_tokens(sentence: Sentence) -> tuple[list[Row], dict[int, list[Row]]]:
    """The tokens as the text has them, and by position the words of those such as "don't"."""
    written: list[Row] = []
    shared, done = {}, 0
    for row in [row for _, row in sentence.rows if "-" in row[ID]]:
        first, last = map(int, row[ID].split("-"))
        if done < first <= last <= len(sentence.words):
            written += [*sentence.words[done : first - 1], row]
            shared[len(written) - 1], done = sentence.words[first - 1 : last], last
    return written + sentence.words[done:], shared


def _find(forms: list[str], text: str) -> list[Span] | None:
    spans, position = [], 0
    for form in forms:
        start = text.find(form, position)
        if start < 0 or (start > position and not text[position:start].isspace()):
            return None
        position = start + len(form)
        spans.append((start, position))
    return spans


def _share(token: Span, words: Sequence[Row]) -> list[Span]:
    """Divide a token among its words, also where they do not spell it ("zum" is "zu dem")."""
    start, end = token
    if end - start < len(words):
        return [token] * len(words)
    spans = []
    for done, word in enumerate(words[:-1], 1):
        spans.append((start, min(start + len(word[FORM]), end - (len(words) - done))))
        start = spans[-1][1]
    return [*spans, (start, end)]
