"""Keeps a text's markables between runs, with the columns and pairs that the rules found.

A column is known by the structure of its expression, so an edit recomputes only what it changed.
"""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Document
from hybridcoref.language import storage
from hybridcoref.language.engine.classes import Classes, ClassMatches
from hybridcoref.language.engine.pairs import Pairs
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
        searches = case.engine.searches.items()
        found = {(self.names[e], given): v for (e, given), v in searches if e in self.names}
        arrays = [markables.heads, markables.first_words, markables.last_words]
        arrays += [array for v in (*columns.values(), *found.values()) for array in _arrays(v)]
        header = {
            "kinds": markables.kinds,
            "strings": vocabulary.strings(np.arange(len(vocabulary))),
            "columns": {name: type(value).__name__ for name, value in columns.items()},
            "searches": [(*key, type(value).__name__) for key, value in found.items()],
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
        for name, kind in header["columns"].items():
            value = _rebuilt(kind, arrays)
            if name in self.expressions:
                case.engine.columns[self.expressions[name]] = value
        for name, given, kind in header["searches"]:
            value = _rebuilt(kind, arrays)
            if name in self.expressions:
                case.engine.searches[self.expressions[name], given] = value
        return case


def _names(roots: list[Expression]) -> dict[Expression, str]:
    names: dict[Expression, str] = {}
    records = storage.to_json({str(n): root for n, root in enumerate(roots)})["parts"]
    for part, (op, type_, _, value) in zip(walk(roots), records, strict=True):
        names[part] = digest((op, type_, [names[arg] for arg in part.args], value))
    return names


def _arrays(value: Any) -> list[Column]:
    if isinstance(value, np.ndarray):
        return [value]
    parts = [getattr(value, f.name) for f in fields(value)] if is_dataclass(value) else value
    return [array for part in parts or () for array in _arrays(part)]


def _rebuilt(kind: str, arrays: Iterator[Column]) -> Any:
    match kind:
        case "Bag":
            return Bag(*islice(arrays, len(fields(Bag))))
        case "Pairs":
            return Pairs(*islice(arrays, 2))
        case "ClassMatches":
            anaphors, antecedents = Classes(*islice(arrays, 2)), Classes(*islice(arrays, 2))
            return ClassMatches(anaphors, antecedents, _rebuilt("Pairs", arrays))
    return None if kind == "NoneType" else next(arrays)


def _unpacked(data: Column, shapes: list[tuple[str, int]]) -> Iterator[Column]:
    start = 0
    for dtype, size in shapes:
        yield data[start : start + size].view(dtype)
        start += size + -size % 8
