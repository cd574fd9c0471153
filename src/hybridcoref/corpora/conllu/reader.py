"""Reading CoNLL-U sentences into documents."""

import re
from dataclasses import dataclass

from hybridcoref.corpora.chains import chains_by_label
from hybridcoref.corpora.conllu.entities import read_mentions
from hybridcoref.corpora.conllu.sentences import (
    DEPREL,
    HEAD,
    ID,
    LEMMA,
    UPOS,
    XPOS,
    Row,
    Sentence,
    place_words,
    read_sentences,
)
from hybridcoref.corpora.source import Origin, Source
from hybridcoref.corpora.tokens import turns_of
from hybridcoref.document import Chain, Document, Token

DEFAULT_FIELDS = "eid-etype-head-other"

_ENDS_IN_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*$")


@dataclass(frozen=True, kw_only=True)
class ConlluSource(Source):
    lines: tuple[str, ...]
    chains: tuple[Chain, ...]  # what the lines say


def read(text: str, origin: Origin) -> list[Document]:
    sentences = read_sentences(text, origin)
    if sentences and not sentences[-1].words and not _is_empty_document(sentences[-1], text):
        raise origin.error(sentences[-1].line, "comments without words. Is the file cut off?")
    documents: list[Document] = []
    fields = DEFAULT_FIELDS
    for group in _by_document(sentences):
        fields = group[0].comments.get("global.entity", fields)
        unnamed = f"{origin.stem}-{len(documents) + 1}" if documents else origin.stem
        documents.append(_document(group, fields, unnamed, origin))
    return documents


def _is_empty_document(sentence: Sentence, text: str) -> bool:
    is_whole = _ENDS_IN_BLANK_LINE.search(text[-100:]) is not None
    return is_whole and sentence.starts("newdoc") and "text" not in sentence.comments


def _by_document(sentences: list[Sentence]) -> list[list[Sentence]]:
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if not groups or sentence.starts("newdoc"):
            groups.append([])
        groups[-1].append(sentence)
    return groups


def _document(sentences: list[Sentence], fields: str, unnamed: str, origin: Origin) -> Document:
    header = sentences[0].comments
    text, tokens = _text_and_tokens([s for s in sentences if s.words], origin)
    mentions, zero_lines = read_mentions(sentences, fields, text, tokens, origin)
    chains = chains_by_label(mentions)
    speakers = [s.comments.get("speaker") for s in sentences for _ in s.words]
    source = ConlluSource(
        format="conllu",
        origin=origin,
        line=sentences[0].line,
        states_id=bool(header.get("newdoc id")),
        tokens=tokens,
        zero_lines=zero_lines,
        lines=tuple(line for sentence in sentences for line in (*sentence.lines, "")),
        chains=chains,
    )
    name, genre = header.get("newdoc id") or unnamed, header.get("meta::genre")
    return Document(text, chains, name, turns_of(tokens, speakers), tokens, genre, source)


def _text_and_tokens(sentences: list[Sentence], origin: Origin) -> tuple[str, tuple[Token, ...]]:
    texts: list[str] = []
    tokens: list[Token] = []
    offset = 0
    for number, sentence in enumerate(sentences):
        gap = "" if number == 0 else "\n\n" if sentence.starts("newpar") else " "
        text, spans = place_words(sentence, origin)
        offset += len(gap)
        heads = _heads(sentence, len(tokens), origin)
        for (start, end), row, head in zip(spans, sentence.words, heads, strict=True):
            tokens.append(_token(row, offset + start, offset + end, number, head))
        texts += gap, text
        offset += len(text)
    return "".join(texts), tuple(tokens)


def _token(row: Row, start: int, end: int, sentence: int, head: int | None) -> Token:
    lemma, pos = _value(row[LEMMA]), _value(row[UPOS])
    return Token(start, end, sentence, lemma, pos, _value(row[XPOS]), head, _value(row[DEPREL]))


def _value(column: str) -> str | None:
    return None if column == "_" else column


def _heads(sentence: Sentence, first: int, origin: Origin) -> list[int | None]:
    """Each word's head as an index into the document's tokens. A dummy tree is no tree."""
    has_tree = any(row[DEPREL] != "_" or row[HEAD] not in ("0", "_") for row in sentence.words)
    indexes = {"_": None, "0": -1 if has_tree else None}
    indexes.update((row[ID], index) for index, row in enumerate(sentence.words, first))
    for line, row in sentence.rows:
        if row[HEAD] not in indexes:
            cause = f"the head {row[HEAD]!r} is no word of this sentence. Is the file cut off?"
            raise origin.error(line, cause)
    return [indexes[row[HEAD]] for row in sentence.words]
