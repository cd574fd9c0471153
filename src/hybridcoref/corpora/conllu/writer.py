"""Writing a document as CoNLL-U."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from hybridcoref.corpora.brackets import Bracket, bracket_cells, place_chains
from hybridcoref.corpora.chains import mentions_of
from hybridcoref.corpora.conllu.reader import DEFAULT_FIELDS, ConlluSource
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.heads import head_of
from hybridcoref.corpora.source import one_line
from hybridcoref.corpora.tokens import (
    PARAGRAPH_BREAK,
    TokenIndex,
    sentences_of,
    speakers_of,
    tokens_to_write,
)
from hybridcoref.document import Document, Mention, Span, Token

HOLDS = frozenset({"heads", "minimal spans", "speaker turns", "genres", "tokens", "dependencies"})

_NODE = re.compile(r"\d+(\.\d+)?\t")
_DECLARATION = re.compile(r"#\s*global\.Entity\b", re.I)
_NEWDOC = re.compile(r"#\s*newdoc\b", re.I)
# These name the entities that are being replaced.
_STALE = ("entity=", "bridge=", "splitante=", "split=")


def write(document: Document, losses: Losses, gold: bool) -> str:
    source = document.source
    if isinstance(source, ConlluSource):
        lines, tokens = list(source.lines), source.tokens or ()
        if not source.states_id:  # or it would run into the document before it
            lines = [_newdoc(document), *(line for line in lines if not _NEWDOC.match(line))]
        if document.chains == source.chains:
            return "\n".join(lines) + "\n"
    else:
        tokens = tuple(tokens_to_write(document))
        lines = list(_plain_lines(document, tokens))
    lines = _declare_fields(lines, document)
    nodes = [number for number, line in enumerate(lines) if _NODE.match(line)]
    words = [row for row, number in enumerate(nodes) if "." not in lines[number].partition("\t")[0]]
    cells = bracket_cells(list(_brackets(document, tokens, words, losses)))
    for row, number in enumerate(nodes):
        lines[number] = _with_entity(lines[number], "".join(cells.get(row, ())))
    return "\n".join(lines) + "\n"


def _newdoc(document: Document) -> str:
    return f"# newdoc id = {one_line(document.id) or 'document'}"


def _plain_lines(document: Document, tokens: Sequence[Token]) -> Iterator[str]:
    yield _newdoc(document)
    if document.genre:
        yield f"# meta::genre = {one_line(document.genre)}"
    if not tokens:
        yield ""
    speakers = speakers_of(document, tokens)
    for number, indexes in enumerate(sentences_of(tokens), 1):
        first, last = tokens[indexes[0]], tokens[indexes[-1]]
        if number == 1 or PARAGRAPH_BREAK.search(
            document.text, tokens[indexes[0] - 1].end, first.start
        ):
            yield "# newpar"
        yield f"# sent_id = {'_'.join(document.id.split()) or 'document'}-{number}"
        if speaker := speakers[indexes[0]]:
            yield f"# speaker = {one_line(speaker)}"
        yield f"# text = {one_line(document.text[first.start : last.end])}"
        for index in indexes:
            yield _word_line(document.text, tokens[index], index, indexes)
        yield ""


def _word_line(text: str, token: Token, index: int, sentence: list[int]) -> str:
    first, last = sentence[0], sentence[-1]
    head = token.head - first + 1 if token.head is not None and first <= token.head <= last else 0
    misc = "SpaceAfter=No" if text[token.end : token.end + 1].strip() else None
    form = text[token.start : token.end]
    columns = [form, token.lemma, token.pos, token.tag, None, str(head), token.relation, None, misc]
    return "\t".join([str(index - first + 1), *(one_line(c or "") or "_" for c in columns)])


def _declare_fields(lines: list[str], document: Document) -> list[str]:
    has_minimal = any(mention.minimal for mention in mentions_of(document))
    fields = "eid-etype-head-minspan" if has_minimal else DEFAULT_FIELDS
    lines = [line for line in lines if not _DECLARATION.match(line)]
    after = next(number for number, line in enumerate(lines, 1) if _NEWDOC.match(line))
    return [*lines[:after], f"# global.Entity = {fields}", *lines[after:]]


def _brackets(
    document: Document, tokens: Sequence[Token], rows: list[int], losses: Losses
) -> Iterator[Bracket]:
    """`rows` gives each token's place among the nodes, which include the empty ones."""
    index = TokenIndex(tokens)
    # CorefUD wants entity ids that differ between the documents of a file.
    prefix = f"d{crc32(document.id.encode()):08x}e"
    for chain, mention, runs in place_chains(document.chains, index, losses, gaps=True):
        nodes = [node for run in runs for node in range(rows[run[0]], rows[run[-1]] + 1)]
        numbers = {node: str(number) for number, node in enumerate(nodes, 1)}
        head, minimal = (
            [numbers[rows[i]] for i in index.touching(span) if rows[i] in numbers] if span else []
            for span in (_head(document, mention, tokens, runs), next(iter(mention.minimal), None))
        )
        losses["alternative minimal spans (the first is kept)"] += len(mention.minimal) > 1
        details = f"--{''.join(head[-1:])}-{','.join(minimal)}".rstrip("-")
        for number, run in enumerate(runs, 1):
            part = f"[{number}/{len(runs)}]" if len(runs) > 1 else ""
            yield Bracket(f"{prefix}{chain}{part}", rows[run[0]], rows[run[-1]], details)


def _head(
    document: Document, mention: Mention, tokens: Sequence[Token], runs: list[range]
) -> Span | None:
    """The file's own tree decides, as it does in the key that a scorer will compare heads with."""
    by_syntax = head_of(tokens, [index for run in runs for index in run])
    if isinstance(document.source, ConlluSource) and tokens[runs[0][0]].head is not None:
        return by_syntax
    return mention.head or by_syntax


def _with_entity(line: str, brackets: str) -> str:
    columns, _, misc = line.rpartition("\t")
    kept = [item for item in misc.split("|") if item != "_" and not item.lower().startswith(_STALE)]
    items = [f"Entity={brackets}", *kept] if brackets else kept
    return f"{columns}\t{'|'.join(items) or '_'}"
