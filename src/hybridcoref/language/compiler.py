"""From rule files to a program, or to a list of all their mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hybridcoref.files import SHIPPED_RULES
from hybridcoref.language import types
from hybridcoref.language.diagnostics import Diagnostic, RuleError, Source, in_order, suggestion
from hybridcoref.language.expression import FAULT, MENTION, Expression
from hybridcoref.language.lowering import ROLES, Lowering, Scope, TooBig
from hybridcoref.language.names import Definition, Learned, Names
from hybridcoref.language.program import HOOKS, PAIR_KINDS, Detector, LearnedList, Program, Rule
from hybridcoref.language.sources import Reader, Statement, tokens
from hybridcoref.language.statements import StatementCompiler
from hybridcoref.language.syntax import parse_expression

_RULE_KINDS = ("markable", "feature", "skip", *PAIR_KINDS)


@dataclass(frozen=True)
class RuleText:
    """Rules that are in no file. The path names them in messages and anchors their includes."""

    text: str
    path: Path = Path("<rules>")


RuleSource = Path | RuleText


def compile_rules(
    profile: Sequence[RuleSource],
    added: Sequence[RuleSource] = (),
    learned: Learned | None = None,
    library: Path = SHIPPED_RULES,
    thesaurus: str = "",
) -> Program:
    reader = Reader(library)
    statements: list[Statement] = []
    for layer, source in [*((0, source) for source in profile), *enumerate(added, 1)]:
        if isinstance(source, RuleText):
            statements += reader.read_text(source.path, source.text, layer)
        else:
            statements += reader.read(source, layer)
    names = Names(reader, learned or {})
    names.declare(statements)
    compiler = _Compiler(names)
    compiler.run(statements)
    diagnostics = in_order(
        reader.mistakes + compiler.lowering.mistakes + compiler.lowering.warnings
    )
    if errors := [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]:
        raise RuleError(errors)
    rules = tuple(rule for same_name in compiler.rules.values() for rule in same_name)
    lists, files = tuple(compiler.learned_lists), tuple(reader.files)
    hooks, detectors = compiler.hooks, tuple(d.completed(rules) for d in compiler.detectors)
    return Program(
        rules, lists, files, tuple(diagnostics), hooks, names, len(added), detectors, thesaurus
    )


def compile_expression(text: str, program: Program, wanted: types.Type | None = None) -> Expression:
    """An expression about `mention`, or `anaphor` and `antecedent`, with the program's names."""
    source, lowering = (
        Source(Path("<expression>"), text, program.layer + 1),
        Lowering(program.names),
    )
    expression = FAULT
    if tree := parse_expression(source, lowering.mistakes):
        try:
            expression = lowering.lower(tree, Scope(source, ROLES), wanted)
        except TooBig as error:
            lowering.mistakes.append(Diagnostic(source.place(tree), str(error)))
    if lowering.mistakes:
        raise RuleError(lowering.mistakes)
    return expression


class _Compiler:
    def __init__(self, names: Names) -> None:
        self.lowering = Lowering(names)
        self.rules: dict[Statement, list[Rule]] = {}
        self.learned_lists: list[LearnedList] = []
        self.detectors: list[Detector] = []
        self.hooks: dict[str, Expression] = {}
        self._named: dict[str, list[Statement]] = {}

    def run(self, statements: list[Statement]) -> None:
        for statement in statements:
            self._limited(statement, partial(self._compile, statement))
        for name, hook in self.lowering.names.seen_from(0).items():
            if name in HOOKS and isinstance(hook, Definition) and len(hook.parameters) == 1:
                self._limited(hook.statement, partial(self._hook, name, hook))
        for declared in self.lowering.names.declared:
            if isinstance(declared, Definition) and declared not in self.lowering.used:
                anything = [FAULT] * len(declared.parameters)
                self._limited(declared.statement, partial(self.lowering.expand, declared, anything))

    def _limited(self, statement: Statement, work: Callable[[], object]) -> None:
        try:
            if not self.lowering.exhausted:  # which is reported once, where it happened
                work()
        except TooBig as error:
            self._report(statement, str(error))

    def _compile(self, statement: Statement) -> None:
        if statement.kind == "disable":
            self._disable(statement)
        elif statement.kind == "detector":
            self.detectors.append(StatementCompiler(statement, self.lowering).detector())
        elif statement.parts("learned"):
            self.learned_lists.append(StatementCompiler(statement, self.lowering).learned_list())
        elif statement.kind in _RULE_KINDS:
            self._claim_name(statement)
            self.rules[statement] = list(StatementCompiler(statement, self.lowering).rules())
            if statement.kind == "feature":
                features = {rule.name: rule.expression for rule in self.rules[statement]}
                self.lowering.names.features |= features

    def _hook(self, name: str, definition: Definition) -> None:
        self.hooks[name] = found = self.lowering.instance(definition, [MENTION])
        if found.type not in (HOOKS[name], types.FAULTY) or found.free - {MENTION}:
            self._report(definition.statement, f"{name} must give a {HOOKS[name]} for a mention")
        elif found.reads_chain:
            self._report(definition.statement, f"{name} reads .chain, which it may not")

    def _claim_name(self, statement: Statement) -> None:
        name = statement.name
        for other in self._named.get(name, []):
            if other.kind == statement.kind and other in self.rules:
                taken = f"{other.kind} {name} already stands at {other.source.place(other.name)}"
                if other.source.layer == statement.source.layer:
                    self._report(statement, f"{taken}; rename this, or disable that first")
                elif other.kind == "feature":
                    self._report(statement, f"{taken}; this one takes its place", "warning")
                    del self.rules[other]
                else:
                    self._report(statement, f"{taken}; both apply unless you disable it", "warning")
        self._named.setdefault(name, []).append(statement)

    def _disable(self, statement: Statement) -> None:
        for name in tokens(statement.tree):
            for other in self._named.get(name, []):
                self.rules.pop(other, None)
            if name not in self._named and name not in self.lowering.names.reader.unparsed:
                message = f"no rule {name} stands before this{suggestion(name, self._named)}"
                self.lowering.mistakes.append(Diagnostic(statement.source.place(name), message))

    def _report(self, statement: Statement, message: str, severity: str = "error") -> None:
        place = statement.source.place(statement.name)
        self.lowering.mistakes.append(Diagnostic(place, message, severity))
