"""Trains scikit-learn's classifiers of pairs, and keeps only their arrays."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from hybridcoref.scoring.encoding import Coding
from hybridcoref.scoring.networks import Layers, Network, Tree, flat
from hybridcoref.training.rule_learner import RuleLearner
from hybridcoref.training.samples import Sample

LEARNERS: dict[str, tuple[Any, dict[str, Any]]] = {
    "maxent": (LogisticRegression, {"alpha": 1 / 0.3, "max_iter": 300}),
    "svm": (LinearSVC, {"C": "scale"}),
    "mlp": (MLPClassifier, {"hidden_layer_sizes": [64], "max_iter": 5, "batch_size": "auto"}),
    "tree": (
        DecisionTreeClassifier,
        {"criterion": "entropy", "min_samples_leaf": 5, "ccp_alpha": 0.0005},
    ),
}


def classifier(learner: str, options: dict[str, Any]) -> Any:
    if learner == "rules":
        return RuleLearner(**options)
    kind, defaults = LEARNERS[learner]
    return kind(random_state=0, **defaults).set_params(**options)


def fit_classifier(samples: Sequence[Sample], estimator: Any, codings: Sequence[Coding]) -> Network:
    matrix = vstack([flat(sample.inputs) for sample in samples], format="csr")
    corefer = np.concatenate([sample.corefer for sample in samples])
    if isinstance(estimator, RuleLearner):
        return estimator.fit(matrix, corefer, codings)
    if getattr(estimator, "C", None) == "scale":
        # As in SVM-light, C falls with a row's mean squared length, to suit few or many features.
        estimator.set_params(C=0.1 * matrix.shape[0] / max(matrix.nnz, 1))
    _fit(estimator, matrix, corefer)
    if isinstance(estimator, DecisionTreeClassifier):
        return _tree(estimator.tree_)
    if isinstance(estimator, MLPClassifier):
        layers = list(zip(estimator.coefs_, estimator.intercepts_, strict=True))
    else:
        layers = [(estimator.coef_.T, np.atleast_1d(estimator.intercept_))]
    return Layers(
        {
            f"{name}{depth}": array.astype(np.float32)
            for depth, layer in enumerate(layers)
            for name, array in zip(("weights", "bias"), layer, strict=True)
        }
    )


def _fit(estimator: Any, matrix: Any, corefer: Any) -> None:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # On Ctrl-C, MLPClassifier only warns, and goes on with a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            estimator.fit(matrix, corefer)
        except UserWarning as warning:
            raise warning.__context__ or warning from None


def _tree(tree: Any) -> Tree:
    wrong, right = (tree.value[:, 0, :] * tree.weighted_n_node_samples[:, None] + 0.5).T
    branches = {"absent": tree.children_left, "present": tree.children_right}
    return Tree(branches | {"column": tree.feature, "score": np.log(right / wrong)})
