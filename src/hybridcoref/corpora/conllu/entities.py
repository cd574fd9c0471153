"""Reading the mentions in CorefUD's `Entity=` brackets."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hybridcoref.corpora.brackets import Bracket, BracketReader
from hybridcoref.corpora.chains import mention_over
from hybridcoref.corpora.conllu.sentences import ID, MISC, Sentence
from hybridcoref.corpora.heads import head_of
from hybridcoref.corpora.source import Origin
from hybridcoref.document import Mention, Span, Token

_ENTITY = re.compile(r"(?:Entity|entity|ENTITY)(?<![^|]......)=([^|]*)")  # a whole item of MISC
_BRACKET = re.compile(r"\(([^()-]+)([^()]*)(\))?|([^()]+)\)|(.+)")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_NUMBER = re.compile(r"\d{1,9}")

Node = int | None  # the index of a word among the tokens, or None for an empty node


def read_mentions(
    sentences: list[Sentence], fields: str, text: str, tokens: Sequence[Token], origin: Origin
) -> tuple[list[tuple[str, Mention]], tuple[int, ...]]:
    """Each mention with its entity, and the lines of the zero mentions, which are left out."""
    nodes, brackets = _read_brackets(sentences, origin)
    names = fields.lower().split("-")
    mentions, zero_lines = [], []
    for entity, parts in _join_parts(brackets, origin):
        runs = [nodes[part.first : part.last + 1] for part in parts]
        details = dict(zip(names, parts[0].details.split("-"), strict=False))
        if mention := _mention(runs, details, text, tokens):
            mentions.append((entity, mention))
        else:
            zero_lines.append(parts[0].line)
    if zero_lines:
        origin.warn(zero_lines[0], f"mentions of empty nodes are left out: {len(zero_lines)}")
    return mentions, tuple(zero_lines)


def _read_brackets(sentences: list[Sentence], origin: Origin) -> tuple[list[Node], list[Bracket]]:
    nodes: list[Node] = []
    brackets = BracketReader(origin)
    words = 0
    for sentence in sentences:
        for line, row in sentence.rows:
            if entity := _ENTITY.search(row[MISC]):
                if "-" in row[ID]:
                    raise origin.error(line, "Entity= belongs on the words of a multiword token")
                _read_entity(entity[1], brackets, len(nodes), line, origin)
            if row[ID].isdigit():
                nodes.append(words)
                words += 1
            elif "." in row[ID]:
                nodes.append(None)
    return nodes, brackets.finish()


def _read_entity(value: str, brackets: BracketReader, node: int, line: int, origin: Origin) -> None:
    for opened, details, closes, closed, rest in _BRACKET.findall(value):
        if rest:
            raise origin.error(line, f"{rest!r} in Entity= neither opens nor closes a mention")
        if opened:
            brackets.open(opened, node, line, details)
        if closes or closed:
            brackets.close(opened or closed, node, line)


def _join_parts(brackets: list[Bracket], origin: Origin) -> list[tuple[str, list[Bracket]]]:
    """Gather the brackets "e1[1/2]" and "e1[2/2]" of a discontinuous mention."""
    mentions: list[tuple[str, list[Bracket]]] = []
    awaited: dict[tuple[str, int, int], list[list[Bracket]]] = defaultdict(list)
    for bracket in brackets:
        match = _PART.fullmatch(bracket.label)
        entity = match[1] if match else bracket.label
        number, total = (int(match[2]), int(match[3])) if match else (1, 1)
        if number == 1:
            parts: list[Bracket] = []
            mentions.append((entity, parts))
        elif awaited[entity, number, total]:
            parts = awaited[entity, number, total].pop()
        else:
            raise origin.error(bracket.line, f"{bracket.label} follows no part {number - 1}")
        parts.append(bracket)
        if number < total:
            awaited[entity, number + 1, total].append(parts)
    for *_, last in (parts for waiting in awaited.values() for parts in waiting):
        raise origin.error(last.line, f"the part after {last.label} is missing")
    return mentions


def _mention(
    runs: list[list[Node]], details: dict[str, str], text: str, tokens: Sequence[Token]
) -> Mention | None:
    pieces = [piece for run in runs if (piece := _span(run, tokens))]
    nodes = [node for run in runs for node in run]
    empty = [str(number) for number, node in enumerate(nodes, 1) if node is None]
    if not pieces or details.get("head") in empty:  # what CorefUD calls a zero mention
        return None
    words = [node for node in nodes if node is not None]
    head = _chosen(nodes, details.get("head"), tokens) or head_of(tokens, words)
    minimal = _chosen(nodes, details.get("minspan"), tokens)
    return mention_over(text, pieces, head, [minimal] if minimal else [])


def _chosen(nodes: list[Node], field: str | None, tokens: Sequence[Token]) -> Span | None:
    """The span of the nodes that a field such as "2,4" picks from those of its mention."""
    if not field:
        return None
    numbers = sorted(map(int, _NUMBER.findall(field)))
    return _span([nodes[number - 1] for number in numbers if 1 <= number <= len(nodes)], tokens)


def _span(nodes: list[Node], tokens: Sequence[Token]) -> Span | None:
    words = [node for node in nodes if node is not None]
    return (tokens[words[0]].start, tokens[words[-1]].end) if words else None
