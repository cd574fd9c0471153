"""Compiled expressions as JSON, so that a model keeps the features that it was trained on."""

from collections.abc import Mapping
from typing import Any

from hybridcoref import limits
from hybridcoref.language.expression import Expression, call, make, walk


def to_json(expressions: Mapping[str, Expression]) -> dict[str, Any]:
    numbers = {part: number for number, part in enumerate(walk(expressions.values()))}
    parts = [[p.op, p.type, [numbers[arg] for arg in p.args], _value(p)] for p in numbers]
    return {"parts": parts, "named": {name: numbers[root] for name, root in expressions.items()}}


def from_json(stored: dict[str, Any]) -> dict[str, Expression]:
    parts: list[Expression] = []
    for op, type_, numbers, value in stored["parts"]:
        args = [parts[number] for number in numbers]
        if isinstance(value, list):
            value = frozenset(value) if op == "among" else tuple(value)
        parts.append(call(value, *args) if op == "call" else make(op, type_, args, value))
        if parts[-1].depth > 2 * limits.NESTING:
            raise ValueError("a feature is nested too deep")
    return {name: parts[number] for name, number in stored["named"].items()}


def _value(part: Expression) -> Any:
    if part.op == "among":
        return sorted(part.value)
    return part.name if part.op == "call" else part.value
