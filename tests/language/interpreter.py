"""The meaning of the rule language, one row at a time and straight from the Lark tree.

It shares nothing with the compiler but the grammar. None is the unknown value.
"""

import math
import operator
from functools import partial
from typing import NamedTuple

from hybridcoref.language.syntax import parser


class Thing(NamedTuple):
    kind: str  # "word", "node" or "mention"
    index: int


def thing(kind, index):
    return Thing(kind, int(index)) if index >= 0 else None


def some(values):
    values = list(values)
    return True if True in values else None if None in values else False


def negate(value):
    return None if value is None else not value


def every(values):
    return negate(some(map(negate, values)))


def strict(function):
    """Unknown as soon as an argument is."""
    return lambda *args: None if any(arg is None for arg in args) else function(*args)


def known(values):
    return [value for value in values if value is not None]


OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else None,
}
LENIENT = {
    "known": lambda value: value is not None,
    "holds": lambda value: value is True,
    "otherwise": lambda value, fallback: fallback if value is None else value,
}
PLAIN = {
    "any": some,
    "all": every,
    "count": len,
    "exists": bool,
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "least": lambda items: items[0] if items else None,
    "sum": lambda items: None if None in items else sum(items),
    "min": lambda *args: min(args if args[1:] else known(*args), default=None),
    "max": lambda *args: max(args if args[1:] else known(*args), default=None),
    "abs": abs,
    "floor": math.floor,
    "length": len,
    "upper": str.upper,
    "split": str.split,
    "concat": lambda pieces: "".join(known(pieces)),
    "starts_with": str.startswith,
}


class Text:
    """The primitives of words, nodes and mentions, by plain walks."""

    def __init__(self, tables):
        self.parse, self.tree, self.markables = tables.parse, tables.tree, tables.markables

    def all_of(self, kind):
        items = {"word": self.parse, "node": self.tree.labels, "mention": self.markables}[kind]
        return [Thing(kind, index) for index in range(len(items))]

    def all_mentions(self):
        return self.all_of("mention")

    def text(self, x):
        first, last = (x, x) if x.kind == "word" else (self.first_word(x), self.last_word(x))
        return self.parse.text[self.parse.starts[first.index] : self.parse.ends[last.index]]

    def lower(self, word):
        return self.text(word).lower()

    def tag(self, word):
        return self.parse.tags[word.index]

    def dep(self, word):
        return self.parse.relations[word.index]

    def label(self, node):
        return self.tree.labels[node.index]

    def index(self, x):
        return x.index

    def sentence(self, x):
        return int(self.parse.sentences[(x if x.kind == "word" else self.head(x)).index])

    def head(self, x):
        heads = self.tree.head_words if x.kind == "node" else self.markables.heads
        return thing("word", heads[x.index])

    def first_word(self, mention):
        return thing("word", self.markables.first_words[mention.index])

    def last_word(self, mention):
        return thing("word", self.markables.last_words[mention.index])

    def phrase(self, word):
        return thing("node", self.tree.phrases[word.index])

    def parent(self, x):
        return thing(x.kind, (self.tree.parents if x.kind == "node" else self.parse.heads)[x.index])

    def children(self, x):
        return [other for other in self.all_of(x.kind) if self.parent(other) == x]

    def ancestors(self, x):
        return [above, *self.ancestors(above)] if (above := self.parent(x)) else []

    def dominates(self, upper, lower):
        return upper in [lower, *self.ancestors(lower)]

    def left_edge(self, word):
        return next(other for other in self.all_of("word") if self.dominates(word, other))

    def earlier(self, x):
        return self.all_of(x.kind)[: x.index]

    def later(self, x):
        return self.all_of(x.kind)[x.index + 1 :]

    def previous(self, x):
        return PLAIN["last"](self.earlier(x))

    def next(self, x):
        return PLAIN["first"](self.later(x))

    def span(self, first, last):
        return [word for word in self.all_of("word") if first <= word <= last]

    def between(self, one, other):
        return [m for m in self.all_of("mention") if min(one, other) < m < max(one, other)]


class Interpreter:
    def __init__(self, tables, statements):
        self.text, self.defines, self.lists = Text(tables), {}, {}
        for statement in map(partial(parser().parse, start="statement"), statements):
            name, *rest = statement.children
            if statement.data == "define":
                self.defines[name] = rest[0].children, rest[1]
            else:
                self.lists[name] = [entry.strip('"') for entry in rest[0].children]

    def of_pair(self, tree, anaphor, antecedent):
        roles = {"anaphor": Thing("mention", anaphor), "antecedent": Thing("mention", antecedent)}
        return self.value(tree, roles)

    def value(self, tree, scope):
        value = partial(self.value, scope=scope)
        match [str(tree.data), *tree.children]:
            case ["number", digits]:
                return float(digits)
            case ["string", quoted]:
                return quoted[1:-1]
            case ["true" | "false" | "unknown" as word]:
                return {"true": True, "false": False, "unknown": None}[word]
            case ["name", name] if name in scope or name in self.lists:
                return (self.lists | scope)[name]
            case ["name" | "call", name, *args]:
                return self.call(name, args, scope)
            case ["attribute", owner, name, *args]:
                return self.call(name, [owner, *args], scope)
            case ["conjunction", *parts]:
                return every(map(value, parts))
            case ["disjunction", *parts]:
                return some(map(value, parts))
            case ["negated", part]:
                return negate(value(part))
            case ["negative", part]:
                return strict(operator.neg)(value(part))
            case ["choice", test, then, otherwise]:
                holds = value(test)
                return None if holds is None else value(then if holds else otherwise)
            case ["operation", left, "==", right]:
                return self.equal(left, right, scope)
            case ["operation", left, symbol, right]:
                return strict(OPERATORS[symbol])(value(left), value(right))
            case ["membership", item, container]:
                return self.within(item, container, scope)
            case ["absence", item, container]:
                return negate(self.within(item, container, scope))
            case ["category", *parts]:
                return tuple(map(value, parts))
            case ["collection", *items]:
                return list(map(value, items))
            case ["comprehension", *parts]:
                return self.comprehension(*parts, scope)
        raise NotImplementedError(tree)

    def equal(self, left, right, scope):
        if left.data == right.data == "category":
            return every(
                map(partial(self.equal, scope=scope), left.children, right.children, strict=True)
            )
        return strict(operator.eq)(self.value(left, scope), self.value(right, scope))

    def within(self, item, container, scope):
        if container.data == "collection":
            return some(self.equal(item, option, scope) for option in container.children)
        item, items = self.value(item, scope), self.value(container, scope)
        if isinstance(items, list):
            return some(strict(operator.eq)(item, other) for other in items)
        return strict(operator.contains)(items, item)

    def comprehension(self, item, name, source, test, order, scope, sign=1):
        if (items := self.value(source, scope)) is None:
            return None
        scopes = [{**scope, name: each} for each in items]
        scopes = [inner for inner in scopes if not test or self.value(test, inner)]
        if order:
            scopes = [inner for inner in scopes if self.value(order, inner) is not None]
            scopes.sort(key=lambda inner: sign * self.value(order, inner))
        return [self.value(item, inner) for inner in scopes]

    def call(self, name, trees, scope):
        if name == "greatest":
            return strict(PLAIN["first"])(self.comprehension(*trees[0].children, scope, sign=-1))
        args = [self.value(tree, scope) for tree in trees]
        if name in self.defines:
            parameters, body = self.defines[name]
            return self.value(body, dict(zip(parameters, args, strict=True)))
        # Values carry no types here, so truth values are counted only as `count(not x for ...)`.
        if name == "count" and getattr(trees[0].children[0], "data", "") == "negated":
            name = "sum"
        return (LENIENT.get(name) or strict(PLAIN.get(name) or getattr(self.text, name)))(*args)
