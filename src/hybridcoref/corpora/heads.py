"""The head word of a stretch of tokens, from whatever syntax a corpus gives."""

from collections.abc import Sequence

from hybridcoref.document import Span, Token

_FUNCTION_WORDS = {"PUNCT", "ADP", "PART", "CCONJ", "SCONJ", "AUX", "DET"}
_NOMINAL_TAGS = ("NN", "PRP")
_POSTMODIFIER_TAGS = ("IN", "TO", "CC", "W", "V", "DT", ",", ":", "-LRB-")


def head_of(tokens: Sequence[Token], indexes: Sequence[int]) -> Span | None:
    if not indexes:
        return None
    first = tokens[indexes[0]]
    if first.head is not None:
        head = _by_dependencies(tokens, indexes)
    elif first.tag is not None:
        head = _by_tags([tokens[index] for index in indexes])
    else:
        return None
    return head.start, head.end


def _by_dependencies(tokens: Sequence[Token], indexes: Sequence[int]) -> Token:
    """The first word that depends on one outside, a content word if there is one."""
    if len(indexes) == 1:
        return tokens[indexes[0]]
    inside = set(indexes)
    words = (tokens[index] for index in indexes)
    return min(words, key=lambda word: (word.head in inside, word.pos in _FUNCTION_WORDS))


def _by_tags(words: list[Token]) -> Token:
    """The last noun before any postmodifier, as in "the firm's new *plant* in Ohio"."""
    noun = None
    for word in words:
        tag = word.tag or ""
        if tag in ("POS", "PRP$", "HYPH") and word is not words[-1]:
            noun = None
        elif tag.startswith(_NOMINAL_TAGS):
            noun = word
        elif noun and tag.startswith(_POSTMODIFIER_TAGS):
            break
    return noun or words[-1]
