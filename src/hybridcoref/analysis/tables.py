"""The shipped lexicons' files: NumPy archives, in which a list of strings is one array of bytes."""

from bisect import bisect
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("lexicons")
_PAGE = 128  # strings from one guide word to the next


@cache
def column(table: str, name: str) -> NDArray[Any]:
    """One array of a table. Each is read on first use, so unused ones cost nothing."""
    with np.load(FOLDER / f"{table}.npz", allow_pickle=False) as archive:
        values: NDArray[Any] = archive[name]
    return values


@cache
def strings(table: str, name: str) -> Strings:
    return Strings(column.__wrapped__(table, name))


def packed(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(line + "\n" for line in lines).encode(), dtype=np.uint8)


class Strings:
    """Packed strings, read in place. Building a dict of them would take ten times as long."""

    def __init__(self, data: NDArray[np.uint8]) -> None:
        self._data = data.tobytes()
        self._starts = np.append(0, np.flatnonzero(data == ord("\n")) + 1).astype(np.int32).data

    def __getitem__(self, row: int) -> str:
        return self._line(row).decode()

    def find(self, string: str) -> int | None:
        """The row of a string. The strings must be sorted."""
        wanted = string.encode(errors="surrogatepass")
        first = (bisect(self._guide_words, wanted) - 1) * _PAGE
        if first < 0 or b"\n" in wanted:
            return None
        end = self._starts[min(first + _PAGE, len(self._starts) - 1)]
        page = b"\n" + self._data[self._starts[first] : end]
        place = page.find(b"\n" + wanted + b"\n")
        return None if place < 0 else first + page.count(b"\n", 0, place)

    @cached_property
    def _guide_words(self) -> list[bytes]:
        return list(map(self._line, range(0, len(self._starts) - 1, _PAGE)))

    def _line(self, row: int) -> bytes:
        return self._data[self._starts[row] : self._starts[row + 1] - 1]
