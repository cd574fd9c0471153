import numpy as np
import pytest
from scipy.sparse import csr_array

from hybridcoref.scoring.encoding import Inputs
from hybridcoref.training.ranking import Batch, Options, gradients, initial_weights


@pytest.mark.parametrize("kept", [1, 0.75])
def test_gradients_agree_with_finite_differences(kept):
    random = np.random.default_rng(0)
    anaphors, antecedents = np.tril_indices(5, -1)
    mentions, pairs = (csr_array(random.random((n, 4)) < 0.6, dtype=float) for n in (5, 10))
    inputs = Inputs(mentions, pairs, anaphors, antecedents)
    batch = Batch(inputs, (antecedents % 2 == 0) & (anaphors > 2), 1.0 + anaphors % 2)
    shapes = initial_weights(
        inputs, Options(mention_width=5, first_width=4, second_width=3), random
    )
    weights = {name: random.normal(0.3, 0.5, array.shape) for name, array in shapes.items()}

    def dropout(layer):
        return layer * (np.random.default_rng(1).random(layer.shape) < kept) / kept

    def loss(name, place, step):
        moved = weights[name].copy()
        moved[place] += step
        return gradients(weights | {name: moved}, batch, dropout, 1 / kept)[0]

    slopes = gradients(weights, batch, dropout, 1 / kept)[1]
    assert slopes.keys() == weights.keys()
    for name, slope in slopes.items():
        steps = [loss(name, at, 1e-6) - loss(name, at, -1e-6) for at in np.ndindex(slope.shape)]
        assert np.abs(slope).max() > 1e-4, name
        assert slope.ravel() == pytest.approx(np.array(steps) / 2e-6, abs=1e-5), name
