"""Typed expressions. Equal ones are one object, so that a common part is computed once."""

from collections.abc import Hashable, Iterable, Iterator
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from hybridcoref.language import types
from hybridcoref.language.primitives import resolve
from hybridcoref.language.types import Type


class Expression:
    """One operation. Its `args` and `value` depend on `op`:

    variable    value: its name
    constant    value: a truth value, number, string or tuple of strings; None when unknown
    call        value: the primitive
    among       args: a string. value: a set of strings
    weigh       args: a string. value: strings and their weights in turn; any other weighs 0
    and, or, tuple, collection
    if          args: condition, then, else
    apply       args: variable, a body that reads only that variable, and the variable's value
    for         args: variable, source, condition, item, and perhaps a key to sort by
    """

    __slots__ = (
        "__weakref__",
        "args",
        "costly",
        "depth",
        "free",
        "generic",
        "only",
        "op",
        "reads_chain",
        "reads_text",
        "type",
        "value",
    )

    def __init__(self, op: str, type_: Type, args: tuple[Expression, ...], value: Any) -> None:
        self.op, self.type, self.args, self.value = op, type_, args, value
        self.free: frozenset[Expression] = _free(self)
        # The one word, node or mention that it reads, if so: it is then computed once for each.
        self.only: Expression | None = None
        if len(self.free) == 1 and args and not (op == "apply" and args[2].op == "variable"):
            (variable,) = self.free
            self.only = variable if variable.type in types.ENTITIES else None
        self.generic: Expression | None = None  # kept by `generic`
        self.depth: int = 0
        self.reads_text: bool = op == "call" and not args  # as `all_words` does
        self.reads_chain: bool = op == "call" and value.name == "chain"
        self.costly: bool = op in ("for", "tuple") or (op == "call" and value.costly)
        for arg in args:
            self.depth = max(self.depth, arg.depth + 1)
            self.reads_chain |= arg.reads_chain
            self.reads_text |= arg.reads_text
            self.costly |= arg.costly and op != "apply" and arg.only in (None, self.only)

    @property
    def name(self) -> str:
        """The primitive that it calls, or else its operation."""
        return str(self.value.name) if self.op == "call" else self.op


def _free(expression: Expression) -> frozenset[Expression]:
    args = expression.args
    if expression.op == "variable":
        return frozenset([expression])
    if expression.op == "apply":
        return args[2].free
    if expression.op == "for":
        return frozenset().union(*(arg.free for arg in args[2:])) - {args[0]} | args[1].free
    return args[0].free if len(args) == 1 else frozenset().union(*(arg.free for arg in args))


_MADE: WeakValueDictionary[Hashable, Expression] = WeakValueDictionary()
_MAKING = Lock()


def make(op: str, type_: Type, args: Iterable[Expression] = (), value: Any = None) -> Expression:
    key = (op, type_, tuple(args), value)
    with _MAKING:  # or two threads could each make their own
        return _MADE.get(key) or _MADE.setdefault(key, Expression(*key))


def variable(name: str, type_: Type) -> Expression:
    return make("variable", type_, value=name)


def constant(value: Any, type_: Type) -> Expression:
    return make("constant", type_, value=value)


def call(name: str, *args: Expression) -> Expression:
    found = resolve(name, [arg.type for arg in args])
    if found is None:
        raise LookupError(f"no primitive {name}({', '.join(arg.type for arg in args)})")
    return make("call", found[1], args, found[0])


def operands(op: str, expression: Expression) -> tuple[Expression, ...]:
    """The parts that `and` or `or` joins, or else the expression alone."""
    return expression.args if expression.op == op else (expression,)


def connect(op: str, parts: Iterable[Expression]) -> Expression:
    neutral = ALWAYS if op == "and" else NEVER
    flat = dict.fromkeys(p for part in parts for p in operands(op, part) if p is not neutral)
    return make(op, types.TRUTH, flat) if len(flat) > 1 else next(iter(flat), neutral)


def generic(expression: Expression) -> Expression:
    """One that reads a single variable, with EACH for it: `anaphor.head` is `mention.head`."""
    if expression.generic is None:
        (old,) = expression.free or (None,)
        expression.generic = _renamed(expression, old, {}) if old else expression
    return expression.generic


def _renamed(part: Expression, old: Expression, done: dict[Expression, Expression]) -> Expression:
    if part is old:
        return EACH[old.type]
    if old not in part.free:
        return part
    if part.generic is None and part not in done:
        args = list(part.args)
        hidden = part.op == "for" and args[0] is old
        for n in [2] if part.op == "apply" else [1] if hidden else range(len(args)):
            args[n] = _renamed(args[n], old, done)
        done[part] = make(part.op, part.type, args, part.value)
        if len(part.free) == 1:
            part.generic = done[part]
    return part.generic or done[part]


def walk(roots: Iterable[Expression]) -> Iterator[Expression]:
    """Each part once, after its own parts."""
    seen: set[Expression] = set()

    def visit(expression: Expression) -> Iterator[Expression]:
        seen.add(expression)
        for arg in expression.args:
            if arg not in seen:
                yield from visit(arg)
        yield expression

    return (part for root in roots if root not in seen for part in visit(root))


ALWAYS = constant(True, types.TRUTH)
NEVER = constant(False, types.TRUTH)
FAULT = constant(None, types.FAULTY)
ANAPHOR = variable("anaphor", types.MENTION)
ANTECEDENT = variable("antecedent", types.MENTION)
MENTION = variable("mention", types.MENTION)
WORD = variable("word", types.WORD)
EACH = {type_: variable("each", type_) for type_ in types.ENTITIES}
