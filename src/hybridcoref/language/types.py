"""The types of the rule language. Each is the phrase that error messages use for it."""

from functools import cache

Type = str

TRUTH = "truth value"
NUMBER = "number"
STRING = "string"
WORD = "word"
NODE = "node"
MENTION = "mention"
CATEGORY = "tuple"
WORD_LIST = "word list"  # from a file or from training: it can only be tested with `in`
ITEM = "item"  # in a primitive's signature: any type but a collection, the same throughout
UNKNOWN = "unknown value"  # the literal `unknown`, until its place gives it a type
FAULTY = "?"  # fits everywhere, so that one mistake is reported once

ENTITIES = frozenset({WORD, NODE, MENTION})
_COLLECTION = "collection of "


def collection_of(item: Type) -> Type:
    return f"{_COLLECTION}{item}s"


@cache
def is_collection(type_: Type) -> bool:
    return type_.startswith(_COLLECTION)


def item_of(collection: Type) -> Type:
    return collection.removeprefix(_COLLECTION)[:-1]


def with_article(type_: Type) -> str:
    return f"an {type_}" if type_[0] in "aeiou" else f"a {type_}"
