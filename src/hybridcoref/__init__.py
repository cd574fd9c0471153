"""A coreference resolver whose rules you can read, edit and test."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hybridcoref.document import Chain, Document, Link, Mention, Region
from hybridcoref.errors import HybridcorefError
from hybridcoref.rewrite import Edit, Rewrite

if TYPE_CHECKING:
    from hybridcoref.inputs.dialogue import dialogue
    from hybridcoref.inputs.entities import Entity
    from hybridcoref.inputs.markdown import markdown
    from hybridcoref.language.compiler import RuleText
    from hybridcoref.language.primitives import primitive
    from hybridcoref.resolver import Resolver, load

__all__ = [
    "Chain",
    "Document",
    "Edit",
    "Entity",
    "HybridcorefError",
    "Link",
    "Mention",
    "Region",
    "Resolver",
    "Rewrite",
    "RuleText",
    "dialogue",
    "load",
    "markdown",
    "primitive",
]

# Imported on first use, so that the command line starts without NumPy.
_HOMES = {
    "dialogue": "inputs.dialogue",
    "Entity": "inputs.entities",
    "markdown": "inputs.markdown",
    "Resolver": "resolver",
    "load": "resolver",
    "RuleText": "language.compiler",
    "primitive": "language.primitives",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hybridcoref' has no attribute {name!r}")
    return getattr(import_module(f"hybridcoref.{_HOMES[name]}"), name)
