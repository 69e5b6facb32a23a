"""The words that an English speller knows, what each costs, and which it might have been meant for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from math import inf
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from querycrux.base.kernels import Arrays
from querycrux.catalog.spelling import packed, unpacked
from querycrux.languages.en.slips import keys, shortened, slip_cost, sound

Reading = tuple[tuple[str, ...], float]  # the words meant, and their cost with that of the slip

MAX_LETTERS = 24
_UNKNOWN = 7.0  # of a word never seen, before that of its letters
_ANY_LETTER = 2.0  # names and abbreviations are less regular than words, so half of a letter's cost is this
_UNSOLD = 3.0  # the further cost of mending to a word that the shop never uses. It falls with each use
_FAR_REACHING = 4000  # so many of the shop's commonest words are found with two letters left out
_PLURAL = 4.0
_PLAIN_PLURAL = re.compile(".*(?<![sxf])(?<![cs]h)(?<![^aeo]y)s").fullmatch
_ENDINGS = ("s", "es", "er", "ed", "ing")
_EVERYDAY = 9.5
STRAY_SPACE = 5.0
PREFIXES = {"anti", "non", "pre", "semi", "multi", "sub", "mid"}  # never parted from their word
_NO_SPACE = 5.0
_LETTER_APART = 5.0  # the affinity that parts one letter from a word, as in `vneck`
_PER_KEY = 16  # a short key fits hundreds of words, and only the commonest could win
_WEIGHED = 8  # of the words within reach, only the likeliest by plain edit distance are weighed in full


def stem(word: str) -> str:
    """Near enough for pairs of words, which hold in the singular, the plural and the possessive alike."""
    return word.rstrip("s'") if len(word) > 3 else word


def _forms(word: str) -> set[str]:
    """Another form of a word is no slip, but `stainles` is not the singular of `stainless`."""
    forms = {word, word + "s", *map(word.removesuffix, _ENDINGS)}
    return {form for form in forms if form == word or not max(form, word, key=len).endswith("ss")}


def _trigrams(word: str) -> list[int]:
    """Each letter with the two before it, at five bits a letter. The word's end counts as a letter."""
    trigram = 0
    return [trigram := (trigram << 5 | letter & 31) & 32767 for letter in word.encode() + b" "]


def _letter_costs(words: Iterable[str]) -> NDArray[np.float32]:
    """The cost of each trigram's last letter, which tells a name that could be a word from a slip of the fingers."""
    counts = np.bincount([trigram for word in words for trigram in _trigrams(word)], minlength=32768).reshape(
        32, 32, 32
    )
    pairs = counts.sum(0) + 0.5
    smoothed = counts + 10 * pairs / pairs.sum(1, keepdims=True)
    return -np.log(smoothed / smoothed.sum(2, keepdims=True)).astype(np.float32).ravel()


class Vocabulary:
    """Common words are kept as text. Rare ones and pairs are many, and are kept only as checksums."""

    def __init__(self, arrays: Arrays) -> None:
        self.words = unpacked(arrays["words"])
        self.costs: dict[str, float] = dict(zip(self.words, arrays["costs"].tolist(), strict=True))
        self._unsold, self._letters = arrays["unsold"].data, arrays["letters"].data
        self.heads = frozenset(unpacked(arrays["heads"]))
        self._bounds, self._members = arrays["bounds"].data, arrays["members"].data
        self._checksums, self._figures = arrays["checksums"].data, arrays["figures"].data

    @staticmethod
    def arrays(
        costs: Mapping[str, float], uses: Mapping[str, int], heads: Iterable[str], figures: Mapping[str, float]
    ) -> Arrays:
        """`costs` has the common words, cheapest first, and `uses` how often the shop uses each.

        `heads` are the stems that end a product's name.
        `figures` has the cost of each rare word, and the affinity of each pair of stems with a space between.
        """
        size, holders = 8 * len(costs) + 1, defaultdict(list)
        far_reaching = set(nlargest(_FAR_REACHING, uses, key=uses.__getitem__))
        for at, word in enumerate(costs):
            found = keys(word, sound(word))
            if word in far_reaching and len(word) > 6:
                found.update(*map(shortened, shortened(word)))
            for key in found:
                holders[key].append(at)
        entries = [(crc32(key.encode()) % size, at) for key, words in holders.items() for at in words[:_PER_KEY]]
        buckets, members = np.array(entries, np.uint32).reshape(-1, 2).T
        order = np.lexsort((members, buckets))
        checksums, first = np.unique(np.array([crc32(key.encode()) for key in figures], np.uint32), return_index=True)
        return {
            "words": packed(list(costs)),
            "costs": np.array(list(costs.values()), np.float32),
            "heads": packed(sorted(heads)),
            "unsold": np.array([_UNSOLD / (1 + uses.get(word, 0) / 2) for word in costs], np.float32),
            "letters": _letter_costs(costs),
            "bounds": buckets[order].searchsorted(np.arange(size + 1)).astype(np.uint32),
            "members": members[order].astype(np.min_scalar_type(len(costs))),
            "checksums": checksums,
            "figures": (np.array(list(figures.values()))[first] * 10).round().clip(0, 255).astype(np.uint8),
        }

    def _figure(self, key: str) -> float:
        checksums, checksum = self._checksums, crc32(key.encode())
        at = bisect_left(checksums, checksum)
        return self._figures[at] / 10 if at < len(checksums) and checksums[at] == checksum else 0.0

    def affinity(self, first: str, second: str) -> float:
        """How much less the two words cost side by side than apart."""
        return self._figure(f"{stem(first)} {stem(second)}")

    def cost(self, word: str) -> float:
        if cost := self.costs.get(word):
            return cost
        letters = sum(map(self._letters.__getitem__, _trigrams(word))) + _ANY_LETTER * len(word)
        cost = min(self._figure(word) or inf, _UNKNOWN + letters / 2)
        return min(cost, self.costs.get(word[:-1], inf) + _PLURAL) if _PLAIN_PLURAL(word) else cost

    def near(self, typed: str, reach: int) -> list[Reading]:
        """The likeliest words within `reach` edits."""
        bounds, members, size, heard = self._bounds, self._members, len(self._bounds) - 1, sound(typed)
        found: set[int] = set()
        for key in keys(typed, heard):
            bucket = crc32(key.encode()) % size
            found.update(members[bounds[bucket] : bounds[bucket + 1]])
        costs, distance = self.costs, OSA.distance
        forms = _forms(typed)
        words, unsold = self.words, self._unsold
        ranked = sorted(
            (costs[word] + unsold[at] + 4 * edits, word, edits)
            for at in found
            if (edits := distance(typed, word := words[at])) <= reach and word not in forms
        )
        return [
            ((word,), rough - 4 * edits + slip_cost(typed, word, heard))
            for rough, word, edits in ranked[:_WEIGHED]
            if rough < ranked[0][0] + 8
        ]

    def parted(self, typed: str, parts: int = 3) -> list[Reading]:
        """Each way to read `typed` as several words run together."""
        readings, costs = [], self.costs
        for at in range(1, len(typed) - 1):
            if (head := typed[:at]) in costs and head not in PREFIXES:
                tails: list[Reading] = [((tail,), costs[tail])] if (tail := typed[at:]) in costs else []
                if not tails and parts > 2 and at > 2:
                    tails = self.parted(tail, parts - 1)
                for words, cost in tails:
                    affinity = self.affinity(head, words[0])
                    if affinity > _LETTER_APART * (at == 1) or self._may_meet(head, words[0]):
                        readings.append(((head, *words), costs[head] + cost + _NO_SPACE - affinity))
        return readings

    def _may_meet(self, first: str, second: str) -> bool:
        """Names are made of words too, so parts never seen together must be everyday ones, or name a product."""
        costs = self.costs
        is_everyday = max(costs[first], costs[second]) < _EVERYDAY and len(second) > 3
        return len(first) > 2 and (is_everyday or stem(second) in self.heads)

    def respaced(self, first: str, second: str) -> list[Reading]:
        """Two words read as one, or with their space moved by a letter."""
        costs, moved = self.costs, [(first + second[0], second[1:]), (first[:-1], first[-1] + second)]
        readings: list[Reading] = [
            (pair, costs[pair[0]] + costs[pair[1]] - affinity + 2 * STRAY_SPACE)
            for pair in moved
            if pair[0] in costs and pair[1] in costs and (affinity := self.affinity(*pair))
        ]
        if (joined := first + second) in costs:
            readings.append(((joined,), costs[joined] + STRAY_SPACE))
        elif first[-1] == second[0] and (joined := first + second[1:]) in costs:
            readings.append(((joined,), costs[joined] + 1.5 * STRAY_SPACE))
        return readings

    def readings(self, typed: str) -> list[Reading]:
        """What else a word may have been meant for, likeliest first."""
        if not 2 < len(typed) <= MAX_LETTERS:
            return []
        reach = 1 if len(typed) < 4 else 2 if len(typed) < 6 else 3 if len(typed) < 9 else 4
        return sorted(self.near(typed, reach) + self.parted(typed), key=lambda reading: reading[1])
