"""Tokens for both languages: a Chinese character, a word, a number or a symbol."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from struct import Struct
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.kernels import Ints, key_of

_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# A piece is a token with the spaces before it, so that offsets follow from lengths alone.
_PIECE = re.compile(
    rf" *(?:[{_UNSPACED}]|https?://[!-~]+|[@#][A-Za-z][A-Za-z0-9_]*|[^\W\d_{_UNSPACED}]+|\d+(?:\.\d+)?|[^ ])"
)
START, END, SCRIPT, KEY, FIRST_TRAIT = range(5)
LETTERS, DIGITS, JOINER = 1, 2, 3  # the scripts that a part number is made of; any other is 0
_SCRIPTS = re.compile(r"([A-Za-z]+)|([0-9.]*[0-9])|([-./])")


class Tokens(NamedTuple):
    """The tokens of a batch of texts, laid end to end."""

    bounds: Ints  # text i has the tokens bounds[i] to bounds[i + 1]
    table: Ints  # a row a token: START and END in its text, SCRIPT, KEY of its lower case, then its traits

    def ranges(self, text: int) -> list[list[int]]:
        return self.table[self.bounds[text] : self.bounds[text + 1], :SCRIPT].tolist()


def split(normalized: str) -> list[str]:
    return [piece.lstrip(" ") for piece in _PIECE.findall(normalized.rstrip(" "))]


class Tokenizer:
    """Cuts normalised texts, and describes each distinct token once by the given traits of its piece."""

    def __init__(self, traits: Sequence[Callable[[str], object]] = ()) -> None:
        self._width = FIRST_TRAIT + len(traits)
        pack = Struct(f"={self._width}q").pack

        @lru_cache(maxsize=50_000)
        def describe(piece: str) -> bytes:
            token = piece.lstrip(" ")
            script = found.lastindex if (found := _SCRIPTS.fullmatch(token)) else 0
            keys = (key_of(trait(piece)) for trait in traits)
            return pack(len(token), len(piece), script, key_of(token.lower()), *keys)

        self._describe = describe

    def __call__(self, texts: Sequence[str]) -> Tokens:
        pieces = [_PIECE.findall(text.rstrip(" ")) for text in texts]
        rows = bytearray().join(map(self._describe, chain.from_iterable(pieces)))
        bounds = np.array([0, *accumulate(map(len, pieces))], np.int64)
        table = np.frombuffer(rows, np.int64).reshape(-1, self._width)
        _lengths_to_offsets(bounds, table)
        return Tokens(bounds, table)


@kernel
def _lengths_to_offsets(bounds: Ints, table: Ints) -> None:
    for text in range(len(bounds) - 1):
        end = 0
        for token in range(bounds[text], bounds[text + 1]):
            end += table[token, END]
            table[token, START], table[token, END] = end - table[token, START], end


tokenize = Tokenizer()
