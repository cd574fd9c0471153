"""Write docs/primitives.md from the registry: python scripts/list_primitives.py"""

import inspect
import sys
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from hybridcoref.language.primitives import PRIMITIVES, Primitive
from hybridcoref.language.syntax import keywords

PAGE = Path(__file__).parents[1] / "docs" / "primitives.md"
INTRODUCTION = """# Primitives

These are the functions that Python supplies to the [rule language](language.md), which also
describes the operators. `f(x, y)` may be written `x.f(y)`. A result is unknown when an argument is,
unless its row says otherwise. An "item" is any one type but a collection.

`python scripts/list_primitives.py` writes this page from the code.
"""


def row(primitive: Primitive) -> str:
    parameters = (
        name if name == type_ else f"{name}: {type_}"
        for name, type_ in primitive.parameters.items()
    )
    summary = " ".join(primitive.summary.partition("\n\n")[0].split()).replace("|", "\\|")
    return f"| `{primitive.name}({', '.join(parameters)})` | {primitive.result} | {summary} |"


def section(primitive: Primitive) -> str:
    """The docstring of the module that registers it."""
    own = primitive.module.startswith("hybridcoref.language.primitives.")
    module = primitive.module if own else "hybridcoref.language.primitives.lexicons"
    return str(inspect.getdoc(sys.modules[module])).partition("\n")[0].rstrip(".")


def page() -> str:
    named = (name for name in PRIMITIVES if name.isidentifier() and name not in keywords())
    ours = (p for name in named for p in PRIMITIVES[name] if "hybridcoref." in str(p.module))
    primitives = sorted(ours, key=attrgetter("name"))
    lines = [INTRODUCTION]
    for title, members in groupby(sorted(primitives, key=section), section):
        lines += [f"## {title}\n", "| Call | Gives | Meaning |", "|---|---|---|"]
        lines += [*map(row, members), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
