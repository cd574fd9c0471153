"""Reads rule files, following their includes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from lark import Token

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.files import BOM, SHIPPED_RULES, read_text
from hybridcoref.language.diagnostics import Diagnostic, Source, Syntax, suggestion
from hybridcoref.language.remembering import remembered_statements
from hybridcoref.language.syntax import UNPARSED, parse_statements, unquoted

SUFFIX = ".rules"
_NAMING = ("define", "detector", "override", "list", "extend")


@dataclass(frozen=True, eq=False)
class Statement:
    tree: Syntax
    source: Source

    @property
    def kind(self) -> str:
        return str(self.tree.data)

    @property
    def name(self) -> Token:
        return token(self.tree)

    def parts(self, kind: str) -> list[Syntax]:
        return [part for part in subtrees(self.tree) if part.data == kind]


def subtrees(tree: Syntax) -> list[Syntax]:
    return [child for child in tree.children if child is not None and not isinstance(child, Token)]


def tokens(tree: Syntax) -> list[Token]:
    return [child for child in tree.children if isinstance(child, Token)]


def token(tree: Syntax) -> Token:
    return tokens(tree)[0]


def exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110  Path.exists raises when a name is too long


def limited_text(path: Path, limit: int) -> str:
    if exists(path) and not path.is_file():
        raise InputError(f"{path}: is not a file")
    if exists(path) and path.stat().st_size > limit:
        raise InputError(f"{path}: is larger than the limit of {limit:,} bytes")
    return _plain_lines(read_text(path))


def _plain_lines(text: str) -> str:
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


@lru_cache(maxsize=256)
def _parsed(path: Path, text: str, layer: int) -> tuple[list[Statement], list[Diagnostic]]:
    source, mistakes = Source(path, text, layer), list[Diagnostic]()
    parse = remembered_statements if path.is_relative_to(SHIPPED_RULES) else parse_statements
    return [Statement(tree, source) for tree in parse(source, mistakes)], mistakes


@dataclass
class Reader:
    """Gives each statement once, with an included file's in the place of the include."""

    library: Path = SHIPPED_RULES
    mistakes: list[Diagnostic] = field(default_factory=list)
    files: dict[Path, bool] = field(default_factory=dict)  # whether each one's rules are in force
    unparsed: set[str] = field(default_factory=set)  # the names of statements with bad syntax

    def read(
        self, path: Path, layer: int, within: tuple[Path, ...] = (), whole: bool = True
    ) -> Iterator[Statement]:
        """A file that is not read whole gives only its names."""
        if not exists(path):
            raise InputError(f"{path}: there is no such file")
        if path.suffix.lower() == SUFFIX != path.resolve().suffix.lower():
            raise InputError(f"{path}: is a link to a file whose name does not end in {SUFFIX}")
        before = self.files.get(path.resolve())
        if before is None or (whole and not before):
            text = limited_text(path, limits.RULE_FILE_BYTES)
            self.files[path.resolve()] = whole
            for statement in self._parse(path, text, layer):
                if statement.kind in ("include", "use"):
                    yield from self._follow(statement, within, whole)
                elif before is None if statement.kind in _NAMING else whole:
                    yield statement

    def read_text(self, path: Path, text: str, layer: int) -> Iterator[Statement]:
        if len(text) > limits.RULE_FILE_BYTES:
            raise InputError(f"{path}: is past the limit of {limits.RULE_FILE_BYTES:,} characters")
        for statement in self._parse(path, _plain_lines(text), layer):
            is_include = statement.kind in ("include", "use")
            yield from self._follow(statement, (), whole=True) if is_include else [statement]

    def _parse(self, path: Path, text: str, layer: int) -> list[Statement]:
        statements, mistakes = _parsed(path, text, layer)
        self.mistakes += mistakes
        self.unparsed.update(s.name for s in statements if s.kind == UNPARSED)
        return [statement for statement in statements if statement.kind != UNPARSED]

    def _follow(
        self, statement: Statement, within: tuple[Path, ...], whole: bool
    ) -> Iterator[Statement]:
        source, whole = statement.source, whole and statement.kind == "include"
        within = (*within, source.path)
        try:
            yield from self.read(
                self._target(statement, within, whole), source.layer, within, whole
            )
        except InputError as error:
            self.mistakes.append(Diagnostic(source.place(statement.name), str(error)))

    def find(self, name: str, beside: Path) -> Path:
        for folder in (beside.parent, self.library):
            if exists(folder / name):
                return folder / name
        shipped = [path.relative_to(self.library) for path in self.library.rglob(f"*{SUFFIX}")]
        options = [path.as_posix() for path in shipped] + [p.name for p in beside.parent.glob("*")]
        cause = f"there is no file {name} beside this one, or among the shipped rules"
        raise InputError(cause + suggestion(name, options))

    def _target(self, statement: Statement, within: tuple[Path, ...], whole: bool) -> Path:
        path = self.find(unquoted(statement.name), statement.source.path)
        # Errors quote the line at fault, which must never be a line of some unrelated file.
        if path.resolve().suffix.lower() != SUFFIX:
            raise InputError(f"only a file whose name ends in {SUFFIX} can be included")
        if whole and path.resolve() in [outer.resolve() for outer in within]:
            cycle = " -> ".join(outer.name for outer in (*within, path))
            raise InputError(f"these includes form a cycle: {cycle}")
        if len(within) > limits.INCLUDE_DEPTH:
            raise InputError(f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
        return path
