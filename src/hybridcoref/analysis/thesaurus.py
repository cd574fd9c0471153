"""A stored thesaurus: for each measure, every word's nearest neighbours with their values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybridcoref.analysis.parse import Indexes
from hybridcoref.analysis.tables import packed
from hybridcoref.archives import DAMAGE, check_size
from hybridcoref.errors import ProfileError
from hybridcoref.files import PACKAGE, write_files

VERSION = 1
FILE = "thesaurus.npz"
SHIPPED = PACKAGE / "thesaurus" / "english"
MEASURES = ("lin", "rff", "they", "they_g2", "pl", "isa")
SYMMETRIC = ("lin", "rff", "pl")
Values = NDArray[np.float64]


@dataclass(frozen=True)
class Lists:
    """A run of neighbours for each word, the nearest first. Words are known by their numbers."""

    counts: Indexes
    neighbours: Indexes
    values: Values

    @cached_property
    def starts(self) -> Indexes:
        return np.append(0, self.counts.cumsum())

    @cached_property
    def _index(self) -> tuple[Indexes, Indexes]:
        codes = np.arange(len(self.counts)).repeat(self.counts) << 32 | self.neighbours
        order = codes.argsort()
        return np.append(codes[order], np.iinfo(np.int64).max), np.append(order, -1)

    def places(self, words: Indexes, others: Indexes) -> Indexes:
        """Where each other word stands in `neighbours`, or -1 if it is not in the word's run."""
        codes, order = self._index
        wanted = words << 32 | others
        found = codes.searchsorted(wanted)
        return np.where(codes[found] == wanted, order[found], -1)

    def between(self, words: Indexes, others: Indexes) -> Values:
        places, values = self.places(words, others), np.zeros(len(words))
        values[places >= 0] = self.values[places[places >= 0]]
        return values


class Thesaurus:
    """Each measure is unpacked on first use. A word that a measure lacks gives NaN."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lists: dict[str, Lists] = {}
        if (version := int(self._read("version")[0].max(initial=0))) > VERSION:
            cause = f"format {version} is newer than {VERSION}. Upgrade hybridcoref"
            raise ProfileError(f"{path}: {cause}")

    @cached_property
    def words(self) -> list[str]:
        return self._read("words")[0].tobytes().decode(errors="replace").split("\n")[:-1]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def numbers(self, words: Sequence[str]) -> Indexes:
        return np.array([self._numbers.get(word.lower(), -1) for word in words], np.intp)

    def lists(self, measure: str) -> Lists:
        if measure not in self._lists:
            parts = (f"{measure}_{part}" for part in ("counts", "neighbours", "steps"))
            counts, neighbours, steps = (part.astype(np.intp) for part in self._read(*parts))
            fits = len(counts) == len(self.words) and counts.sum() == len(neighbours) == len(steps)
            if not fits or neighbours.max(initial=0) >= len(counts):
                raise self._damaged()
            values = (-steps.cumsum()).astype(np.uint16).view(np.float16).astype(np.float64)
            self._lists[measure] = Lists(counts, neighbours, values)
        return self._lists[measure]

    def values(self, measure: str, words: Indexes, others: Indexes) -> Values:
        """0 for two words that are not each other's neighbours."""
        lists = self.lists(measure)
        values = lists.between(words, others)
        known = (words >= 0) & (others >= 0) & (lists.counts[words] > 0)
        if measure in SYMMETRIC:
            known &= lists.counts[others] > 0
            values = np.maximum(values, lists.between(others, words))
            values[words == others] = 1
        return np.where(known, values, np.nan)

    def ranks(self, measure: str, words: Indexes, others: Indexes) -> Values:
        """The place of each other word in the word's list, from 1."""
        lists = self.lists(measure)
        places = lists.places(words, others)
        return np.where(places >= 0, places - lists.starts[words] + 1, np.nan)

    def nearest(self, measure: str, word: str) -> list[tuple[str, float]]:
        lists, [number] = self.lists(measure), self.numbers([word])
        rows = range(*lists.starts[number : number + 2]) if number >= 0 else ()
        return [(self.words[lists.neighbours[row]], float(lists.values[row])) for row in rows]

    def _read(self, *names: str) -> list[NDArray[Any]]:
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                check_size(archive.zip, self.path)
                arrays = [archive[name] for name in names]
        except (OSError, *DAMAGE):
            raise self._damaged() from None
        if any(array.dtype.kind != "u" or array.ndim != 1 for array in arrays):
            raise self._damaged()
        return arrays

    def _damaged(self) -> ProfileError:
        return ProfileError(f"{self.path}: is damaged. Learn it again with hybridcoref thesaurus")


def open_thesaurus(folder: str | Path | None = None) -> Thesaurus:
    """The thesaurus in a folder, or the shipped one."""
    path = Path(folder or SHIPPED) / FILE
    if not path.is_file():
        advice = "Learn one with: hybridcoref thesaurus TEXTS --output DIR"
        raise ProfileError(f"{path.parent}: is no thesaurus, since it has no {FILE}. {advice}")
    return _opened(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _opened(path: Path, _changed: int) -> Thesaurus:
    return Thesaurus(path)


def save(folder: Path, words: Sequence[str], measures: Mapping[str, Lists]) -> None:
    """One file, which appears whole or not at all."""
    arrays: dict[str, Any] = {"version": np.array([VERSION], np.uint8), "words": packed(words)}
    for name, lists in measures.items():
        halves = np.minimum(lists.values, np.finfo(np.float16).max).astype(np.float16)
        arrays[f"{name}_counts"] = lists.counts.astype(np.uint16)
        arrays[f"{name}_neighbours"] = lists.neighbours.astype(np.min_scalar_type(len(words)))
        # A run falls slowly, so the steps between its values pack into a third of the space.
        arrays[f"{name}_steps"] = -np.diff(halves.view(np.uint16), prepend=np.uint16(0))
    np.savez_compressed(data := BytesIO(), **arrays)
    write_files({folder / FILE: data.getvalue()})
