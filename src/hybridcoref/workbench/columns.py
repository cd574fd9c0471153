"""Keeps a text's markables between runs, with the columns that the rules computed for them.

A column is known by the structure of its expression, so an edit recomputes only what it changed.
"""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Document
from hybridcoref.language import storage
from hybridcoref.language.expression import Expression, walk
from hybridcoref.language.tables import Markables
from hybridcoref.language.values import Bag, Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolver import Resolver
from hybridcoref.workbench.cache import installation
from hybridcoref.workbench.store import Store, digest
from hybridcoref.workbench.trial import Trial


class Groundwork:
    """Resolves each text, starting from what an earlier run computed."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.program, self.store = resolver, resolver.program, Store()
        roots = [part for rule in self.program.rules for part in (rule.candidacy, *rule.extent)]
        roots += [value for scorer in resolver.model.scorers for value in scorer.features.values()]
        self.names = {part: name for part, name in _names(roots).items() if not part.reads_chain}
        self.expressions = {name: expression for expression, name in self.names.items()}
        markables = [
            (rule.name, [self.names[part] for part in (rule.expression, *rule.extent)])
            for rule in self.program.of_kind("markable")
        ]
        self.identity = digest(installation(resolver.profile), markables)

    def trial(self, document: Document, parse: Parse) -> Trial:
        key = digest(self.identity, document.regions, *vars(parse).values())
        if stored := self.store.get(key):
            return Trial(self.resolver, document, parse, self._restored(document, parse, stored))
        trial = Trial(self.resolver, document, parse)
        self.store.put(key, self._packed(trial.case))
        return trial

    def _packed(self, case: Case) -> dict[str, Column]:
        markables, vocabulary = case.tables.markables, case.tables.vocabulary
        columns = {self.names[e]: v for e, v in case.engine.columns.items() if e in self.names}
        arrays = [markables.heads, markables.first_words, markables.last_words]
        arrays += [array for value in columns.values() for array in _arrays(value)]
        header = {
            "kinds": markables.kinds,
            "strings": vocabulary.strings(np.arange(len(vocabulary))),
            "is_bag": {name: isinstance(value, Bag) for name, value in columns.items()},
            "arrays": [(array.dtype.str, array.nbytes) for array in arrays],
        }
        # Padding to eight bytes keeps each array aligned.
        data = b"".join(array.tobytes() + bytes(-array.nbytes % 8) for array in arrays)
        parts = {"header": json.dumps(header).encode(), "data": data}
        return {name: np.frombuffer(part, np.uint8) for name, part in parts.items()}

    def _restored(self, document: Document, parse: Parse, stored: dict[str, Column]) -> Case:
        header = json.loads(stored["header"].tobytes())
        arrays = _unpacked(stored["data"], header["arrays"])
        case = Case(replace(self.program, rules=()), document, parse)  # which finds nothing
        case.program = self.program
        case.tables.markables = Markables(next(arrays), next(arrays), next(arrays), header["kinds"])
        case.tables.vocabulary.intern(header["strings"])
        for name, is_bag in header["is_bag"].items():
            value = Bag(*(next(arrays) for _ in fields(Bag))) if is_bag else next(arrays)
            if name in self.expressions:
                case.engine.columns[self.expressions[name]] = value
        return case


def _names(roots: list[Expression]) -> dict[Expression, str]:
    names: dict[Expression, str] = {}
    records = storage.to_json({str(n): root for n, root in enumerate(roots)})["parts"]
    for part, (op, type_, _, value) in zip(walk(roots), records, strict=True):
        names[part] = digest((op, type_, [names[arg] for arg in part.args], value))
    return names


def _arrays(value: Any) -> list[Column]:
    return [getattr(value, f.name) for f in fields(Bag)] if isinstance(value, Bag) else [value]


def _unpacked(data: Column, shapes: list[tuple[str, int]]) -> Iterator[Column]:
    start = 0
    for dtype, size in shapes:
        yield data[start : start + size].view(dtype)
        start += size + -size % 8
