"""The columns of one text that primitives read. Each ends in a row for "unknown"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.phrases import build_tree
from hybridcoref.analysis.tree import PhraseTree
from hybridcoref.document import Mention, Region
from hybridcoref.language import types
from hybridcoref.language.texts import Texts
from hybridcoref.language.values import Bag, Column, Value, Vocabulary, padded


@dataclass(frozen=True)
class Markables:
    """The phrases that may corefer: by their first word, and the longer of two first."""

    heads: Column
    first_words: Column
    last_words: Column
    kinds: list[str]  # the `markable` statement that found each

    def __len__(self) -> int:
        return len(self.kinds)


NO_MARKABLES = Markables(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.intp), [])


class Tables:
    def __init__(self, parse: Parse, regions: Sequence[Region] = (), thesaurus: str = "") -> None:
        self.parse = parse
        self.text_count = len(parse.texts)
        self.regions = regions
        self.thesaurus = thesaurus  # its folder, or empty for the shipped one
        self.vocabulary = Vocabulary()
        self.markables = NO_MARKABLES
        self.first_chains: Column = NO_MARKABLES.heads  # a number for each markable's chain
        self._kept: dict[object, Any] = {}

    @cached_property
    def tree(self) -> PhraseTree:
        return build_tree(self.parse)

    def size(self, entity: types.Type) -> int:
        if entity == types.NODE:
            return len(self.tree.labels)
        return len(self.parse if entity == types.WORD else self.markables)

    def texts(self, entity: types.Type) -> Texts:
        def build() -> Texts:
            firsts = np.array(self.parse.texts)
            if self.text_count > 1 and entity != types.WORD:
                table = self.tree if entity == types.NODE else self.markables
                firsts = table.first_words.searchsorted(firsts)
            return Texts(np.concatenate((firsts, [self.size(entity)])))

        texts: Texts = self._kept.get(entity) or self.kept(entity, build)
        return texts

    def kept(self, name: str, build: Callable[[], Any]) -> Any:
        """What `build` gives, built once for the text."""
        if name not in self._kept:
            self._kept[name] = build()
        return self._kept[name]

    def column(self, table: Parse | PhraseTree | Markables, name: str) -> Column:
        column: Column | None = self._kept.get(key := (type(table), name))
        if column is None:
            values = getattr(table, name)
            numbers = self.vocabulary.intern(values) if isinstance(values, list) else values
            column = self._kept[key] = padded(numbers)
        return column

    def numbered(self, value: Value, type_: types.Type) -> Column:
        """The value as a plain column, in which equal collections have equal numbers."""
        if not isinstance(value, Bag):
            return value
        return Vocabulary().intern(self.vocabulary.decode(value, type_))

    def mention(self, index: int) -> Mention:
        start, end, *head = self.kept("offsets", self._offsets)[index]
        return Mention(start, end, self.parse.text[start:end], tuple(head))

    def _offsets(self) -> Any:
        starts, ends, found = self.parse.starts, self.parse.ends, self.markables
        span = starts[found.first_words], ends[found.last_words]
        return np.stack((*span, starts[found.heads], ends[found.heads]), axis=1).tolist()
