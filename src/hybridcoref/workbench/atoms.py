"""The short conditions that suggested rules are made of, in the words that the rules define."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hybridcoref.language import types
from hybridcoref.language.diagnostics import Source
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import FAULT, MENTION, Expression
from hybridcoref.language.lowering import ROLES, Lowering, Scope
from hybridcoref.language.names import Definition
from hybridcoref.language.program import Program
from hybridcoref.language.sources import subtrees
from hybridcoref.language.syntax import parse_expression
from hybridcoref.workbench.tracing import quoted

PAIR, SINGLE = ("anaphor", "antecedent"), ("mention",)
VALUES = 8  # of a string, the commonest in the errors
LONGEST = 70  # characters
DISTANCES = (0, 1, 3)
_PRIMITIVES = ("kind", "text", "head.lower", "head.tag", "head.dep")


class Atom(NamedTuple):
    text: str
    expression: Expression

    @property
    def discount(self) -> float:
        """A denial costs more, since one can always be found that fits a few rows by chance."""
        return 0.75 if self.text.startswith("not ") or '!= "' in self.text else 0.88


class Vocabulary:
    def __init__(self, program: Program) -> None:
        self.program, self._lowering = program, Lowering(program.names)
        self._known: dict[str, Expression | None] = {}
        # A file without rules, such as that on rewriting, has defines that serve other ends.
        files = {rule.statement.source for rule in program.rules}
        arities = {
            name: len(found.parameters)
            for name, found in program.names.seen_from(program.layer).items()
            if isinstance(found, Definition)
            and (found.statement.source in files or found.statement.source.layer > 0)
        }
        self.relations = [name for name, arity in arities.items() if arity == 2]
        attributes = [*(name for name, arity in arities.items() if arity == 1), *_PRIMITIVES]
        typed = {name: self._compiled(f"mention.{name}") for name in attributes}
        self.truths, self.strings = (
            [name for name, found in typed.items() if found and found.type == wanted]
            for wanted in (types.TRUTH, types.STRING)
        )

    def atoms(self, roles: Sequence[str], errors: Sequence[Frame]) -> list[Atom]:
        """Conditions on the roles. `errors` holds the rows whose strings are worth naming."""
        texts = [text for role in roles for text in self._of_one(role, errors)]
        texts += self._of_pair() if roles == PAIR else ()
        found = {self._compiled(text): text for text in sorted(texts, key=len, reverse=True)}
        return [
            Atom(text, expression)
            for expression, text in reversed(found.items())
            if expression and expression.type == types.TRUTH and len(text) <= LONGEST
        ]

    def _of_one(self, role: str, errors: Sequence[Frame]) -> Iterator[str]:
        for name in self.truths:
            yield from (f"{role}.{name}", f"not {role}.{name}")
        for name in self.strings:
            if attribute := self._compiled(f"{role}.{name}"):
                counts = Counter(v for frame in errors for v in frame.decoded(attribute))
                values = (v for v, n in counts.most_common(VALUES) if n > 1 and v is not None)
                for value in filter(str.isprintable, values):
                    yield from (f"{role}.{name} {sign} {quoted(value)}" for sign in ("==", "!="))

    def _of_pair(self) -> Iterator[str]:
        yield from (near(distance) for distance in DISTANCES)
        for name in self.strings:
            yield from (f"anaphor.{name} {sign} antecedent.{name}" for sign in ("==", "!="))
        for name in self.relations:
            for call in (f"{name}(anaphor, antecedent)", f"{name}(antecedent, anaphor)"):
                yield from (call, f"not {call}")
        for rule in self.program.of_kind("feature"):
            tree = subtrees(rule.statement.parts("value")[0])[0]
            text = rule.statement.source.excerpt(tree)
            if MENTION not in rule.expression.free and tree.data in ("operation", "membership"):
                yield text

    def _compiled(self, text: str) -> Expression | None:
        """None for what does not fit, such as a define of words given a mention."""
        if text not in self._known:
            source, lowering = Source(Path(), text, self.program.layer + 1), self._lowering
            lowering.mistakes = []
            tree = parse_expression(source, lowering.mistakes)
            found = lowering.lower(tree, Scope(source, ROLES)) if tree else FAULT
            fits = found.free == {MENTION} or (found.free and MENTION not in found.free)
            usable = fits and not found.reads_chain and not lowering.mistakes
            self._known[text] = found if usable else None
        return self._known[text]


def near(sentences: int) -> str:
    if not sentences:
        return "anaphor.sentence == antecedent.sentence"
    return f"anaphor.sentence - antecedent.sentence <= {sentences}"
