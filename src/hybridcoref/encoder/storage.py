"""Trained weights and checkpoints: a safetensors file with one JSON header."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from hybridcoref.errors import ProfileError
from hybridcoref.files import replacing

VERSION = 1


def write_tensors(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    metadata = {"header": json.dumps({"version": VERSION, **header})}
    with replacing(path) as scratch:
        scratch.write_bytes(save({n: t.cpu().contiguous() for n, t in tensors.items()}, metadata))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.is_file():
        raise ProfileError(f"{path}: there is no such file. Train the profile")
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["header"])
            if header["version"] > VERSION:
                newer = f"encoder format {header['version']} is newer than {VERSION}"
                raise ProfileError(f"{path}: {newer}. Upgrade hybridcoref")
            return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118
    except SafetensorError, OSError, LookupError, TypeError, ValueError, RecursionError:
        raise damaged(path) from None


def damaged(path: Path) -> ProfileError:
    return ProfileError(f"{path}: the file is damaged. Restore it, or remove it and train again")
