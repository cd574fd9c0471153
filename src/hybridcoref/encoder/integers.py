"""A linear map in 8-bit integers, for x86 processors that have no bfloat16."""

import torch
from torch import Tensor

MIDDLE = 128  # the unsigned byte that stands for 0
LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, which a full byte would overflow


class IntegerMap:
    """Each row of the input has its own scale, so no word's vector depends on another's size."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        # A few of RoBERTa's dimensions dwarf the rest. As in SmoothQuant (Xiao et al. 2023),
        # the weights take over half of their size.
        sizes = sample.norm(dim=0)
        self.damping = (sizes / sizes.median()).clamp(min=1).rsqrt()
        weight = weight / self.damping
        self.steps = weight.abs().amax(1) / LARGEST_WEIGHT
        whole = (weight / self.steps[:, None]).round().to(torch.int8)
        self.weight, self.bias = torch.ops.onednn.qlinear_prepack(whole, None), bias
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows * self.damping
        steps = torch.maximum(rows.amax(1, True), -rows.amin(1, True)) / (MIDDLE - 1)
        whole = rows.div_(steps).add_(MIDDLE + 0.5).to(torch.uint8)
        operands = whole, 1.0, MIDDLE, self.weight, self.steps, self.zeros
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *operands, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(steps).add_(self.bias)
