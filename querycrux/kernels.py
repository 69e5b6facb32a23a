"""What the compiled loops share: the decorator, and lookups by 64-bit key."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

ABSENT = -1


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


def read_arrays(file: Path) -> Arrays:
    with np.load(file) as arrays:
        return dict(arrays)


def key_of(value: object) -> int:
    """A key that is the same in every process. Empty values give 0, which means "no feature"."""
    if not value:
        return 0
    return int.from_bytes(blake2b(str(value).encode(), digest_size=8).digest(), "little", signed=True)


@kernel
def mix(key: int, value: int) -> int:
    mixed = (np.uint64(key) * np.uint64(31) + np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed ^ (mixed >> np.uint64(29)))  # type: ignore[return-value]


@kernel
def index_keys(keys: Ints) -> Ints:
    """An open-addressing table of (key, position in `keys`)."""
    size = 4
    while size < 2 * len(keys):
        size *= 2
    index = np.full((size, 2), ABSENT, np.int64)
    for position, key in enumerate(keys):
        slot = key & (size - 1)
        while index[slot, 1] != ABSENT:
            slot = (slot + 1) & (size - 1)
        index[slot, 0], index[slot, 1] = key, position
    return index


@kernel
def find_key(index: Ints, key: int) -> int:
    slot = key & (len(index) - 1)
    while index[slot, 1] != ABSENT and index[slot, 0] != key:
        slot = (slot + 1) & (len(index) - 1)
    return index[slot, 1]


@kernel
def find_keys(index: Ints, keys: Ints) -> Ints:
    positions = np.full(keys.shape, ABSENT, np.int64)
    for token in range(keys.shape[0]):
        for feature in range(keys.shape[1]):
            if keys[token, feature]:
                positions[token, feature] = find_key(index, keys[token, feature])
    return positions
