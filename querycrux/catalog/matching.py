"""Max-match tagging: every listed phrase in a text, and the best cover of the text by them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import ABSENT, Ints, as_table, find_key, index_keys, mix
from querycrux.text.tokens import KEY, Tokens, tokenize


class Phrases(NamedTuple):
    """A trie over tokens. Matches are rows of (first token, token after the last, entry), in text order."""

    prefixes: Ints  # an index of their keys
    entries: Ints  # for each prefix, the entry that ends there

    @classmethod
    def of(cls, normalized: Sequence[str]) -> tuple["Phrases", list[int]]:
        """The trie, and each phrase's entry: the position of the first phrase with the same tokens."""
        tokens = tokenize(normalized)
        prefixes = _prefix_keys(*tokens).tolist()
        whole: dict[int, int] = {}
        entries = [
            whole.setdefault(prefixes[end - 1], position) if end > start else position
            for position, (start, end) in enumerate(pairwise(tokens.bounds.tolist()))
        ]
        nodes = dict.fromkeys(prefixes, ABSENT) | whole
        return cls(index_keys(np.fromiter(nodes, np.int64)), np.fromiter(nodes.values(), np.int64)), entries

    def find(self, tokens: Tokens) -> Ints:
        return _find(self.prefixes, self.entries, tokens.bounds, tokens.table)


@kernel
def _prefix_keys(bounds: Ints, table: Ints) -> Ints:
    keys = np.empty(len(table), np.int64)
    for text in range(len(bounds) - 1):
        key = 0
        for token in range(bounds[text], bounds[text + 1]):
            key = keys[token] = mix(key, table[token, KEY])
    return keys


@kernel
def _find(index: Ints, entries: Ints, bounds: Ints, table: Ints) -> Ints:
    matches = []
    for text in range(len(bounds) - 1):
        for start in range(bounds[text], bounds[text + 1]):
            key = 0
            for last in range(start, bounds[text + 1]):
                key = mix(key, table[last, KEY])
                node = find_key(index, key)
                if node == ABSENT:
                    break
                if entries[node] != ABSENT:
                    matches.append((start, last + 1, entries[node]))
    return as_table(matches, 3)


@kernel
def best_cover(matches: Ints, gains: Ints, token_count: int) -> Ints:
    """The matches that don't overlap and gain the most, by dynamic programming. `gains` is by entry."""
    best, choice = np.zeros(token_count + 1, np.int64), np.zeros(token_count, np.int64)
    match = len(matches) - 1
    for start in range(token_count - 1, -1, -1):
        best[start], choice[start] = best[start + 1], ABSENT
        while match >= 0 and matches[match, 0] == start:
            total = gains[matches[match, 2]] + best[matches[match, 1]]
            if total > best[start]:
                best[start], choice[start] = total, match
            match -= 1
    cover = np.zeros((token_count, 3), np.int64)
    start = count = 0
    while start < token_count:
        if choice[start] == ABSENT:
            start += 1
        else:
            for column in range(3):
                cover[count, column] = matches[choice[start], column]
            start, count = cover[count, 1], count + 1
    return cover[:count]


@helper
def place_in(token: int, start: int, end: int) -> int:
    """1 inside a span, 2 at its start, 3 at its end, 4 alone."""
    return 1 + (token == start) + 2 * (token == end - 1)
