"""Titles indexed in memory, cut and scored as Lucene's English analyzer and BM25 would."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from querycrux.base.kernels import Floats, Ints
from querycrux.languages.en.searching import LINKS
from querycrux.search.words import HAN, WORD, stem

_TOKEN = re.compile(f"[{HAN}]|{WORD}")
_STOP = LINKS - {"from"} | {"such", "their", "then", "there", "these", "they", "this", "was", "will"}
_K1, _B = 1.2, 0.75
_PLACES = 1024  # a token's address is its title's number times this, plus its place
NONE: Ints = np.zeros(0, np.int64)


def _analyzed(text: str) -> list[tuple[int, str]]:
    """Each token's place and stem. A stop word leaves a gap."""
    words = _TOKEN.findall(text.lower())[: _PLACES // 2]
    return [(place, stem(word)) for place, word in enumerate(words) if word not in _STOP]


def postings(pairs: Iterable[tuple[str, int]]) -> dict[str, Ints]:
    """The numbers that each key is paired with, in their order."""
    lists: dict[str, list[int]] = {}
    for key, number in pairs:
        lists.setdefault(key, []).append(number)
    return {key: np.array(numbers, np.int64) for key, numbers in lists.items()}


class TitleIndex:
    def __init__(self, titles: Sequence[str]) -> None:
        tokens = list(map(_analyzed, titles))
        self._addresses = postings((key, at * _PLACES + place) for at, row in enumerate(tokens) for place, key in row)
        lengths = np.array(list(map(len, tokens)), np.float32)
        self._count = max(1, int(np.count_nonzero(lengths)))
        self._norms = _K1 * (1 - _B + _B * lengths * self._count / max(1, lengths.sum()))
        self.holding = lru_cache(maxsize=50_000)(self._holding)
        self._term_scores = lru_cache(maxsize=50_000)(self._scores)

    def scores(self, text: str) -> list[tuple[Ints, Floats]]:
        """For each word of the text, the titles that hold it and its score in each."""
        return [self._term_scores(key) for _, key in _analyzed(text)]

    def _scores(self, key: str) -> tuple[Ints, Floats]:
        titles, times = np.unique(self._addresses.get(key, NONE) // _PLACES, return_counts=True)
        rarity = np.log(1 + (self._count - len(titles) + 0.5) / (len(titles) + 0.5))
        return titles, (rarity * times / (times + self._norms[titles])).astype(np.float32)

    def _holding(self, phrase: str, slop: int = 0) -> Ints:
        """The titles that hold a phrase, perhaps with repeats."""
        if not (tokens := _analyzed(phrase)):
            return NONE
        starts, *others = sorted((self._addresses.get(key, NONE) - place for place, key in tokens), key=len)
        for other in others:
            starts = starts[other.searchsorted(starts + slop, "right") > other.searchsorted(starts - slop)]
        return (starts + tokens[0][0] + _PLACES // 4) // _PLACES
