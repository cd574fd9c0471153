"""The defines and lists that each file can see.

An added file sees the names of the profile and of the files added before it. Its own names hide
those from itself alone; `override` and `extend` change them for everyone.
"""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.language.diagnostics import Diagnostic, suggestion
from hybridcoref.language.expression import Expression
from hybridcoref.language.primitives import PRIMITIVES
from hybridcoref.language.sources import Reader, Statement, limited_text, subtrees, token, tokens
from hybridcoref.language.syntax import unquoted

Learned = Mapping[str, list[str] | Expression]  # what training made of each list and detector


@dataclass(eq=False)
class Definition:
    statement: Statement
    overridden: Definition | None = None

    @property
    def parameters(self) -> list[str]:
        if self.statement.kind == "detector":
            return ["mention"]
        return [str(name) for name in tokens(subtrees(self.statement.tree)[0])]


@dataclass(eq=False)
class WordList:
    statement: Statement
    entries: list[str] = field(default_factory=list)
    sealed: bool = False  # its entries come from outside the rules, so they are never shown


class Names:
    def __init__(self, reader: Reader, learned: Learned) -> None:
        self.reader = reader
        self.learned = learned
        self.features: dict[str, Expression] = {}  # those compiled so far
        self.declared: list[Definition | WordList] = []
        self._layers: list[dict[str, Definition | WordList]] = []

    def seen_from(self, layer: int) -> ChainMap[str, Definition | WordList]:
        self._layers += [{} for _ in range(layer + 1 - len(self._layers))]
        return ChainMap(*self._layers[layer::-1])

    def declare(self, statements: list[Statement]) -> None:
        """Changes come last, so that one may stand above the include that it changes."""
        for statement in statements:
            if statement.kind in ("define", "detector", "list"):
                self._add(statement)
        for statement in statements:
            if statement.kind == "override":
                self._override(statement)
            elif statement.kind == "extend":
                self._extend(statement)

    def _add(self, statement: Statement) -> None:
        name, seen = statement.name, self.seen_from(statement.source.layer)
        if earlier := seen.get(name):
            where = earlier.statement.source.place(earlier.statement.name)
            change = "override define" if isinstance(earlier, Definition) else "extend list"
            if name in seen.maps[0]:
                self._report(statement, f"{name} is already defined at {where}; use {change}")
                return
            hides = f"this hides the {name} of {where}, which other files still use"
            self._report(statement, f"{hides}; to change that one, use {change}", "warning")
        elif name in PRIMITIVES:
            self._report(statement, f"this hides the primitive {name}", "warning")
        new = WordList(statement) if statement.kind == "list" else Definition(statement)
        seen[name] = new
        self.declared.append(new)
        if isinstance(new, WordList):
            self._fill(new, statement)

    def _override(self, statement: Statement) -> None:
        seen = self.seen_from(statement.source.layer)
        if not isinstance(old := seen.get(statement.name), Definition):
            self._missing(statement, Definition, "define")
        elif len((new := Definition(statement, old)).parameters) != len(old.parameters):
            wanted = f"{statement.name}({', '.join(old.parameters)})"
            self._report(statement, f"an override takes as many arguments as {wanted}")
        else:
            next(names for names in seen.maps if statement.name in names)[statement.name] = new
            self.declared.append(new)

    def _extend(self, statement: Statement) -> None:
        found = self.seen_from(statement.source.layer).get(statement.name)
        if isinstance(found, WordList):
            self._fill(found, statement)
        else:
            self._missing(statement, WordList, "list")

    def _fill(self, words: WordList, statement: Statement) -> None:
        origin = subtrees(statement.tree)[0]
        words.sealed |= origin.data != "entries"
        if origin.data == "entries":
            words.entries += [unquoted(t) if t.type == "STRING" else str(t) for t in tokens(origin)]
        elif origin.data == "learned":
            found = self.learned.get(statement.name)
            words.entries += found if isinstance(found, list) else []
        else:
            try:
                path = self.reader.find(unquoted(token(origin)), statement.source.path)
                lines = limited_text(path, limits.LIST_FILE_BYTES).split("\n")
            except InputError as error:
                self._report(statement, str(error))
                return
            self.reader.files.setdefault(path.resolve(), False)
            entries = (" ".join(line.split()) for line in lines)
            kept = [entry for entry in entries if entry and entry[0] != "#"]
            # Names and words have straight apostrophes, however the text wrote them.
            words.entries += kept + [entry.replace("’", "'") for entry in kept if "’" in entry]

    def _missing(self, statement: Statement, wanted: type, noun: str) -> None:
        if statement.name in self.reader.unparsed:
            return
        seen = self.seen_from(statement.source.layer)
        hint = suggestion(statement.name, (n for n in seen if isinstance(seen[n], wanted)))
        self._report(statement, f"there is no {noun} {statement.name} to {statement.kind}{hint}")

    def _report(self, statement: Statement, message: str, severity: str = "error") -> None:
        place = statement.source.place(statement.name)
        self.reader.mistakes.append(Diagnostic(place, message, severity))
