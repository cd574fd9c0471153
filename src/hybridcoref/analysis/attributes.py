"""The stock model's attribute ruler and lemmatizer, as one component that remembers its answers.

spaCy's matcher tries some 180 patterns on every word. Here each step of a pattern is a bit, and
each form, tag and relation has a mask of the steps that allow it. That covers the stock patterns,
which test a word and at most one neighbour. Only the part of speech and the lemma are set.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, POS  # type: ignore[import-not-found]
from spacy.pipeline import AttributeRuler, Lemmatizer
from spacy.strings import StringStore
from spacy.tokens import Doc

Step = dict[str, Any]


class WordAttributes:
    def __init__(self, ruler: AttributeRuler, lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = lemmatizer
        rules: list[Any] = ruler.patterns
        patterns = [
            (dict(enumerate(pattern, -rule["index"])), effect)
            for rule, effect in zip(rules, ruler.attrs, strict=True)
            for pattern in rule["patterns"]
        ]
        self._effects = [effect for _, effect in patterns]
        # The low bits are for the word that each pattern changes; then the one before and after.
        steps = [pattern.get(offset, {}) for offset in (0, -1, 1) for pattern, _ in patterns]
        self._masks = [_masks(steps, name, ruler.vocab.strings) for name in ("LOWER", "TAG", "DEP")]
        self._no_word = _mask(not step for step in steps)
        self._effect = cache(self._combined_effect)
        self._answers: dict[tuple[int, int], tuple[int, int]] = {}

    def __call__(self, doc: Doc) -> Doc:
        columns = doc.to_array(["ORTH", "LOWER", "TAG", "DEP"]).T.tolist()
        keys = list(zip(columns[0], self._matches(*columns[1:]), strict=True))
        answers = self._answers
        for place, key in enumerate(keys):
            if key not in answers:
                answers[key] = self._answer(doc[place], self._effect(key[1]))
        rows: Any = np.array([answers[key] for key in keys], np.uint64).reshape(-1, 2)
        return doc.from_array([POS, LEMMA], rows)

    def _matches(self, *columns: list[int]) -> list[int]:
        """For each word, the mask of the patterns that change it."""
        allowed = zip(*map(map, self._masks, columns, strict=True), strict=True)
        fits = [self._no_word, *(form & tag & dep for form, tag, dep in allowed), self._no_word]
        size = len(self._effects)
        return [
            word & before >> size & after >> 2 * size
            for before, word, after in zip(fits, fits[1:], fits[2:], strict=False)
        ]

    def _combined_effect(self, matches: int) -> dict[int, int]:
        matched = (effect for bit, effect in enumerate(self._effects) if matches >> bit & 1)
        return {name: value for effect in matched for name, value in effect.items()}

    def _answer(self, token: Any, effect: dict[int, int]) -> tuple[int, int]:
        token.pos = effect.get(POS, 0)
        if LEMMA in effect:
            return token.pos, effect[LEMMA]
        token.set_morph(effect.get(MORPH))
        lemma = self._lemmatizer.lemmatize(token)[0]
        token.set_morph(None)
        return token.pos, token.vocab.strings.add(lemma)


def _masks(steps: list[Step], attribute: str, strings: StringStore) -> Callable[[int], int]:
    """A function from the attribute's value to the mask of the steps that allow it."""
    tests = [step.get(attribute, {}) for step in steps]
    tests = [{"IN": [test]} if isinstance(test, str) else test for test in tests]
    named = {value for test in tests for value in test.get("IN", []) + test.get("NOT_IN", [])}
    expressions = [test["REGEX"] for test in tests if "REGEX" in test]
    # The ruler's tests for white space come with the form.
    spaces = [step.get("IS_SPACE") if attribute == "LOWER" else None for step in steps]

    def exact(value: str) -> int:
        pairs = zip(tests, spaces, strict=True)
        return _mask(_allows(t, value) and space in (None, value.isspace()) for t, space in pairs)

    special, ordinary = re.compile("|".join([r"^\s", *expressions])), exact("\0")

    @cache
    def mask(key: int) -> int:
        value = strings[key]
        return exact(value) if value in named or special.search(value) else ordinary

    return mask


def _allows(test: dict[str, Any], value: str) -> bool:
    return not test or (
        value in test.get("IN", [value])
        and value not in test.get("NOT_IN", [])
        and re.search(test.get("REGEX", ""), value) is not None
    )


def _mask(bits: Iterable[bool]) -> int:
    return sum(1 << place for place, bit in enumerate(bits) if bit)
