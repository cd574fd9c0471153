"""Parses texts, and lists what the counting rules find in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
lazy from spacy.language import Language

from hybridcoref import limits
from hybridcoref.analysis.fetch import STOCK
from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.analysis.pipeline import load_pipeline
from hybridcoref.document import Document, Region
from hybridcoref.files import SHIPPED_RULES
from hybridcoref.language import types
from hybridcoref.language.compiler import compile_expression, compile_rules
from hybridcoref.language.expression import Expression
from hybridcoref.language.program import Program
from hybridcoref.language.values import Bag
from hybridcoref.resolution.case import Case
from hybridcoref.thesaurus.tally import Names, Observations

RULES = SHIPPED_RULES / "papers" / "versley2007" / "counting.rules"
PIECE = 40_000  # characters that are parsed and counted at once
_BREAKS = (re.compile(r"(?s).*\n\s*?\n"), re.compile(r"(?s).*[.?!]\s"), re.compile(r"(?s).*\s"))

# A table, and the expressions for its rows, their columns and the weight of each pair.
_COUNTED = (
    ("frequency", "mention.head.term", '[""]', "1"),
    ("lin", "mention.head.term", "mention.contexts", "1"),
    ("pl", "mention.head.term", "mention.one_step_away", "1"),
    ("pl", "mention.head.term", "mention.two_steps_away", "0.5"),
    ("they", "mention.head.term", "mention.possible_antecedents", "1"),
    ("isa", "mention.head.pattern_term", "mention.kinds", "mention.pattern_weight"),
)
TABLES = tuple(dict.fromkeys(table for table, *_ in _COUNTED))
_TYPES = (types.STRING, types.collection_of(types.STRING), types.NUMBER)
Found = list[tuple[str, Observations]]


@dataclass(frozen=True)
class Counter:
    added_rules: Sequence[Path] = ()
    pipeline: str = STOCK

    @cached_property
    def program(self) -> Program:
        return compile_rules([RULES], self.added_rules)

    @cached_property
    def nlp(self) -> Language:
        return load_pipeline(self.pipeline)

    @cached_property
    def expressions(self) -> list[tuple[str, list[Expression]]]:
        return [
            (
                table,
                list(map(compile_expression, sources, [self.program] * 3, _TYPES, strict=True)),
            )
            for table, *sources in _COUNTED
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Counter, (self.added_rules, self.pipeline)  # compiled rules cannot be pickled

    def __call__(self, documents: list[Document]) -> Found:
        if len(self.nlp.vocab.strings) > limits.PIPELINE_STRINGS:
            del vars(self)["nlp"]  # spaCy keeps every word that it meets
        [parsed] = self.parsed([joined(documents)])
        return self.count(*parsed)

    def parsed(self, documents: list[Document]) -> Iterable[tuple[Document, Parse]]:
        return parse_documents(self.nlp, documents)

    def count(self, document: Document, parse: Parse) -> Found:
        case = Case(self.program, document, parse)
        return [(table, _observe(case, *parts)) for table, parts in self.expressions]


def _observe(case: Case, row: Expression, column: Expression, weight: Expression) -> Observations:
    bag: Bag = case.mentions[column]
    owners, columns = bag.flat()
    rows, weights = case.mentions[row].take(owners), case.mentions[weight].take(owners)
    known, vocabulary = (rows >= 0) & (columns >= 0) & (weights > 0), case.tables.vocabulary
    names = Names.of(rows[known], vocabulary), Names.of(columns[known], vocabulary)
    return Observations(*names, weights[known].astype(np.float32))


def joined(documents: Sequence[Document]) -> Document:
    """Short texts are counted together, which is faster. Each is a region of its own."""
    edges = pairwise(accumulate((len(document.text) + 2 for document in documents), initial=0))
    regions = (Region(start, end - 2, f"text {start}") for start, end in edges)
    return Document("\n\n".join(document.text for document in documents), regions=tuple(regions))


def pieces(text: str) -> Iterator[Document]:
    """A long text is cut between paragraphs, or else between sentences or words."""
    start = 0
    while start < len(text):
        end = start + PIECE
        if end < len(text):
            matches = (pattern.match(text, start, end) for pattern in _BREAKS)
            end = next((match.end() for match in matches if match), end)
        yield Document(text[start:end])
        start = end
