"""A model's file: NumPy arrays and one JSON header in an .npz archive."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from hybridcoref.archives import DAMAGE, check_size
from hybridcoref.errors import ProfileError
from hybridcoref.language import storage
from hybridcoref.language.expression import Expression
from hybridcoref.language.names import Learned
from hybridcoref.language.values import Column

VERSION = 1
Arrays = Mapping[str, Column]


def packed(learned: Learned, header: Mapping[str, Any], arrays: Arrays) -> bytes:
    """Weights hardly compress, and unpacking them would slow each start."""
    detectors = {name: value for name, value in learned.items() if isinstance(value, Expression)}
    lists = {name: value for name, value in learned.items() if name not in detectors}
    own = {"version": VERSION, "learned_lists": lists, "detectors": storage.to_json(detectors)}
    text = np.frombuffer(json.dumps({**own, **header}).encode(), np.uint8)
    members: dict[str, Any] = {"header": text, **arrays}
    np.savez(data := io.BytesIO(), **members)
    return data.getvalue()


@contextmanager
def opened(path: Path) -> Iterator[tuple[Any, Arrays]]:
    """The header and the arrays. Whatever fails while they are read is the file's fault."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            check_size(archive.zip, path)
            header = json.loads(archive["header"].tobytes())
            if header["version"] > VERSION:
                newer = f"model format {header['version']} is newer than {VERSION}"
                raise ProfileError(f"{path}: {newer}. Upgrade hybridcoref")
            yield header, archive
    except OSError as error:
        raise ProfileError(f"{path}: {error.strerror or error}. Train the profile") from None
    except DAMAGE as error:
        cause = error.args[0] if type(error) is LookupError else "the model is damaged"
        raise ProfileError(f"{path}: {cause}. Restore it, or train it again") from None


def learned_in(header: Any) -> Learned:
    lists = {name: list(map(str, words)) for name, words in header["learned_lists"].items()}
    return {**lists, **storage.from_json(header["detectors"])} if "detectors" in header else lists


def read_learned(path: Path) -> Learned:
    """The lists and detectors alone, which is all that compiling rules needs."""
    with opened(path) as (header, _):
        return learned_in(header)
