"""Keeping a worker small, however many models it has served."""

import ctypes
import gc
import platform
import sys

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def start_small() -> None:
    """To be called before the first model is loaded."""
    # Numba would load SciPy's linear algebra wherever it is installed. The base install has none, so no loop uses it.
    sys.modules.setdefault("scipy.linalg", None)  # type: ignore[arg-type]
    if _GLIBC:  # each thread would have its own heap, and a model loaded in one could not reuse what another freed
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def set_aside_libraries() -> None:
    """What is alive now is never looked through for garbage again, since that would hold up a request."""
    gc.collect()
    gc.freeze()


def give_back() -> None:
    """Frees a replaced model, whose caches refer back to it, and returns the memory to the system."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
