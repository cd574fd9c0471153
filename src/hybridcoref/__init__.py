"""A coreference resolver whose rules you can read, edit and test."""

from hybridcoref.document import Chain, Document, Link, Mention, Region
from hybridcoref.errors import HybridcorefError
from hybridcoref.rewrite import Edit, Rewrite
lazy from hybridcoref.inputs.dialogue import dialogue
lazy from hybridcoref.inputs.entities import Entity
lazy from hybridcoref.inputs.markdown import markdown
lazy from hybridcoref.language.compiler import RuleText
lazy from hybridcoref.language.primitives import primitive
lazy from hybridcoref.resolver import Resolver, load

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
