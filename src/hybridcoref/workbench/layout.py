"""Reports as lines of text or as JSON. Nothing in users' text is read as markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from hybridcoref.document import Mention
from hybridcoref.wording import printable
from hybridcoref.workbench.excerpts import Excerpt

Part = str | tuple[str, str] | Excerpt  # plain, with a style, or with marked mentions
Lines = Iterator[Text]
MARK = "bold cyan"


def line(*parts: Part, indent: int = 0) -> Text:
    made = Text(" " * indent)
    for part in parts:
        if isinstance(part, Excerpt):
            depth = 0
            for text, edge in part.pieces():
                made.append(printable(text), MARK if depth else None).append(edge, MARK)
                depth += 1 if edge == "[" else -1
        else:
            text, style = (part, "") if isinstance(part, str) else part
            made.append(printable(text), style)
    return made


def heading(text: str, style: str = "") -> Text:
    return line((text, f"bold {style}"))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], indent: int = 0) -> Lines:
    """The first column is set to the left, and the others to the right."""
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        rest = (f"  {gap}{cell}" for gap, cell in zip(gaps[1:], row[1:], strict=True))
        text = (row[0] + gaps[0] + "".join(rest)).rstrip()
        yield line((text, "dim" if row is cells[0] else ""), indent=indent)


def more(hidden: int, option: str) -> Lines:
    if hidden > 0:
        yield line((f"… and {hidden:,} more, which {option} shows", "dim"), indent=2)


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def as_json(value: Any) -> Any:
    if isinstance(value, Excerpt):
        return str(value)
    if isinstance(value, Mention):
        return {"start": value.start, "end": value.end, "text": value.text}
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
