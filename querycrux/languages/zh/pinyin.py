"""Pinyin as it is typed: without tones, and often without spaces."""

import re
from collections.abc import Collection

_LONGEST = 6  # zhuang
_INITIAL = re.compile("(?:[zcs]h|[b-df-hj-np-tw-z])$")
_BLURRED = re.compile("(?<=^[zcs])h|(?<=[aei]n)g$")


def blurred(syllable: str) -> str:
    """What the syllables share that many speakers don't tell apart: zh and z, ing and in, n and l."""
    return re.sub("^n", "l", _BLURRED.sub("", syllable))


def cut(letters: str, syllables: Collection[str]) -> tuple[str, ...]:
    """The fewest syllables that spell the letters, or none. Few begin with a vowel, so `dangao` is `dan gao`."""
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0, ())}
    for start in range(len(letters)):
        if start in best:
            count, before = best[start]
            for end in range(start + 1, min(start + _LONGEST, len(letters)) + 1):
                if (syllable := letters[start:end]) in syllables:
                    way = count + 1 + (syllable[0] in "aeo") / 2, (*before, syllable)
                    best[end] = min(way, best.get(end, way))
    return best.get(len(letters), (0, ()))[1]


def cut_unfinished(letters: str, syllables: Collection[str]) -> tuple[str, ...]:
    """As `cut`, but after two syllables the last may be only begun: `lianyiq` is `lian yi q`."""
    if whole := cut(letters, syllables):
        return whole
    begun = _INITIAL.search(letters)
    before = cut(letters[: begun.start()], syllables) if begun else ()
    return (*before, begun[0]) if begun and len(before) > 1 else ()
