"""What is known of the gender, number and frequency of a word or phrase.

Case does not matter, and None means unknown. Shares are from 0 to 1, and counts are within 5%.
"""

import re
import unicodedata
from functools import lru_cache

from hybridcoref.analysis.tables import column, strings

KINDS = ("masculine", "feminine", "neuter", "plural")
# Each number is stored in one byte: a share in hundredths, and a count on a logarithmic scale.
SHARE_STEPS = 100
STEPS_PER_DOUBLING = 8

_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=65536)
def pronoun_share(phrase: str, kind: str) -> float | None:
    """How many of the pronouns that refer to this phrase in news text are of the kind."""
    place, row = KINDS.index(kind), _phrase_row(phrase)
    if row is None or not column("gender", "counts")[row]:
        return None
    return int(column("gender", "shares")[place, row]) / SHARE_STEPS


def first_word_share(word: str, kind: str) -> float | None:
    """The pronoun share over all longer phrases that begin with the word."""
    return pronoun_share(f"{word} !", kind)


def last_word_share(word: str, kind: str) -> float | None:
    """The pronoun share over all longer phrases that end in the word."""
    return pronoun_share(f"! {word}", kind)


def phrase_count(phrase: str) -> int | None:
    """How many pronouns the phrase's shares rest on."""
    return _count("gender", "counts", _phrase_row(phrase))


def word_count(word: str) -> int | None:
    """How often the word occurs in any of the counted noun phrases."""
    return _count("gender", "word_counts", _phrase_row(word))


def female_share(name: str) -> float | None:
    """How many of the people given this first name in the United States are female."""
    row = _name_row(name)
    return None if row is None else int(column("names", "shares")[row]) / SHARE_STEPS


def name_count(name: str) -> int | None:
    """How many people were given this first name in the United States."""
    return _count("names", "counts", _name_row(name))


@lru_cache(maxsize=65536)
def _phrase_row(phrase: str) -> int | None:
    return strings("gender", "keys").find(_DIGITS.sub("#", " ".join(phrase.lower().split())))


@lru_cache(maxsize=65536)
def _name_row(name: str) -> int | None:
    # The source spells names without accents, hyphens or spaces.
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", name.lower()))
    return strings("names", "keys").find("".join(letters))


def _count(table: str, name: str, row: int | None) -> int | None:
    steps = 0 if row is None else int(column(table, name)[row])
    return round(2 ** (steps / STEPS_PER_DOUBLING)) if steps else None
