"""Cuts Chinese into the words that cost least, where a word may have been typed with others of the same sound."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from querycrux.base.kernels import ABSENT, Arrays, Ints, find_key, index_keys, kernel, mix
from querycrux.catalog.spelling import packed, unpacked
from querycrux.languages.zh.pinyin import blurred

LONGEST = 8  # characters in a word
FIRST_SYLLABLE = 0xD800  # a syllable of pinyin is passed as a surrogate, which no normalised text holds
# Costs are whole tenths, so that a query's sum is the same whatever comes before it in a batch.
_HOMOPHONE, _BLURRED, _PINYIN = 72, 25, 5  # of typing one character so
_IN_WORD = 45  # more for a character that makes a word as it stands
_COMMON = 75  # and more by as much as the character costs less than this, as particles do
_UNREAD = 65  # of each syllable of a Latin word that is left as it is
_PREFIX = 10_000  # the cost of what only begins a word
_SYLLABLE, _SOUND, _COST = range(3)  # the columns of `characters`
_CHARACTERS, _SYLLABLES = 2, 2 + LONGEST  # the first such columns of `targets`, after its cost and its length

Target = tuple[str, Sequence[str]]  # a word that may have been meant, and its syllables


class Homophones:
    def __init__(self, arrays: Arrays) -> None:
        self.syllables = {name: chr(FIRST_SYLLABLE + at) for at, name in enumerate(unpacked(arrays["syllables"]))}
        self._targets = arrays["targets"]
        self._arrays = [arrays[name] for name in ("characters", "words", "costs", "sounds", "bounds", "targets")]

    @staticmethod
    def arrays(
        costs: Mapping[str, float], readings: Mapping[str, str], targets: Sequence[Target], rare: float
    ) -> Arrays:
        """`costs` has words and single characters, and any other character costs `rare`.

        `readings` has each character's usual syllable.
        """
        syllables = {
            name: at for at, name in enumerate(sorted({*readings.values(), *(s for _, row in targets for s in row)}))
        }
        sounds = {name: 1 + at for at, name in enumerate(sorted(set(map(blurred, syllables))))}
        sound_of = {name: sounds[blurred(name)] for name in syllables}
        characters = np.zeros((0x10000, 3), np.int16)
        for character, name in readings.items():
            characters[ord(character)] = syllables[name], sound_of[name], round(10 * costs.get(character, rare))
        for name, at in syllables.items():
            characters[FIRST_SYLLABLE + at] = at, sound_of[name], _UNREAD
        words = {word[:end]: _PREFIX for word in costs for end in range(2, len(word))}
        words |= {word: round(10 * cost) for word, cost in costs.items() if len(word) > 1}
        alike: dict[tuple[int, ...], list[list[int]]] = {}
        for word, row in targets:
            heard, padding = tuple(sound_of[name] for name in row), [0] * (LONGEST - len(word))
            for end in range(2, len(word) + 1):
                alike.setdefault(heard[:end], [])
            alike[heard].append(
                [words[word], len(word), *map(ord, word), *padding, *map(syllables.__getitem__, row), *padding]
            )
        return {
            "syllables": packed(list(syllables)),
            "characters": characters,
            "words": index_keys(np.array([reduce(mix, map(ord, word), 0) for word in words], np.int64)),
            "costs": np.array(list(words.values()), np.int16),
            "sounds": index_keys(np.array([reduce(mix, heard, 0) for heard in alike], np.int64)),
            "bounds": np.array([0, *accumulate(map(len, alike.values()))], np.int32),
            "targets": np.array([row for rows in alike.values() for row in rows], np.uint16).reshape(
                -1, 2 + 2 * LONGEST
            ),
        }

    def __call__(self, text: str) -> tuple[int, list[tuple[int, str]]]:
        """The cost of the text's cheapest reading, and the start and right spelling of each word changed."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        cost, *changes = _cheapest(codes, *self._arrays).tolist()
        return cost, [
            (start, self._word(row)) for start, row in zip(changes[::2], changes[1::2], strict=True)
        ] if changes else []

    def _word(self, row: int) -> str:
        _, length, *codes = self._targets[row].tolist()
        return "".join(map(chr, codes[:length]))


@kernel
def _cheapest(
    codes: NDArray[np.uint32], characters: Ints, words: Ints, costs: Ints, sounds: Ints, bounds: Ints, targets: Ints
) -> Ints:
    """Viterbi's algorithm. Gives the cost, and then the start and the target's row for each change."""
    ways = np.empty((len(codes) + 1, 3), np.int64)  # up to each offset: the cost, the last word's start, and its row
    as_typed = np.empty((len(codes), LONGEST), np.int64)  # each word's cost, by its start and its length less one
    reach = np.empty(len(codes), np.int64)  # the furthest end that `as_typed` has for each start
    changing = np.empty(len(codes), np.int64)  # the cost of reading each character as another
    ways[0, 0] = 0
    for start in range(len(codes) - 1, -1, -1):
        ways[start + 1, 0] = (start + 1) * _PREFIX
        code = min(int(codes[start]), 0xFFFF)
        as_typed[start, 0], reach[start] = characters[code, _COST], start + 1
        changing[start] = _HOMOPHONE + max(_COMMON - characters[code, _COST], 0)
        key = mix(0, code)
        for end in range(start + 1, min(start + LONGEST, len(codes))):
            key = mix(key, int(codes[end]))
            at = find_key(words, key)
            if at == ABSENT:
                break
            as_typed[start, end - start], reach[start] = costs[at], end + 1
            if costs[at] < _PREFIX:
                for inside in range(start, end + 1):
                    changing[inside] = max(changing[inside], _HOMOPHONE + _IN_WORD)
    for start in range(len(codes)):
        key, at = 0, 0
        for end in range(start + 1, min(start + LONGEST, len(codes)) + 1):
            if at == ABSENT and end > reach[start]:
                break
            least, chosen = as_typed[start, end - start - 1] if end <= reach[start] else _PREFIX, ABSENT
            sound = characters[min(int(codes[end - 1]), 0xFFFF), _SOUND]
            key = mix(key, sound)
            if sound == 0:
                at = ABSENT
            elif end > start + 1 and at != ABSENT:
                at = find_key(sounds, key)
                for row in range(bounds[at], bounds[at + 1] if at != ABSENT else 0):
                    cost = np.int64(targets[row, 0])
                    for place in range(end - start):
                        typed = codes[start + place]
                        if typed != targets[row, _CHARACTERS + place]:
                            is_pinyin = typed >= FIRST_SYLLABLE  # the characters that have a sound all come before
                            cost += _PINYIN if is_pinyin else changing[start + place]
                            cost += _BLURRED * (characters[typed, _SYLLABLE] != targets[row, _SYLLABLES + place])
                    if cost < least:
                        least, chosen = cost, row
            if least < _PREFIX and ways[start, 0] + least < ways[end, 0]:
                ways[end, 0], ways[end, 1], ways[end, 2] = ways[start, 0] + least, start, chosen
    found, first, end = np.empty(len(codes) + 1, np.int64), len(codes), len(codes)
    while end:
        if ways[end, 2] != ABSENT:
            found[first - 1], found[first] = ways[end, 1], ways[end, 2]
            first -= 2
        end = ways[end, 1]
    found[first] = ways[-1, 0]
    return found[first:]
