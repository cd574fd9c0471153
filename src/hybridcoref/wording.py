"""Putting users' text, and numbers of things, into what we show."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text whose control characters are spelled out, so that a terminal cannot obey them."""
    return _CONTROLS.sub(lambda match: f"\\x{ord(match[0]):02x}", text.replace("\r\n", "\n"))


def sure(probability: float) -> str:
    """Only a rule is certain, so this never rounds to 100%."""
    return f"{min(probability, 0.99):.0%} sure"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
