"""Lexicons"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import cast

import numpy as np

from hybridcoref.analysis import lexicon, similarity, wordnet
from hybridcoref.language.primitives.registry import Numbers, Strings, Truths, primitive


def _share(look_up: Callable[[str, str], float | None], words: str, kind: str) -> float | None:
    return look_up(words, kind) if kind in lexicon.KINDS else None


@primitive()
def pronoun_share(phrase: str, kind: str) -> float | None:
    """The share of "masculine", "feminine", "neuter" or "plural" pronouns for it in news text."""
    return _share(lexicon.pronoun_share, phrase, kind)


@primitive()
def first_word_share(word: str, kind: str) -> float | None:
    """As `pronoun_share`, over the phrases that begin with the word."""
    return _share(lexicon.first_word_share, word, kind)


@primitive()
def last_word_share(word: str, kind: str) -> float | None:
    """As `pronoun_share`, over the phrases that end in the word."""
    return _share(lexicon.last_word_share, word, kind)


for _look_up in (
    lexicon.phrase_count,
    lexicon.word_count,
    lexicon.female_share,
    lexicon.name_count,
    wordnet.noun_class,
    wordnet.noun_classes,
    wordnet.related_nouns,
):
    primitive()(_look_up)


@primitive()
def senses(lemma: str) -> list[str] | None:
    """The noun's WordNet synsets, such as "bank.n.01", the most frequent first."""
    synsets = wordnet.senses(lemma)
    return None if synsets is None else [wordnet.synset_name(synset) for synset in synsets]


@primitive()
def hypernyms(synset: str) -> list[str] | None:
    """The synset and all those above it, the nearest first."""
    return list(map(wordnet.synset_name, _upwards(synset))) or None


@lru_cache(maxsize=65536)
def _upwards(synset: str) -> tuple[int, ...]:
    if (number := wordnet.synset_named(synset)) is None:
        return ()
    distances = {number: 0} | wordnet.hypernyms(number)
    return tuple(sorted(distances, key=distances.__getitem__))


@primitive()
@lru_cache(maxsize=65536)
def hypernym_at(synset: str, depth: int) -> str | None:
    """The nearest of `hypernyms` that lies no deeper than this."""
    shallow = (above for above in _upwards(synset) if wordnet.depth(above) <= depth)
    return next(map(wordnet.synset_name, shallow), None)


@primitive()
@lru_cache(maxsize=65536)
def is_kind_of(synset: str, general: str) -> bool:
    """Whether the second synset is among the `hypernyms` of the first."""
    return wordnet.synset_named(general) in _upwards(synset)


@primitive()
def synset_depth(synset: str) -> int | None:
    """How many links it lies below "entity.n.01"."""
    return None if (number := wordnet.synset_named(synset)) is None else wordnet.depth(number)


@primitive()
def is_instance(synset: str) -> bool | None:
    """Whether it is an individual, such as Corsica, and not a kind of thing."""
    return None if (number := wordnet.synset_named(synset)) is None else wordnet.is_instance(number)


def _measure(measure: Callable[..., Numbers], summary: str, best: bool) -> None:
    def compare(one: Sequence[str], other: Sequence[str]) -> Numbers:
        return measure(one, other, best)

    compare.__doc__ = f"{summary}, by the two nouns' {'closest' if best else 'first'} senses."
    primitive(measure.__name__ + ("_best" if best else ""), batched=True)(compare)


for _best in (False, True):
    _measure(similarity.node_distance, "The links between them in WordNet (0 for synonyms)", _best)
    _measure(similarity.leacock_chodorow, "Leacock and Chodorow's similarity", _best)
    _measure(similarity.resnik, "Resnik's similarity", _best)
    _measure(similarity.lin, "Lin's similarity", _best)
    _measure(similarity.jiang_conrath, "Jiang and Conrath's similarity", _best)


@primitive(batched=True)
def common_hypernym(one: Sequence[str], other: Sequence[str]) -> Strings:
    """The synset at the top of the shortest path between two nouns' first senses."""
    synsets, rows = np.unique(similarity.common_hypernym(one, other), return_inverse=True)
    names = [None if np.isnan(synset) else wordnet.synset_name(int(synset)) for synset in synsets]
    return cast(Strings, np.array(names, object).take(rows))


@primitive()
def hypernym_distance(synset: str, above: str) -> int | None:
    """How many links lead up from the first synset to the second."""
    if (lower := wordnet.synset_named(synset)) is None:
        return None
    upper = wordnet.synset_named(above)
    return None if upper is None else ({lower: 0} | wordnet.hypernyms(lower)).get(upper)


def _truths(flags: Numbers) -> Truths:
    return cast(Truths, np.array([False, True, None]).take(np.nan_to_num(flags, nan=2).astype(int)))


@primitive(batched=True)
def is_hypernym(general: Sequence[str], specific: Sequence[str]) -> Truths:
    """Whether the first noun's first sense is above the second's, at any distance."""
    return _truths(similarity.is_hypernym(general, specific))


@primitive(batched=True)
def is_hypernym_best(general: Sequence[str], specific: Sequence[str]) -> Truths:
    """Whether any sense of the first noun is above any sense of the second."""
    return _truths(similarity.is_hypernym(general, specific, best=True))
