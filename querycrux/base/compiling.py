"""Compiling the inner loops with Numba, and keeping them for the next run wherever that is allowed."""

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A loop that Python calls."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """A function that is compiled only into the kernels that call it. Python runs it as it is written."""
    return cast(Function, numba.extending.register_jitable(**_OPTIONS)(function))


class _ReadOnlyLocator(caching.InTreeCacheLocator):
    """The package's own cache, which Numba would pass over if it could not write there."""

    def ensure_cache_path(self) -> None:
        pass


class _FilledLocator(_ReadOnlyLocator):
    """The same, where it already holds loops: a writable but empty cache elsewhere would compile them again."""

    def ensure_cache_path(self) -> None:
        if not any(Path(self.get_cache_path()).glob("*.nbi")):
            raise FileNotFoundError


class _Places(caching.CompileResultCacheImpl):
    _locator_classes = (
        caching.UserProvidedCacheLocator,
        caching.InTreeCacheLocator,
        _FilledLocator,
        caching.UserWideCacheLocator,
        _ReadOnlyLocator,
    )


class _Cache(caching.FunctionCache):
    _impl_class = _Places

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba watches only a kernel's own file, but what it takes from other files is compiled into it too.
        self._cache_file._source_stamp = self._cache_file._source_stamp, _all_kernels()

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that a compiled loop needs; Numba would also load all that compiling does
        with suppress(OSError):
            if (found := self._load_overload(signature, context)) is not None:
                return found
        _say_why()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _all_kernels() -> int:
    """A checksum of every source file that has a kernel or a helper."""
    sources = map(Path.read_bytes, sorted(Path(__file__).parents[1].glob("*/*.py")))
    return zlib.crc32(b"".join(source for source in sources if __name__.encode() in source))


@cache
def _say_why() -> None:
    logging.getLogger("querycrux").warning("Compiling querycrux's inner loops for this machine: a few seconds, once.")
