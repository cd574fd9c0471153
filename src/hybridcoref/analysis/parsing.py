"""Running spaCy over documents, and turning what it finds into columns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import cast

import numpy as np
from numpy.typing import NDArray
lazy from spacy.language import Language
lazy from spacy.strings import StringStore
lazy from spacy.tokens import Doc

from hybridcoref.analysis.cleaning import Passage, paragraph_numbers, passages, plain, renumbered
from hybridcoref.analysis.parse import Indexes, Parse
from hybridcoref.document import Document, Token
from hybridcoref.errors import PipelineError

BATCH_CHARACTERS = 20_000
BATCH_TEXTS = 256

# A table has one row for each word and these columns. HEAD is an offset from the word.
_ATTRIBUTES = ["IDX", "LENGTH", "HEAD", "SENT_START", "ENT_IOB", "IS_SPACE"]
_ATTRIBUTES += ["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"]
_START, _END, _HEAD, _SENT_START, _IOB, _IS_SPACE, *_STRINGS = range(len(_ATTRIBUTES))
_INSIDE_ENTITY, _BEGINS_ENTITY = 1, 3
Table = NDArray[np.int64]


def parse_documents(
    nlp: Language, documents: Iterable[Document]
) -> Iterator[tuple[Document, Parse]]:
    """Each document with its parse, in order. Short documents share a batch."""
    for group in batches(documents):
        cut = [list(passages(document)) for document in group]
        tables = _tables(nlp, (passage for parts in cut for passage in parts))
        for document, parts in zip(group, cut, strict=True):
            rows = [np.empty((0, len(_ATTRIBUTES)), np.int64), *islice(tables, len(parts))]
            yield document, _parse(document.text, np.concatenate(rows), nlp.vocab.strings)


def from_doc(doc: Doc) -> Parse:
    """The parse of a Doc that the user's own pipeline made. The Doc is left as it is."""
    for label, what, part in (("DEP", "dependency parse", "parser"), ("TAG", "tags", "tagger")):
        if len(doc) and not doc.has_annotation(label):
            raise PipelineError(f"This Doc has no {what}. Run a pipeline with a {part} first")
    parse = _parse(doc.text, _table(doc), doc.vocab.strings)
    straight = cache(plain)
    return replace(
        parse, forms=list(map(straight, parse.forms)), lemmas=list(map(straight, parse.lemmas))
    )


def tokens_of(parse: Parse) -> tuple[Token, ...]:
    """The words as a corpus holds them. Heads and relations are left out: ours are not UD's."""
    offsets = parse.starts.tolist(), parse.ends.tolist(), parse.sentences.tolist()
    return tuple(map(Token, *offsets, parse.lemmas, parse.pos, parse.tags, strict=True))


def batches[Text: (Document, Passage)](items: Iterable[Text]) -> Iterator[list[Text]]:
    batch: list[Text] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text)
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_TEXTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _tables(nlp: Language, parts: Iterable[Passage]) -> Iterator[Table]:
    for batch in batches(parts):
        for passage, doc in zip(batch, nlp.pipe([part.text for part in batch]), strict=True):
            table = _table(doc)
            table[:, _START] = passage.origins[table[:, _START]]
            table[:, _END] = passage.origins[table[:, _END] - 1] + 1
            yield table


def _table(doc: Doc) -> Table:
    table: Table = doc.to_array(_ATTRIBUTES).view(np.int64)  # type: ignore[arg-type]
    table[:, _END] += table[:, _START]
    table[:1, _SENT_START] = 1
    return table


def _parse(text: str, table: Table, strings: StringStore) -> Parse:
    is_word = table[:, _IS_SPACE] == 0
    words = table[is_word]
    name = cast(Callable[[int], str], cache(strings.__getitem__))
    forms, lemmas, pos, tags, relations, entity_types = (
        list(map(name, column)) for column in words[:, _STRINGS].T.view(np.uint64).tolist()
    )
    starts, ends = words[:, _START].copy(), words[:, _END].copy()
    paragraphs = paragraph_numbers(text, starts)
    sentences = renumbered(np.cumsum(table[:, _SENT_START] == 1)[is_word] + paragraphs)
    heads, relations = one_tree_each(_heads(table, is_word), relations, sentences)
    entities = _entities(table[:, _IOB], is_word, sentences)
    return Parse(
        text, starts, ends, forms, lemmas, pos, tags, relations,
        heads, sentences, paragraphs, entity_types, entities,
    )  # fmt: skip


def _heads(table: Table, is_word: NDArray[np.bool_]) -> Indexes:
    """Heads as word numbers. What depends on white space takes that token's head instead."""
    heads = np.where(table[:, _HEAD] == 0, -1, np.arange(len(table)) + table[:, _HEAD])
    while (spaced := (heads >= 0) & ~is_word[heads]).any():
        heads[spaced] = heads[heads[spaced]]
    return np.where(heads < 0, -1, np.cumsum(is_word)[heads] - 1)[is_word]


def _entities(iob: Table, is_word: NDArray[np.bool_], sentences: Indexes) -> Indexes:
    runs = np.cumsum(iob != _INSIDE_ENTITY)[is_word] + sentences
    named = (iob == _INSIDE_ENTITY) | (iob == _BEGINS_ENTITY)
    return np.where(named[is_word], np.searchsorted(runs, runs), -1)


def one_tree_each(
    heads: Indexes, relations: list[str], sentences: Indexes
) -> tuple[Indexes, list[str]]:
    """Give each sentence one root, which adopts the words whose heads are not in the sentence."""
    heads, relations = heads.copy(), relations.copy()
    loose = np.flatnonzero((heads < 0) | (sentences[heads] != sentences)).tolist()
    roots: dict[int, int] = {}
    for word in sorted(loose, key=lambda w: (relations[w] != "ROOT", relations[w] == "punct")):
        root = roots.setdefault(sentences[word], word)
        if word == root:
            heads[word], relations[word] = -1, "ROOT"
        else:
            heads[word], relations[word] = root, "punct" if relations[word] == "punct" else "dep"
    return heads, relations
