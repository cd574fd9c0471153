"""Pairing the documents of a key and a response, and putting both on the key's offsets."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from hybridcoref.corpora.chains import mention_over, pieces_of
from hybridcoref.corpora.source import logger, place_of, source_of
from hybridcoref.corpora.spacing import Respacing, ink
from hybridcoref.corpora.tokens import TokenIndex
from hybridcoref.document import Chain, Document, Mention, Span, Token
from hybridcoref.errors import InputError

Carry = Callable[[Span], Span | None]

QUOTED_LENGTH = 30


def pair_documents(
    keys: Iterable[Document], responses: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """Each key with its response, whose chains then count offsets in the key's text."""
    keys, responses = list(keys), list(responses)
    if not _pair_by_position(keys, responses):
        keyed, answered = _by_id(keys), _by_id(responses)
        _refuse_unpaired(
            [d for name, d in keyed.items() if name not in answered], "key", "response"
        )
        _refuse_unpaired(
            [d for name, d in answered.items() if name not in keyed], "response", "key"
        )
        responses = [answered[name] for name in keyed]
    return [(key, _on_text_of(key, r)) for key, r in zip(keys, responses, strict=True)]


def _pair_by_position(keys: list[Document], responses: list[Document]) -> bool:
    """Where there are no ids to go by: a file's name need not be that of its key."""
    if len(keys) != len(responses):
        return False
    sources = [source_of(document) for document in (*keys, *responses)]
    is_unnamed_file = len(keys) == 1 and any(s and not s.states_id for s in sources)
    return is_unnamed_file or not any(response.id for response in responses)


def _by_id(documents: list[Document]) -> dict[tuple[str, int], Document]:
    """Documents with the same id pair in their order."""
    seen = Counter[str]()
    numbered = {}
    for document in documents:
        seen[document.id] += 1
        numbered[document.id, seen[document.id]] = document
    return numbered


def _refuse_unpaired(documents: list[Document], side: str, other: str) -> None:
    if documents:
        more = f", nor are {len(documents) - 1} more" if len(documents) > 1 else ""
        raise InputError(f"{place_of(documents[0])} of the {side} is not in the {other}{more}")


def _on_text_of(key: Document, response: Document) -> Document:
    carry = _carrier(key, response)
    if carry is None:
        return response
    moved = (
        tuple(m for mention in chain.mentions if (m := _carried(mention, carry, key.text)))
        for chain in response.chains
    )
    return replace(response, text=key.text, chains=tuple(Chain(ms) for ms in moved if ms))


def _carrier(key: Document, response: Document) -> Carry | None:
    key_tokens, tokens = (s.tokens if (s := source_of(d)) else None for d in (key, response))
    if key_tokens is not None and tokens is not None:
        if key.text == response.text and key_tokens == tokens:
            return None
        return _by_token_position(key, key_tokens, response, tokens)
    if key.text == response.text:
        return None
    _refuse_other_text(key, response)
    return Respacing(response.text, key.text)


def _by_token_position(
    key: Document, key_tokens: Sequence[Token], response: Document, tokens: Sequence[Token]
) -> Carry:
    if len(tokens) != len(key_tokens):
        counts = f"{len(tokens)} tokens in the response and {len(key_tokens)} in the key"
        raise InputError(f"{place_of(response)} has {counts}")
    words = (
        (response.text[a.start : a.end], key.text[b.start : b.end])
        for a, b in zip(tokens, key_tokens, strict=True)
    )
    if differing := [pair for pair in words if pair[0] != pair[1]]:
        message = "%s has %r where the key has %r. Words that differ, matched by position: %d"
        logger.warning(message, place_of(response), *differing[0], len(differing))
    old, new = TokenIndex(tokens), TokenIndex(key_tokens)
    return lambda span: new.span(run) if (run := old.touching(span)) else None


def _refuse_other_text(key: Document, response: Document) -> None:
    ours, theirs = ink(key.text), ink(response.text)
    if ours != theirs:
        same = next(i for i in count() if ours[i : i + 1] != theirs[i : i + 1])
        found, wanted = (_quote(document.text, same) for document in (response, key))
        cause = f"has another text than its key: {found} where the key has {wanted}"
        raise InputError(f"{place_of(response)} {cause}")


def _quote(text: str, ink_before: int) -> str:
    places = [place for place, character in enumerate(text) if not character.isspace()]
    if ink_before == len(places):
        return "the end of the text"
    return repr(text[places[ink_before] :][:QUOTED_LENGTH])


def _carried(mention: Mention, carry: Carry, text: str) -> Mention | None:
    pieces = [moved for piece in pieces_of(mention) if (moved := carry(piece))]
    return mention_over(text, pieces, mention.head and carry(mention.head)) if pieces else None
