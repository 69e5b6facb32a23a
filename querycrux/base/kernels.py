"""What the compiled loops share: their arrays, and lookups by 64-bit key."""

import mmap
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from querycrux.base.compiling import helper, kernel

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]

ABSENT = -1
_POSITION = 2**26 - 1  # room for 67 million keys, and a false match once in 100 billion lookups


def read_arrays(file: Path) -> Arrays:
    with np.load(file) as arrays:
        return {name: _paged(array) for name, array in arrays.items()}


def _paged(array: NDArray[Any]) -> NDArray[Any]:
    """A copy in pages of its own: which are given back whole when a model is replaced."""
    copy = np.ndarray(array.shape, array.dtype, mmap.mmap(-1, array.nbytes or 1, access=mmap.ACCESS_COPY))
    copy[...] = array
    return copy


@helper
def as_table(rows: Sequence[tuple[int, ...]], width: int) -> Ints:
    """Kernels spell out such loops, since NumPy's ways of writing them each take Numba seconds to compile."""
    table = np.zeros((len(rows), width), np.int64)
    for at in range(len(rows)):
        for column in range(width):
            table[at, column] = rows[at][column]
    return table


def key_of(value: object) -> int:
    """A key that is the same in every process. Empty values give 0, which means "no feature"."""
    if not value:
        return 0
    return int.from_bytes(blake2b(str(value).encode(), digest_size=8).digest(), "little", signed=True)


@kernel
def mix(key: int, value: int) -> int:
    mixed = (np.uint64(key) * np.uint64(31) + np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed ^ (mixed >> np.uint64(29)))  # type: ignore[return-value]


@helper
def _first_slot(index: Ints, key: int) -> int:
    return (key & 0xFFFFFFFF) * len(index) >> 32


@kernel
def index_keys(keys: Ints) -> Ints:
    """An open-addressing table. A slot holds the top of a key, and its position in `keys` in place of the rest."""
    index = np.zeros(2 * len(keys) + 1, np.int64)
    for slot in range(len(index)):
        index[slot] = ABSENT
    for position, key in enumerate(keys):
        slot = _first_slot(index, key)
        while index[slot] != ABSENT:
            slot = slot + 1 if slot + 1 < len(index) else 0
        index[slot] = key & ~_POSITION | position
    return index


@helper
def find_key(index: Ints, key: int) -> int:
    slot = _first_slot(index, key)
    while index[slot] != ABSENT:
        if (index[slot] ^ key) & ~_POSITION == 0:
            return index[slot] & _POSITION
        slot = slot + 1 if slot + 1 < len(index) else 0
    return ABSENT


@kernel
def find_keys(index: Ints, keys: Ints) -> Ints:
    positions = np.zeros((keys.shape[0], keys.shape[1]), np.int64)
    for token in range(keys.shape[0]):
        for feature in range(keys.shape[1]):
            positions[token, feature] = find_key(index, keys[token, feature]) if keys[token, feature] else ABSENT
    return positions
