"""Cuts a parsed text into the windows of subwords that the encoder reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
lazy from tokenizers import CompiledTokenizer

from hybridcoref.analysis.parse import Parse
from hybridcoref.language.values import Column

WINDOW = 384  # new subwords in a window, at most
CONTEXT = 32  # subwords repeated from the window before
LONGEST_WORD = 40  # characters read of a word
OPEN, CLOSE = 0, 2  # RoBERTa's <s> and </s>
_AS_TEXT: dict[str, Any] = {
    "add_special_tokens": False,
    "encode_special_tokens": True,  # "<s>" in a user's text is only text
    "padding": None,
    "truncation": None,
}


@dataclass(frozen=True)
class Subwords:
    ids: Column
    firsts: Column  # for each word, its first subword
    lasts: Column
    sentence_starts: Column

    @classmethod
    def of(cls, parse: Parse, tokenizer: CompiledTokenizer) -> Subwords:
        """Read from the words, so that line wrapping and doubled spaces change nothing."""
        gaps = np.where(parse.starts > np.append(-1, parse.ends[:-1]), " ", "")
        gaps[1:][np.diff(parse.paragraphs) != 0] = "\n"
        words = [form[:LONGEST_WORD] for form in parse.forms]
        pieces = [gap + word for gap, word in zip(gaps.tolist(), words, strict=True)]
        ends = np.cumsum([len(piece.encode()) for piece in pieces])
        ids = tokenizer.encode("".join(pieces), **_AS_TEXT).ids
        # Each character of a byte-level subword stands for one byte of the text.
        stops = np.cumsum([len(tokenizer.id_to_token(id_) or "") for id_ in ids])
        firsts = stops.searchsorted(ends - [len(word.encode()) for word in words], "right")
        lasts = stops.searchsorted(ends)
        opens = np.diff(parse.sentences, prepend=-1) != 0
        return cls(np.array(ids), firsts, lasts, firsts[opens])

    def cuts(self, start: int = 0) -> Iterator[int]:
        """The edges of windows of about one size, between sentences wherever they allow it."""
        yield start
        while (left := len(self.ids) - start) > WINDOW:
            even = start + left / np.ceil(left / (0.95 * WINDOW))
            edges = self.sentence_starts.searchsorted([start + WINDOW // 3, start + WINDOW + 1])
            near = self.sentence_starts[slice(*edges)]
            start = int(near[np.abs(near - even).argmin()] if len(near) else even)
            yield start
        yield len(self.ids)

    def windows(self, cuts: list[int]) -> Windows:
        ids, fresh = [], []
        for start, stop in pairwise(cuts):
            context = min(start, CONTEXT)
            ids.append(np.concatenate([[OPEN], self.ids[start - context : stop], [CLOSE]]))
            fresh.append(np.repeat([False, True, False], [1 + context, stop - start, 1]))
        return Windows(np.concatenate(ids), [len(window) for window in ids], np.concatenate(fresh))


@dataclass(frozen=True)
class Windows:
    """Windows end to end, with no padding."""

    ids: Column
    sizes: list[int]
    fresh: Column  # true once for each subword of the text, and not for marks or context

    @classmethod
    def joined(cls, parts: list[Windows]) -> Windows:
        return cls(
            np.concatenate([part.ids for part in parts]),
            [size for part in parts for size in part.sizes],
            np.concatenate([part.fresh for part in parts]),
        )
