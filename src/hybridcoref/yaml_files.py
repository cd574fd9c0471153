"""Reads profiles, studies and lists of entities, any of which may be a stranger's."""

from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import ConstructorError

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.language.sources import limited_text

# What PyYAML lets through from a value such as 2001-13-45 or !!bool x.
_SLIPS = (RecursionError, ValueError, LookupError, AttributeError, OverflowError, TypeError)


def read_yaml(path: Path, limit: int, *, typed: bool = True) -> Any:
    """Unless it is `typed`, every value is a string. No message quotes what the file holds."""
    text = limited_text(path, limit)
    try:
        _check_size(text, path, limit)
        return yaml.safe_load(text) if typed else yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        problem = "a bad tag or key" if isinstance(error, ConstructorError) else error.problem
        raise InputError.at(path, _line(error.problem_mark), f"not valid YAML: {problem}") from None
    except (yaml.YAMLError, *_SLIPS):
        raise InputError(f"{path}: not valid YAML") from None


def _check_size(text: str, path: Path, limit: int) -> None:
    """A few aliases can stand for billions of values, so each counts as what it stands for."""
    size, anchored = 0, dict[str | None, int]()
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            anchored[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) or 1
            size += anchored[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += anchored.get(event.anchor, limit + 1)
        line = _line(event.start_mark)
        if size > limit:
            cause = f"an alias (*name) stands for nothing, or for more than {limit:,} bytes in all"
            raise InputError.at(path, line, cause)
        if len(unclosed) > limits.NESTING:
            raise InputError.at(path, line, f"this is nested more than {limits.NESTING} deep")


def _line(mark: Any) -> int:
    return int(mark.line) + 1 if mark else 1
