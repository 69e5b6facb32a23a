"""Sources of feature columns that only some domains use. Each is run only if a template reads it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.kernels import Ints, find_keys, index_keys, key_of
from querycrux.catalog.matching import place_in
from querycrux.catalog.terms import Lexicon
from querycrux.tagging.crf import Crf, marginals
from querycrux.tagging.features import TokenBatch, features_for
from querycrux.tagging.traits import CHUNK_TRAITS
from querycrux.text.tokens import END, KEY, START

POS_FEATURES = ["token @-1..1", "shape @-1..1", "spaced @0..1", "prefix:*", "suffix:*", "brown:* @-1..1"]


class Patterns:
    """Where each token stands in a match of each regular expression."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.column_names = [f"pattern:{name}" for name in patterns]
        self._patterns = [re.compile(pattern) for pattern in patterns.values()]

    def describe(self, normalized: Sequence[str], batch: TokenBatch, columns: Ints) -> None:
        matches = [
            (text, *found.span(), column)
            for text, written in enumerate(normalized)
            for column, pattern in enumerate(self._patterns)
            for found in pattern.finditer(written)
        ]
        _mark_matches(*batch.tokens, np.array(matches, np.int64).reshape(-1, 4), columns)


@kernel
def _mark_matches(bounds: Ints, table: Ints, matches: Ints, columns: Ints) -> None:
    for text, start, end, column in matches:
        tokens = table[bounds[text] : bounds[text + 1]]
        first = bounds[text] + np.searchsorted(tokens[:, END], start, "right")
        after = bounds[text] + np.searchsorted(tokens[:, START], end, "left")
        for token in range(first, after):
            columns[token, column] = place_in(token, first, after)


class Chunks:
    """The spelling of the chunk that each token is part of."""

    column_names = tuple(f"chunk:{name}" for name in CHUNK_TRAITS)

    def describe(self, normalized: Sequence[str], batch: TokenBatch, columns: Ints) -> None:
        bounds, table = batch.tokens
        opens = table[:, START] != np.roll(table[:, END], 1)
        opens[bounds[bounds < len(table)]] = True
        rows = b"".join(_describe_chunk(chunk) for text in normalized for chunk in text.split(" ") if chunk)
        columns[:] = np.frombuffer(rows, np.int64).reshape(-1, len(CHUNK_TRAITS))[opens.cumsum() - 1]


@lru_cache(maxsize=50_000)
def _describe_chunk(chunk: str) -> bytes:
    return np.array([key_of(trait(chunk[:60])) for trait in CHUNK_TRAITS.values()], np.int64).tobytes()


class Gazetteers:
    """Whether each token is the first word, or a later one, of any term with each label."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.column_names = [f"{place}:{label}" for place in ("first_of", "rest_of") for label in lexicon.labels]
        self._index, self._bits = index_keys(lexicon.words[0].copy()), lexicon.bits(lexicon.labels)
        self._masks = np.pad(lexicon.words[1:], ((0, 0), (0, 1)))  # the last is for an ABSENT word

    def describe(self, normalized: Sequence[str], batch: TokenBatch, columns: Ints) -> None:
        words = find_keys(self._index, batch.tokens.table[:, KEY : KEY + 1].copy())
        columns[:] = np.hstack([masks[words] & self._bits for masks in self._masks])


class PartsOfSpeech:
    """Each token's tag, from a CRF of its own."""

    column_names = ("pos",)

    def __init__(self, crf: Crf) -> None:
        self._crf = crf

    def describe(self, normalized: Sequence[str], batch: TokenBatch, columns: Ints) -> None:
        scores = self._crf.scores(features_for(tuple(POS_FEATURES), batch.names)(batch))
        columns[:, 0] = 1 + marginals(batch.tokens.bounds, scores, self._crf.steps).argmax(1)
