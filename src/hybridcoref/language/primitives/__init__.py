"""What Python supplies to the rules: attributes, dominance, string measures and look-ups."""

from hybridcoref.language.primitives import (
    collections,
    lexicons,
    likeness,
    mentions,
    nodes,
    operators,
    strings,
    thesaurus,
    words,
)
from hybridcoref.language.primitives.registry import PRIMITIVES, Primitive, primitive, resolve

__all__ = [
    "PRIMITIVES",
    "Primitive",
    "collections",
    "lexicons",
    "likeness",
    "mentions",
    "nodes",
    "operators",
    "primitive",
    "resolve",
    "strings",
    "thesaurus",
    "words",
]
