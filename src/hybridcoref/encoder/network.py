"""The pretrained encoder with all that is trained on top of it."""

from dataclasses import asdict
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from hybridcoref.encoder.base import TOKENIZER
from hybridcoref.encoder.hardware import chosen_hardware
from hybridcoref.encoder.head import Head
from hybridcoref.encoder.options import Shape
from hybridcoref.encoder.storage import damaged, read_tensors, write_tensors
from hybridcoref.encoder.transformer import Transformer
from hybridcoref.errors import ProfileError
from hybridcoref.language.values import Column

SCHEME_WEIGHTS = "head.scores.weight", "head.scores.bias"  # with a row for each scheme


class Network(nn.Module):
    def __init__(self, base: Path, shape: Shape, schemes: int = 1, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape, self.hardware = shape, chosen_hardware()
        try:
            self.tokenizer = Tokenizer.from_file(str(base / TOKENIZER)).compile()
            self.transformer = Transformer(base, shape, self.hardware)
        except Exception as error:  # tokenizers raises no narrower kind
            cause = f"cannot be read as a RoBERTa model of {shape.layers} layers or more ({error})"
            raise ProfileError(f"{base}: {cause}. Fetch it again, or name another") from None
        self.head = Head(self.transformer.width, schemes, dropout)
        self.to(self.hardware.device)

    def tensor(self, column: Column) -> Tensor:
        return torch.as_tensor(column, device=self.hardware.device)

    def save(self, path: Path) -> None:
        """The scores of other schemes served only to teach the layers below them."""
        weights = {name: weight.half() for name, weight in self.state_dict().items()}
        weights |= {name: weights[name][:1] for name in SCHEME_WEIGHTS}
        header = {"shape": asdict(self.shape), "base": self.transformer.fingerprint}
        write_tensors(path, weights, header)

    @classmethod
    def load(cls, base: Path, path: Path, schemes: int = 1, dropout: float = 0.0) -> Network:
        weights, header = read_tensors(path)
        try:
            with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
                network = cls(base, Shape(**header["shape"]), schemes, dropout)
            if header["base"] != network.transformer.fingerprint:
                cause = f"was trained on another encoder than the one in {base}"
                raise ProfileError(f"{path}: {cause}. Name that one, or train the profile")
            weights |= {
                name: weights[name].repeat_interleave(schemes, 0) for name in SCHEME_WEIGHTS
            }
            network.load_state_dict(weights)
        except LookupError, TypeError, ValueError, RuntimeError:
            raise damaged(path) from None
        return network
