"""Compiled expressions as JSON, so that a model keeps the features that it was trained on."""

from collections.abc import Iterable, Mapping
from typing import Any

from hybridcoref import limits
from hybridcoref.language import types
from hybridcoref.language.expression import (
    ANAPHOR,
    ANTECEDENT,
    MENTION,
    Expression,
    call,
    make,
    walk,
)

_LITERALS = {types.TRUTH: bool, types.NUMBER: float, types.STRING: str}
_COLUMNS = (*_LITERALS, types.CATEGORY)
_SINGLES = (*_COLUMNS, *types.ENTITIES)


def to_json(expressions: Mapping[str, Expression]) -> dict[str, Any]:
    numbers = {part: number for number, part in enumerate(walk(expressions.values()))}
    parts = [[p.op, p.type, [numbers[arg] for arg in p.args], _value(p)] for p in numbers]
    return {"parts": parts, "named": {name: numbers[root] for name, root in expressions.items()}}


def from_json(stored: dict[str, Any]) -> dict[str, Expression]:
    """The file may be a stranger's, so each part is checked as the compiler would have."""
    parts: list[Expression] = []
    for op, type_, numbers, value in stored["parts"]:
        args = [parts[number] for number in numbers]
        if isinstance(value, list):
            value = frozenset(value) if op == "among" else tuple(value)
        parts.append(call(value, *args) if op == "call" else make(op, type_, args, value))
        if parts[-1].depth > limits.NESTING + 20 or not _is_sound(parts[-1]):
            raise ValueError("a part of a feature is faulty")
    named = {name: parts[number] for name, number in stored["named"].items()}
    for value in named.values():
        has_roles = value.free <= {MENTION} or value.free <= {ANAPHOR, ANTECEDENT}
        if value.type not in _COLUMNS or not has_roles:
            raise ValueError("a feature is no column of mentions or pairs")
    return named


def _is_sound(part: Expression) -> bool:
    args, value, type_ = part.args, part.value, part.type
    match part.op, [arg.type for arg in args]:
        case "call", _:
            return True
        case "variable", []:
            is_loop = isinstance(value, str) and value.isdigit() and int(value) <= limits.LOOPS
            return type_ in _SINGLES and (is_loop or part in (MENTION, ANAPHOR, ANTECEDENT))
        case "constant", [] if value is None:
            return type_ in _SINGLES or types.item_of(type_) in _SINGLES
        case "constant", [] if type_ == types.collection_of(types.STRING):
            return isinstance(value, tuple) and _all_are(value, str)
        case "constant", []:
            return type(value) is _LITERALS.get(type_)
        case "among", [types.STRING | types.CATEGORY]:
            return type_ == types.TRUTH and isinstance(value, frozenset) and _all_are(value, str)
        case "weigh", [types.STRING | types.CATEGORY] if isinstance(value, tuple):
            paired = len(value) % 2 == 0 and _all_are(value[1::2], int | float)
            return type_ == types.NUMBER and paired
        case "and" | "or", [_, *_] as given:
            return {type_, *given} == {types.TRUTH}
        case "if", [types.TRUTH, then, otherwise]:
            return type_ == then == otherwise
        case "tuple", [_, *_] as given:
            return type_ == types.CATEGORY and set(given) <= set(_SINGLES)
        case "collection", [item, *others] if item in _SINGLES:
            return type_ == types.collection_of(item) and set(others) <= {item}
        case "apply", [subject, body, argument] if args[0].op == "variable":
            fits = subject == argument and subject in types.ENTITIES and type_ == body
            return fits and args[1].free <= {args[0]}
        case "for", [each, source, types.TRUTH, item, *key] if args[0].op == "variable":
            fits = [source, type_] == [types.collection_of(each), types.collection_of(item)]
            return fits and item in _SINGLES and key in ([], [types.NUMBER])
    return False


def _all_are(values: Iterable[Any], kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _value(part: Expression) -> Any:
    if part.op == "among":
        return sorted(part.value)
    return part.name if part.op == "call" else part.value
