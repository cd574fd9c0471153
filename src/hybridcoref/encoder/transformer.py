"""The lower layers of a RoBERTa model, with low-rank adapters on the top ones.

Windows lie end to end, so that no time goes into padding, and a run may start at any layer.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from hybridcoref.encoder.base import CONFIG, WEIGHTS
from hybridcoref.encoder.hardware import Hardware
from hybridcoref.encoder.integers import IntegerMap
from hybridcoref.encoder.options import Shape
from hybridcoref.encoder.windows import WINDOW, Windows

Read = Callable[[str], Tensor]
SAMPLE = Windows(np.arange(100), [100], np.ones(100, bool))  # the commonest subwords


class Dense(nn.Module):
    """A frozen linear map, to which an adapter may add a product of two thin matrices."""

    def __init__(self, read: Read, names: list[str], rank: int) -> None:
        super().__init__()
        self.weight = torch.cat([read(f"{name}.weight") for name in names])
        self.bias = torch.cat([read(f"{name}.bias") for name in names])
        self.rank = rank
        self.integers: IntegerMap | None = None
        if rank:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(inputs, rank) * (3 * inputs) ** -0.5)
            self.up = nn.Parameter(torch.zeros(rank, outputs))

    def freeze(self) -> None:
        if self.rank:
            change = (self.down @ self.up).detach().T
            self.weight, self.rank = (self.weight + change).to(self.weight.dtype), 0
        if self.weight.is_cpu and self.weight.dtype == torch.bfloat16:
            # As torch.compile does, or oneDNN would rearrange the matrix for each window.
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, WINDOW)

    def round(self, inputs: tuple[Tensor], output: Tensor) -> None:
        """A forward hook: from now on it works in integers that suit these inputs."""
        self.integers, self.weight = IntegerMap(self.weight, self.bias, *inputs), torch.empty(0)

    def forward(self, rows: Tensor) -> Tensor:
        if self.integers:
            return self.integers(rows)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")
        result = (rows @ self.weight.T).add_(self.bias)
        if self.rank:
            result = result.addmm_(rows @ self.down.to(rows.dtype), self.up.to(rows.dtype))
        return result


class Norm:
    def __init__(self, read: Read, name: str, epsilon: float) -> None:
        self.weight, self.bias = read(f"{name}.LayerNorm.weight"), read(f"{name}.LayerNorm.bias")
        self.epsilon = epsilon

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, self.weight.shape, self.weight, self.bias, self.epsilon)


class Layer(nn.Module):
    def __init__(self, read: Read, name: str, heads: int, epsilon: float, rank: int) -> None:
        super().__init__()
        self.heads = heads
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        self.roles = Dense(read, roles, rank)
        self.attended = Dense(read, [f"{name}.attention.output.dense"], rank)
        self.widen = Dense(read, [f"{name}.intermediate.dense"], rank)
        self.narrow = Dense(read, [f"{name}.output.dense"], rank)
        self.first_norm = Norm(read, f"{name}.attention.output", epsilon)
        self.second_norm = Norm(read, f"{name}.output", epsilon)

    def forward(self, rows: Tensor, sizes: list[int]) -> Tensor:
        attended = torch.cat([self._attend(window) for window in self.roles(rows).split(sizes)])
        rows = self.first_norm(rows + self.attended(attended))
        return self.second_norm(rows + self.narrow(functional.gelu(self.widen(rows))))

    def _attend(self, window: Tensor) -> Tensor:
        roles = window.view(1, len(window), 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        query, key, value = roles.contiguous().unbind()
        if window.is_cpu and window.dtype == torch.bfloat16:  # here fused attention is the slower
            attended = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1) @ value
        else:
            attended = functional.scaled_dot_product_attention(query, key, value)
        return attended[0].transpose(0, 1).flatten(1)


class Transformer(nn.Module):
    """Its parameters are the adapters alone. The pretrained weights are plain tensors."""

    def __init__(self, folder: Path, shape: Shape, hardware: Hardware) -> None:
        super().__init__()
        config = json.loads((folder / CONFIG).read_bytes())
        if config["model_type"] != "roberta":
            raise ValueError(f"it is of the type {config['model_type']}")
        self.width, self.frozen, self.device = config["hidden_size"], shape.frozen, hardware.device
        self.in_integers = hardware.integers
        heads, epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        with safe_open(folder / WEIGHTS, "pt") as file:
            names = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

            def read(name: str) -> Tensor:
                weight: Tensor = file.get_tensor(names[name]).to(hardware.device, hardware.dtype)
                return weight

            # Any further training of the encoder would have moved these few numbers too.
            telling = file.get_tensor(names["encoder.layer.0.output.dense.bias"]).half()
            self.fingerprint = hashlib.sha256(telling.numpy().tobytes()).hexdigest()[:16]
            self.words = read("embeddings.word_embeddings.weight")
            positions = read("embeddings.position_embeddings.weight")[config["pad_token_id"] + 1 :]
            self.positions = positions + read("embeddings.token_type_embeddings.weight")[0]
            self.norm = Norm(read, "embeddings", epsilon)
            self.layers = nn.ModuleList(
                Layer(read, f"encoder.layer.{n}", heads, epsilon, shape.rank * (n >= shape.frozen))
                for n in range(shape.layers)
            )

    def freeze(self) -> None:
        """After this it runs faster, and can no longer be trained."""
        maps = [module for module in self.modules() if isinstance(module, Dense)]
        for dense in maps:
            dense.freeze()
        if self.in_integers:
            with ExitStack() as hooks:
                for dense in maps:
                    hooks.enter_context(dense.register_forward_hook(Dense.round))
                self.upper(self.lower(SAMPLE), SAMPLE)

    def lower(self, windows: Windows) -> Tensor:
        """The output of the layers that have no adapters, which training computes only once."""
        positions = torch.cat([self.positions[:size] for size in windows.sizes])
        rows = self.norm(self.words[torch.as_tensor(windows.ids, device=self.device)] + positions)
        for layer in self.layers[: self.frozen]:
            rows = layer(rows, windows.sizes)
        return rows

    def upper(self, rows: Tensor, windows: Windows) -> Tensor:
        """From the output of `lower`, a vector for each subword of the text."""
        for layer in self.layers[self.frozen :]:
            rows = layer(rows, windows.sizes)
        return rows[torch.as_tensor(windows.fresh, device=self.device)]
