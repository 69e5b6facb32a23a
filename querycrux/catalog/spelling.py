"""What the spellers of all languages share. A cost is minus the natural logarithm of a probability."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

SPELLING_FILE = "spelling.npz"
MAX_DOUBTS = 12  # words looked into in one query, so that gibberish takes a bounded time


class Mend(NamedTuple):
    """A stretch of a normalised query, and what to read in its place."""

    start: int
    end: int
    text: str


class Speller(Protocol):
    def __init__(self, folder: Path) -> None: ...

    def __call__(self, normalized: Sequence[str]) -> dict[int, list[Mend]]:
        """By position, the mends of each query that needs any. They are in text order, and don't overlap."""


def packed(words: Iterable[str]) -> NDArray[np.uint8]:
    """Words without spaces in them, as an array for the speller's file."""
    return np.frombuffer(" ".join(words).encode(), np.uint8)


def unpacked(array: NDArray[Any]) -> list[str]:
    return array.tobytes().decode().split()
