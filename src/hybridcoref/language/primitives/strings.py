"""Strings"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, cast

import numpy as np

from hybridcoref.language.primitives.registry import Truths, primitive
from hybridcoref.language.values import built

_PUNCTUATION = re.compile(r"[^\w\s]|_")


def _array(strings: Sequence[str]) -> Any:
    return np.array(strings, np.dtypes.StringDType())


@primitive()
def as_written(text: str) -> str:
    """The string itself, for a family that also lists changes to it."""
    return text


@primitive("no_case")
@primitive()
def lower(text: str) -> str:
    """In lower case."""
    return text.lower()


@primitive()
def upper(text: str) -> str:
    """In capitals."""
    return text.upper()


@primitive()
def no_punct(text: str) -> str:
    """Without punctuation."""
    return " ".join(_PUNCTUATION.sub("", text).split())


@primitive()
def punct_apart(text: str) -> str:
    """With spaces around each punctuation mark, so that it counts as a word."""
    return " ".join(_PUNCTUATION.sub(r" \g<0> ", text).split())


@primitive()
def letters(text: str) -> str:
    """Its letters alone."""
    return "".join(filter(str.isalpha, text))


@primitive()
def capitals(text: str) -> str:
    """Its capital letters alone."""
    return "".join(filter(str.isupper, text))


@primitive()
def digits(text: str) -> str:
    """Its digits alone."""
    return "".join(filter(str.isdigit, text))


@primitive()
def letter_case(text: str) -> str:
    """One of "upper", "lower", "title" (the first letter is a capital), "mixed" and "none"."""
    if text.islower():
        return "lower"
    if text.isupper() and len(text) > 1:
        return "upper"
    return "title" if text[:1].isupper() else "none" if text == text.lower() else "mixed"


@primitive()
def length(text: str) -> int:
    """How many characters it has."""
    return len(text)


@primitive()
def prefix(text: str, length: int) -> str:
    """Its first characters. A negative length says how many to leave off."""
    return text[:length]


@primitive()
def suffix(text: str, length: int) -> str:
    """Its last characters. A negative length says how many to leave off."""
    return text[-length:] if length else ""


@primitive()
def split(text: str) -> list[str]:
    """Its pieces between spaces."""
    return text.split()


@primitive()
def concat(pieces: list[str | None]) -> str | None:
    """The known strings run together, as in initials."""
    return built("", list(filter(None, pieces)))


@primitive()
def spaced(pieces: list[str | None]) -> str | None:
    """The known strings with spaces between them."""
    return built(" ", list(filter(None, pieces)))


@primitive("+", batched=True)
def joined(left: Sequence[str], right: Sequence[str]) -> Sequence[str | None]:
    return [built("", pieces) for pieces in zip(left, right, strict=True)]


@primitive()
def like(text: str, pattern: str) -> bool:
    """Whether it fits a pattern in which `*` is any text, `?` any character, `[a-z]` a range."""
    return fnmatchcase(text, pattern)


@primitive(batched=True)
def starts_with(text: Sequence[str], start: Sequence[str]) -> Truths:
    """Whether the first string begins with the second."""
    return cast(Truths, np.strings.startswith(_array(text), _array(start)))


@primitive(batched=True)
def ends_with(text: Sequence[str], end: Sequence[str]) -> Truths:
    """Whether the first string ends with the second."""
    return cast(Truths, np.strings.endswith(_array(text), _array(end)))


@primitive("in", batched=True)
def inside(part: Sequence[str], text: Sequence[str]) -> Truths:
    return cast(Truths, np.strings.find(_array(text), _array(part)) >= 0)
