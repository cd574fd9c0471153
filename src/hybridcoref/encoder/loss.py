"""Each anaphor should choose a right antecedent, or "no antecedent" if it has none."""

from torch import Tensor
from torch.nn import functional

from hybridcoref.encoder.lessons import RIGHT, UNKNOWN

OTHER_SCHEMES = 0.5  # their weight, against that of the wanted one
# Choosing needs only one right antecedent to score well. Averaging with another scorer, which
# may favour another, needs them all to, so each pair is also judged alone.
PAIRWISE = 0.1
USUAL_ANAPHORS = 100  # a fixed divisor, so that an anaphor counts the same in any step


def ranking_loss(scores: Tensor, labels: Tensor, anaphors: Tensor, weights: Tensor) -> Tensor:
    """`scores` and `labels` have a column for each scheme. `weights` are the markables'."""
    known, right = labels != UNKNOWN, labels == RIGHT

    def summed(values: Tensor) -> Tensor:
        return values.new_zeros(len(weights), values.shape[1]).index_add(0, anaphors, values)

    odds = scores.clamp(-60, 60).exp()
    is_new = summed(right.float()) == 0
    choice = summed(odds * known).log1p() - (summed(odds * right) + is_new).log()
    alone = functional.binary_cross_entropy_with_logits(scores, right.float(), reduction="none")
    losses = weights @ (choice + PAIRWISE * summed(alone * known))
    return (losses[0] + OTHER_SCHEMES * losses[1:].sum()) / USUAL_ANAPHORS
