"""A parse from a corpus's own words and trees, to measure the rules apart from the parser."""

from itertools import groupby

import numpy as np

from hybridcoref.analysis.cleaning import paragraph_numbers, plain, renumbered
from hybridcoref.analysis.headrules import Dependencies
from hybridcoref.analysis.parse import Indexes, Parse
from hybridcoref.analysis.parsing import one_tree_each
from hybridcoref.analysis.penn import ESCAPES, read_forest
from hybridcoref.analysis.tagset import default_lemma, universal_pos
from hybridcoref.analysis.universal import Conversion
from hybridcoref.document import Document, Token
from hybridcoref.errors import InputError

_NO_TREES = "has no syntax trees. Use a corpus in CoNLL-U, or in CoNLL-2012 with parse bits"
_ESCAPED = str.maketrans(ESCAPES | {" ": "_"})


def gold_parse(document: Document, automatic: Parse) -> Parse:
    """Names, and any tags or lemmas that the corpus lacks, come from the automatic parse."""
    tokens, text = document.tokens, plain(document.text)
    has_dependencies = all(token.head is not None and token.relation for token in tokens)
    has_trees = has_dependencies or all(token.parse_bit for token in tokens)
    if not has_trees or (len(automatic) and not tokens):
        raise _fault(document, _NO_TREES)
    starts, ends, numbers = (
        np.array([getattr(token, name) for token in tokens], np.intp)
        for name in ("start", "end", "sentence")
    )
    sentences, forms = renumbered(numbers), [text[token.start : token.end] for token in tokens]
    twins = _twins(automatic, starts)
    tags, lemmas = _tags_and_lemmas(tokens, forms, automatic, twins)
    brackets = () if has_dependencies else _brackets(tokens, forms, tags)
    found = (
        _from_dependencies(document, lemmas, tags, forms)
        if has_dependencies
        else _from_brackets(document, brackets, lemmas)
    )
    pos = [
        token.pos or universal_pos(*word)
        for token, *word in zip(tokens, forms, tags, found.relations, strict=True)
    ]
    heads, relations = one_tree_each(np.array(found.heads, np.intp), found.relations, sentences)
    names = np.append(automatic.entities, -1)[twins]
    runs = renumbered(names) + sentences
    return Parse(
        document.text, starts, ends, forms, lemmas, pos, tags, relations, heads, sentences,
        paragraphs=paragraph_numbers(document.text, starts)[np.searchsorted(sentences, sentences)],
        entity_types=[automatic.entity_types[name] if name >= 0 else "" for name in names],
        entities=np.where(names >= 0, np.searchsorted(runs, runs), -1),
        brackets=brackets,
    )  # fmt: skip


def _twins(automatic: Parse, starts: Indexes) -> Indexes:
    """The automatic word in which each gold word starts, or -1."""
    twins = np.searchsorted(automatic.starts, starts, side="right") - 1
    return np.where(starts < np.append(automatic.ends, 0)[twins], twins, -1)


def _tags_and_lemmas(
    tokens: tuple[Token, ...], forms: list[str], automatic: Parse, twins: Indexes
) -> tuple[list[str], list[str]]:
    tags, lemmas = [], []
    for token, form, twin in zip(tokens, forms, twins.tolist(), strict=True):
        same = twin >= 0 and automatic.forms[twin] == form
        tag = token.tag or (automatic.tags[twin] if twin >= 0 else "XX")
        tags.append(tag)
        lemmas.append(token.lemma or (automatic.lemmas[twin] if same else default_lemma(form, tag)))
    return tags, lemmas


def _from_dependencies(
    document: Document, lemmas: list[str], tags: list[str], forms: list[str]
) -> Conversion:
    tokens = document.tokens
    heads = [token.head or 0 for token in tokens]
    if not _are_trees(heads):
        raise _fault(document, "has a word whose heads do not lead to a root")
    relations = [token.relation or "dep" for token in tokens]
    pos = [
        token.pos or universal_pos(*word)
        for token, *word in zip(tokens, forms, tags, relations, strict=True)
    ]
    return Conversion(heads, relations, lemmas, pos, tags)


def _are_trees(heads: list[int]) -> bool:
    above = np.array([*heads, -1])
    if above.min() < -1 or above.max() >= len(heads):
        return False
    for _ in range(len(heads).bit_length()):  # each round doubles the distance
        above = above[above]
    return bool((above == -1).all())


def _brackets(tokens: tuple[Token, ...], forms: list[str], tags: list[str]) -> tuple[str, ...]:
    leaves = (
        f" ({tag.translate(_ESCAPED)} {form.translate(_ESCAPED) or '_'})"
        for form, tag in zip(forms, tags, strict=True)
    )
    return tuple(
        "".join((token.parse_bit or "").replace("*", next(leaves)) for token in sentence)
        for _, sentence in groupby(tokens, key=lambda token: token.sentence)
    )


def _from_brackets(
    document: Document, brackets: tuple[str, ...], lemmas: list[str]
) -> Dependencies:
    try:
        forest = read_forest(" ".join(brackets))
    except ValueError as error:
        raise _fault(document, f"has faulty parse bits: {error}") from None
    if not forest.phrases:
        raise _fault(document, _NO_TREES)
    sizes = np.unique([token.sentence for token in document.tokens], return_counts=True)[1]
    if [root.last + 1 - root.first for root in forest.roots] != sizes.tolist():
        raise _fault(document, "has parse bits that do not make one tree of each sentence")
    return Dependencies(forest, lemmas)


def _fault(document: Document, cause: str) -> InputError:
    return InputError(f"{document.id or 'The document'} {cause}")
