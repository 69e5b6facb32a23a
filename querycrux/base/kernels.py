"""What the compiled loops share: the decorator, their arrays, the matrix product, and lookups by 64-bit key."""

import mmap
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
_BLOCK = 16  # rows of weights that stay in the fastest cache together
_POSITION = 2**26 - 1  # room for 67 million keys, and a false match once in 100 billion lookups


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


def read_arrays(file: Path) -> Arrays:
    with np.load(file) as arrays:
        return {name: _paged(array) for name, array in arrays.items()}


def _paged(array: NDArray[Any]) -> NDArray[Any]:
    """A copy in pages of its own: aligned for `multiply`, and given back whole when a model is replaced."""
    copy = np.ndarray(array.shape, array.dtype, mmap.mmap(-1, array.nbytes or 1, access=mmap.ACCESS_COPY))
    copy[...] = array
    return copy


@kernel
def multiply(inputs: Floats, weights: Floats) -> Floats:
    """The matrix product. BLAS is slower on a query's few rows, since it repacks the weights at each call."""
    outputs, whole = np.zeros((len(inputs), weights.shape[1]), np.float32), len(weights) // _BLOCK * _BLOCK
    for start in range(0, whole, _BLOCK):
        block = weights[start : start + _BLOCK]
        for row in range(len(inputs)):
            factors, output = inputs[row, start : start + _BLOCK], outputs[row]
            for column in range(len(output)):
                total = output[column]
                for at in range(_BLOCK):
                    total += factors[at] * block[at, column]
                output[column] = total
    for at in range(whole, len(weights)):
        for row in range(len(inputs)):
            for column in range(weights.shape[1]):
                outputs[row, column] += inputs[row, at] * weights[at, column]
    return outputs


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
def _first_slot(index: Ints, key: int) -> int:
    return (key & 0xFFFFFFFF) * len(index) >> 32


@kernel
def index_keys(keys: Ints) -> Ints:
    """An open-addressing table. A slot holds the top of a key, and its position in `keys` in place of the rest."""
    index = np.full(2 * len(keys) + 1, ABSENT, np.int64)
    for position, key in enumerate(keys):
        slot = _first_slot(index, key)
        while index[slot] != ABSENT:
            slot = slot + 1 if slot + 1 < len(index) else 0
        index[slot] = key & ~_POSITION | position
    return index


@kernel
def find_key(index: Ints, key: int) -> int:
    slot = _first_slot(index, key)
    while index[slot] != ABSENT:
        if (index[slot] ^ key) & ~_POSITION == 0:
            return index[slot] & _POSITION
        slot = slot + 1 if slot + 1 < len(index) else 0
    return ABSENT


@kernel
def find_keys(index: Ints, keys: Ints) -> Ints:
    positions = np.full(keys.shape, ABSENT, np.int64)
    for token in range(keys.shape[0]):
        for feature in range(keys.shape[1]):
            if keys[token, feature]:
                positions[token, feature] = find_key(index, keys[token, feature])
    return positions
