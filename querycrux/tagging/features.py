"""Features declared as data, and the one code that computes them for training and serving.

A template joins columns at offsets, and may slide over a window: `token[0]+token[1] @-2..1`.
A `*` in a column's name stands for every column that it fits: `begins:*`.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.errors import ParamsError
from querycrux.base.kernels import ABSENT, Ints, key_of, mix
from querycrux.text.tokens import Tokens

_TEMPLATE = re.compile(r"(?P<parts>.+?)(?: +@(?P<low>-?\d+)\.\.(?P<high>-?\d+))?")
_PART = re.compile(r"(?P<column>.+?)(?:\[(?P<offset>[-+]?\d+)\])?")
_PAST_THE_EDGE = -1

Template = tuple[tuple[str, int], ...]


class TokenBatch(NamedTuple):
    tokens: Tokens
    matches: Ints  # every lexicon match
    names: tuple[str, ...]
    columns: Ints  # a row a token; 0 is "no value"


class Features:
    """Turns a batch into one key for each token and template, or 0 where the template has no value."""

    def __init__(self, declared: Sequence[str], columns: Sequence[str]) -> None:
        self.templates = expand(declared, columns)
        self._seeds = np.array([key_of(template) for template in self.templates], np.int64)
        longest = max(map(len, self.templates), default=1)
        self._parts = np.full((len(self.templates), longest, 2), ABSENT, np.int64)
        for parts, template in zip(self._parts, self.templates, strict=True):
            parts[: len(template)] = [(columns.index(column), offset) for column, offset in template]

    def __call__(self, batch: TokenBatch) -> Ints:
        return _keys(batch.tokens.bounds, batch.columns, self._seeds, self._parts)

    def reading(self, *columns: str) -> list[int]:
        """The positions of the templates that read any of these columns at the token itself."""
        return [at for at, template in enumerate(self.templates) if any((name, 0) in template for name in columns)]


@lru_cache(maxsize=16)
def features_for(declared: tuple[str, ...], columns: tuple[str, ...]) -> Features:
    return Features(declared, columns)


def plain_key(column: str, value: int) -> int:
    """The key that the template `column` gives a token with this value."""
    return mix(key_of(((column, 0),)), value)


def expand(declared: Sequence[str], columns: Sequence[str]) -> list[Template]:
    templates: list[Template] = []
    for declaration in declared:
        whole = _TEMPLATE.fullmatch(declaration.strip())
        parts = [_PART.fullmatch(part) for part in re.split(r"\+(?!\d+\])", whole["parts"])] if whole else []
        if not whole or not all(parts):
            raise ParamsError(f"the feature {declaration!r} cannot be read: write it like 'token[0]+token[1] @-1..1'")
        choices: list[Template] = [()]
        for part in filter(None, parts):
            names = [name for name in columns if fnmatchcase(name, part["column"])]
            # A column of one label or one resource exists only where the data has it.
            if not names and not {"*", ":"} & set(part["column"]) and part["column"] != "pos":
                known = ", ".join(dict.fromkeys(name.partition(":")[0] for name in columns))
                raise ParamsError(f"the feature {declaration!r} names an unknown column: use one of {known}")
            choices = [(*choice, (name, int(part["offset"] or 0))) for choice in choices for name in names]
        for shift in range(int(whole["low"] or 0), int(whole["high"] or 0) + 1):
            templates += [tuple((name, offset + shift) for name, offset in choice) for choice in choices]
    return list(dict.fromkeys(templates))


@kernel
def _keys(bounds: Ints, columns: Ints, seeds: Ints, parts: Ints) -> Ints:
    keys = np.empty((len(columns), len(seeds)), np.int64)
    for text in range(len(bounds) - 1):
        first, after = bounds[text], bounds[text + 1]
        for token in range(first, after):
            for template in range(len(seeds)):
                key = seeds[template]
                for part in range(parts.shape[1]):
                    column, at = parts[template, part, 0], token + parts[template, part, 1]
                    if column == ABSENT:
                        break
                    value = columns[at, column] if first <= at < after else _PAST_THE_EDGE
                    if value == 0:
                        key = 0
                        break
                    key = mix(key, value)
                keys[token, template] = key
    return keys
