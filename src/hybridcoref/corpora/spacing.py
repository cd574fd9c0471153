"""White space: putting it between bare tokens, and carrying spans over where it differs."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from hybridcoref.document import Span

_TREEBANK_SPELLINGS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "/.": ".", "/?": "?", "/-": "-"},
}
_CLINGS_LEFT = re.compile(
    r"[,.;:!?%)\]}”’]+|''?|/[.?]|-R[RSC]B-|n['’]t|['’](?:s|re|ve|ll|d|m)", re.I
)
_CLINGS_RIGHT = re.compile(r"[(\[{“‘$£€]|``?|-L[RSC]B-")


def spelled_out(word: str) -> str:
    return _TREEBANK_SPELLINGS.get(word, word)


def spaces_before(words: Sequence[str], tags: Sequence[str | None]) -> Iterator[bool]:
    """For each word of a sentence, whether print would have a space before it."""
    clings = quoting = False
    for position, (word, tag) in enumerate(zip(words, tags, strict=True)):
        left, right = bool(_CLINGS_LEFT.fullmatch(word)), bool(_CLINGS_RIGHT.fullmatch(word))
        if word == '"':
            left = quoting or position == len(words) - 1
            right = quoting = not left
        elif tag == "HYPH":
            left = right = True
        yield not (clings or left)
        clings = right


def ink(text: str) -> str:
    """A text without its white space."""
    return "".join(text.split())


class Respacing:
    """Carries spans from one text to another that differs from it only in white space."""

    def __init__(self, old: str, new: str) -> None:
        self._ink_before = list(accumulate((not c.isspace() for c in old), initial=0))
        self._places = [place for place, c in enumerate(new) if not c.isspace()]

    def __call__(self, span: Span) -> Span | None:
        first, after = self._ink_before[span[0]], self._ink_before[span[1]]
        return (self._places[first], self._places[after - 1] + 1) if first < after else None
