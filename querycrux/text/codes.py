"""The catalogue's own long numbers, such as barcodes and part numbers, which masking leaves as they are."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from querycrux.base.kernels import key_of
from querycrux.text.digits import codes_in
from querycrux.text.normalize import normalize

CODES_FILE = "codes.npy"


class Codes:
    """Held as sorted hashes, so that a million of them are quick to load and to send to another process."""

    def __init__(self, keys: Iterable[int] | np.ndarray = ()) -> None:
        self.keys = np.array(keys, np.int64)

    def __contains__(self, code: object) -> bool:
        key = key_of(str(code))
        at = self.keys.searchsorted(key)
        return bool(at < len(self.keys) and self.keys[at] == key)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Codes":
        return cls(sorted({key_of(code) for text in texts for code in codes_in(normalize(text))}))

    @classmethod
    def load(cls, folder: Path) -> "Codes":
        return cls(np.load(folder / CODES_FILE) if (folder / CODES_FILE).exists() else ())

    def save(self, folder: Path) -> None:
        np.save(folder / CODES_FILE, self.keys)


NO_CODES = Codes()
