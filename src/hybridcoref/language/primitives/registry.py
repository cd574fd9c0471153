"""Makes Python functions callable from rules. Their annotations give their types."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import NoneType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.tables import Tables
from hybridcoref.language.types import Type, collection_of
from hybridcoref.language.values import Bag, Column

Truths = Annotated[Column, types.TRUTH]
Numbers = Annotated[Column, types.NUMBER]
Strings = Annotated[Column, types.STRING]
Words = Annotated[Column, types.WORD]
Nodes = Annotated[Column, types.NODE]
Mentions = Annotated[Column, types.MENTION]
Items = Annotated[Column, types.ITEM]
TruthBag = Annotated[Bag, collection_of(types.TRUTH)]
NumberBag = Annotated[Bag, collection_of(types.NUMBER)]
StringBag = Annotated[Bag, collection_of(types.STRING)]
WordBag = Annotated[Bag, collection_of(types.WORD)]
NodeBag = Annotated[Bag, collection_of(types.NODE)]
MentionBag = Annotated[Bag, collection_of(types.MENTION)]
ItemBag = Annotated[Bag, collection_of(types.ITEM)]

Reach = Literal["sentence", "text"] | None
_PYTHON_TYPES = {str: types.STRING, float: types.NUMBER, int: types.NUMBER, bool: types.TRUTH}


@dataclass(frozen=True, eq=False)
class Primitive:
    name: str
    parameters: dict[str, Type]
    result: Type
    run: Callable[..., Any]  # takes the tables of a text, then a column for each parameter
    summary: str
    module: str
    reach: Reach  # whether the result stays in the argument's sentence, or spans the text
    costly: bool  # worth calling only for the rows that need it

    def result_for(self, arguments: Sequence[Type]) -> Type | None:
        """The type of the result, or None if the arguments do not fit."""
        items = {
            types.item_of(given) if types.is_collection(given) else given
            for given, wanted in zip(arguments, self.parameters.values(), strict=False)
            if types.ITEM in wanted
        }
        item = min(items, default=types.ITEM)
        wanted = [type_.replace(types.ITEM, item) for type_ in self.parameters.values()]
        return self.result.replace(types.ITEM, item) if wanted == list(arguments) else None


PRIMITIVES: dict[str, list[Primitive]] = {}


def resolve(name: str, arguments: Sequence[Type]) -> tuple[Primitive, Type] | None:
    for candidate in PRIMITIVES.get(name, ()):
        if result := candidate.result_for(arguments):
            return candidate, result
    return None


def primitive[Function: Callable[..., Any]](
    name: str | None = None, *, reach: Reach = None, batched: bool = False
) -> Callable[[Function], Function]:
    """Register a function under its own name, or the one given.

    A function of `str`, `float`, `int` and `bool` is called once for each distinct combination
    of known arguments, and may return None for unknown. A batched one gets a list for each
    parameter and returns a sequence. One whose first parameter is `Tables` gets whole columns.
    """

    def register(function: Function) -> Function:
        hints = inspect.get_annotations(function, eval_str=True)
        if hints.keys() != {*inspect.signature(function).parameters, "return"}:
            raise TypeError(f"{function.__name__}: annotate every parameter and the result")
        result = _type_of(hints.pop("return"), batched)
        if not hints:
            raise TypeError(f"{function.__name__}: a primitive needs a parameter")
        on_columns = Tables in hints.values()
        parameters = {key: _type_of(h, batched) for key, h in hints.items() if h is not Tables}
        signature = list(parameters.values())
        each = partial(_one_by_one, function, list(hints.values()))
        batch = partial(_all_at_once, function) if batched else each
        new = Primitive(
            name or function.__name__,
            parameters,
            result,
            function if on_columns else partial(_on_distinct, batch, signature, result),
            inspect.getdoc(function) or "",
            function.__module__,
            reach,
            costly=not on_columns,
        )
        others = [p for p in PRIMITIVES.get(new.name, ()) if [*p.parameters.values()] != signature]
        PRIMITIVES[new.name] = [*others, new]
        return function

    return register


def _type_of(hint: Any, batched: bool = False) -> Type:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return str(arguments[1])
    if origin is Union:
        return _type_of(next(option for option in arguments if option is not NoneType))
    if origin in (list, tuple, Sequence):
        return _type_of(arguments[0]) if batched else collection_of(_type_of(arguments[0]))
    if hint not in _PYTHON_TYPES:
        raise TypeError(f"a primitive takes and gives str, float, int and bool, not {hint}")
    return _PYTHON_TYPES[hint]


Rows = list[tuple[Any, ...]]


def _one_by_one(function: Callable[..., Any], hints: list[Any], rows: Rows) -> list[Any]:
    if int in hints:
        rows = [tuple(map(_as_hinted, row, hints, strict=True)) for row in rows]
    return [None if None in row else function(*row) for row in rows]


def _as_hinted(value: Any, hint: Any) -> Any:
    return int(value) if hint is int and value is not None else value


def _all_at_once(function: Callable[..., Any], rows: Rows) -> list[Any]:
    known = [row for row in rows if None not in row]
    results = function(*map(list, zip(*known, strict=True))) if known else []
    values = iter(results.tolist() if isinstance(results, np.ndarray) else results)
    return [None if None in row else next(values) for row in rows]


def _on_distinct(
    batch: Callable[[Rows], list[Any]], kinds: list[Type], result: Type, tables: Tables, *given: Any
) -> Any:
    return tables.vocabulary.mapped(batch, given, kinds, result)
