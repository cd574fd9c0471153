"""What the head is told beside the encoder's vectors: places, sizes and repeated words.

Nothing here reads a rule, so the trained weights outlast any edit to the rules.
"""

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.encoder.windows import Subwords
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.tables import Markables
from hybridcoref.language.values import Column, Vocabulary

BUCKETS = 16  # values of each plain input
MENTION_INPUTS, PAIR_INPUTS = 4, 8
_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 120, 250, 600])


def places(markables: Markables, subwords: Subwords) -> Column:
    """For each markable, the subwords at the ends of its span, and at the ends of its head."""
    firsts, lasts, heads = subwords.firsts, subwords.lasts, markables.heads
    ends = firsts[markables.first_words], lasts[markables.last_words], firsts[heads], lasts[heads]
    return np.stack(ends, axis=1)


class PlainInputs:
    """Each input is a small category. A row holds one from each block of `BUCKETS` numbers."""

    def __init__(self, parse: Parse, markables: Markables) -> None:
        self._parse, self._markables = parse, markables
        lower = [form.lower() for form in parse.forms]
        self._words = Vocabulary().intern(lower).astype(np.int64)
        self._occurrences = np.sort(self._words * len(parse) + np.arange(len(parse)))
        spans = zip(markables.first_words.tolist(), markables.last_words.tolist(), strict=True)
        self._texts = Vocabulary().intern([" ".join(lower[a : b + 1][:20]) for a, b in spans])

    def of_mentions(self) -> Column:
        markables, heads = self._markables, self._markables.heads
        return _rows(
            _bucket(heads - markables.first_words),
            _bucket(markables.last_words - heads),
            _bucket(self._repeats(heads, heads - 1000, heads).clip(max=5)),
            _bucket(self._repeats(heads, heads + 1, heads + 1000).clip(max=5)),
        )

    def of_pairs(self, pairs: Pairs) -> Column:
        parse, markables = self._parse, self._markables
        heads, firsts, lasts = markables.heads, markables.first_words, markables.last_words
        later, earlier = pairs
        head, other = heads[later], heads[earlier]
        same_head = self._words[head] == self._words[other]
        head_in_earlier = self._repeats(head, firsts[earlier], lasts[earlier] + 1) > 0
        head_in_later = self._repeats(other, firsts[later], lasts[later] + 1) > 0
        same_start = self._words[firsts[later]] == self._words[firsts[earlier]]
        return _rows(
            _bucket(np.abs(head - other)),
            _bucket(parse.sentences[head] - parse.sentences[other]),
            _bucket((parse.paragraphs[head] - parse.paragraphs[other]).clip(max=4)),
            same_head + 2 * (self._texts[later] == self._texts[earlier]) + 4 * same_start,
            head_in_earlier + 2 * head_in_later + 4 * same_head,
            (lasts[later] <= lasts[earlier]) + 2 * (head == other),
            _bucket(self._repeats(head, other + 1, head).clip(max=10)),
            _bucket(self._repeats(other, other + 1, head).clip(max=10)),
        )

    def _repeats(self, words: Column, starts: Column, stops: Column) -> Column:
        """How often each word's form occurs from a start up to a stop."""
        size = len(self._parse)
        before, after = (
            self._occurrences.searchsorted(self._words[words] * size + edge.clip(0, size))
            for edge in (starts, stops)
        )
        counts: Column = (after - before).clip(min=0)
        return counts


def _bucket(numbers: Column) -> Column:
    return _EDGES.searchsorted(numbers, "right")


def _rows(*columns: Column) -> Column:
    rows: Column = np.stack(columns, axis=1) + BUCKETS * np.arange(len(columns))
    return rows.astype(np.uint8)
