"""The stock model's convolutional encoder, with the same weights, several times as fast.

Thinc's layers are general and keep what training needs. This one only predicts. It embeds each
distinct word once, and multiplies with NumPy's BLAS instead of Thinc's.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

Floats = NDArray[np.float32]
Layer = Model[Any, Any]

LAYER_NORM_EPSILON = 1e-8  # Thinc's
REMEMBERED_WORDS = 20_000  # about 10 MB


def fast_encoder(tok2vec: Layer) -> Layer:
    """A stand-in for a Tok2Vec made of a MultiHashEmbed and a MaxoutWindowEncoder."""
    features, _, *embedding, _ = tok2vec.get_ref("embed").layers
    attributes, width = features.attrs["columns"], tok2vec.get_dim("nO")
    vectors_of = _Embedding(*(layer.layers[0] for layer in embedding))
    convolutions = [_Convolution(layer) for layer in tok2vec.get_ref("encode").layers[0].layers]
    # The model was trained with blank words around each Doc. So many of them affect the result.
    margin = len(convolutions) - 1

    def forward(model: Layer, docs: list[Doc], is_train: bool) -> tuple[list[Floats], Any]:
        vectors = vectors_of(np.concatenate([doc.to_array(attributes) for doc in docs]))
        lengths = np.array([len(doc) for doc in docs])
        edges = np.append(0, np.cumsum(lengths + 2 * margin)).tolist()
        margins_before = np.repeat(2 * np.arange(len(docs)) + 1, lengths)
        places = 1 + np.arange(len(vectors)) + margin * margins_before
        words = np.zeros((width, edges[-1] + 2), np.float32)
        words[:, places] = vectors.T
        for convolution in convolutions:
            words[:, 1:-1] += convolution(words, edges)
        return np.split(np.ascontiguousarray(words[:, places].T), np.cumsum(lengths[:-1])), None

    return Model("fast_encoder", forward, dims={"nO": width})


class _Embedding:
    """A word's vector before any context, from the hashes of its form, shape and affixes."""

    def __init__(self, embed: Layer, mix: Layer) -> None:
        self._embed, self._mix = embed, mix
        self._known: dict[bytes, bytes] = {}

    def __call__(self, rows: NDArray[np.uint64]) -> Floats:
        if len(known := self._known) > REMEMBERED_WORDS:
            known = self._known = {}  # another thread may still read the old one
        keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            vectors = self._mix.predict(self._embed.predict(rows[list(new.values())]))
            known.update(zip(new, map(bytes, vectors), strict=True))
        width = self._mix.get_dim("nO")
        return np.frombuffer(b"".join(map(known.__getitem__, keys)), np.float32).reshape(-1, width)


class _Convolution:
    """A normalised maxout over each word and its two neighbours. Each word is a column."""

    def __init__(self, layer: Layer) -> None:
        nodes = {node.name: node for node in layer.walk()}
        maxout, norm = nodes["maxout"], nodes["layernorm"]
        weights = np.asarray(maxout.get_param("W"))
        self.width, self.pieces, inputs = weights.shape
        # With each piece in a block of its own, the maximum runs over whole blocks.
        self.weights = weights.transpose(1, 0, 2).reshape(-1, inputs)
        self.biases = np.asarray(maxout.get_param("b")).T.reshape(-1, 1)
        self.scales, self.shifts = (np.asarray(norm.get_param(p))[:, None] for p in ("G", "b"))

    def __call__(self, words: Floats, edges: list[int]) -> Floats:
        windows = np.concatenate([words[:, :-2], words[:, 1:-1], words[:, 2:]])
        pieces = np.empty((len(self.weights), edges[-1]), np.float32)
        # BLAS rounds a column by its place. One product for each Doc keeps the batch out of it.
        for start, end in pairwise(edges):
            np.matmul(self.weights, windows[:, start:end], out=pieces[:, start:end])
        pieces += self.biases
        best: Floats = pieces.reshape(self.pieces, self.width, -1).max(axis=0)
        best -= best.sum(axis=0) / self.width
        best /= np.sqrt(np.square(best).sum(axis=0) / self.width + LAYER_NORM_EPSILON)
        best *= self.scales
        best += self.shifts
        return best
