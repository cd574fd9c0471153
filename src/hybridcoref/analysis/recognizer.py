"""The stock model's named entity recognizer, with the same weights and moves, over whole batches.

spaCy steps through a text word by word, and tests every move at each. But outside a name the next
move depends only on the word, so here all such moves are scored at once. Then every name that one
of them begins is grown, in step with the others, until it ends.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from hybridcoref.analysis.encoder import Floats, fast_encoder
from hybridcoref.analysis.parse import Indexes

Flags = NDArray[np.bool_]
# The scorer reads three words: the next one, and the first and last so far of the open name.
NEXT, FIRST, PREVIOUS = range(3)


class Recognizer:
    def __init__(self, stock: Any) -> None:
        tok2vec, _, self._narrow = stock.model.get_ref("tok2vec").layers
        self._encode, self._upper = fast_encoder(tok2vec), stock.model.get_ref("upper")
        lower = stock.model.get_ref("lower")
        self._gemm, self._pieces = lower.ops.gemm, lower.get_dim("nP")
        self._weights = lower.get_param("W").reshape(3, -1, lower.get_dim("nI"))
        self._absent, self._bias = lower.get_param("pad").reshape(3, -1), lower.get_param("b")

        # Begin, In, Last and Unit moves have a label, as in "B-PERSON". The other is "O".
        names = [stock.moves.get_class_name(move) for move in range(stock.moves.n_moves)]
        self._labels = [name[2:] for name in names]
        kinds = np.array([name[0] if name[2:] or name == "O" else "" for name in names])
        self._begins, self._units, self._out = kinds == "B", kinds == "U", kinds == "O"
        numbers = {name: move for move, name in enumerate(names)}
        self._ins, self._lasts = (
            np.array([numbers.get(f"{kind}-{label}", -1) for label in self._labels])
            for kind in "IL"
        )

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        waiting = iter(docs)
        while batch := list(islice(waiting, batch_size)):
            if filled := [doc for doc in batch if len(doc)]:
                self._annotate(filled)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        vectors = self._narrow.predict(np.concatenate(self._encode.predict(docs)))
        flags = np.concatenate([doc.to_array(["SENT_START", "IS_SPACE"]) for doc in docs]) == 1
        edges = np.cumsum([0, *map(len, docs)])
        ends_sentence = np.roll(flags[:, 0], -1)
        ends_sentence[edges[1:] - 1] = True
        firsts, lasts, moves = self._candidates(vectors, ends_sentence, flags[:, 1])
        owners = np.searchsorted(edges, firsts, side="right") - 1
        found: list[list[Span]] = [[] for _ in docs]
        free = 0
        for first, last, move, owner in np.stack([firsts, lasts, moves, owners], axis=1).tolist():
            if first >= free:  # or else an earlier name covers it
                start, free = first - edges[owner], last + 1
                span = Span(docs[owner], start, start + free - first, self._labels[move])
                found[owner].append(span)
        for doc, spans in zip(docs, found, strict=True):
            doc.set_ents(spans)

    def _candidates(
        self, vectors: Floats, ends_sentence: Flags, is_space: Flags
    ) -> tuple[Indexes, Indexes, Indexes]:
        """The first word, last word and first move of each name that would start outside one."""
        as_next = self._read(vectors, NEXT)
        scores = self._scores(as_next + self._absent[FIRST] + self._absent[PREVIOUS])
        allowed = self._units | self._begins & ~ends_sentence[:, None]
        moves = np.where(self._out | allowed & ~is_space[:, None], scores, -np.inf).argmax(axis=1)
        firsts = np.flatnonzero(~self._out[moves])
        moves, lasts = moves[firsts], firsts.copy()
        as_first = self._read(vectors[firsts], FIRST)
        growing = np.flatnonzero(self._begins[moves])
        while len(growing):
            lasts[growing] += 1
            words, rows, begun = lasts[growing], np.arange(len(growing)), moves[growing]
            as_previous = self._read(vectors[words - 1], PREVIOUS)
            scores = self._scores(as_next[words] + as_first[growing] + as_previous)
            goes_on = scores[rows, self._ins[begun]] >= scores[rows, self._lasts[begun]]
            growing = growing[goes_on & ~ends_sentence[words]]
        return firsts, lasts, moves

    def _read(self, vectors: Floats, role: int) -> Floats:
        hidden: Floats = self._gemm(vectors, self._weights[role], trans2=True)
        return hidden

    def _scores(self, hidden: Floats) -> Floats:
        hidden = hidden + self._bias.ravel()
        best = np.maximum.reduce(
            [hidden[:, piece :: self._pieces] for piece in range(self._pieces)]
        )
        scores: Floats = self._upper.predict(best)
        return scores
