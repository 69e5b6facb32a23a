"""Mends Chinese: characters typed for others of the same sound, and pinyin left in the place of characters."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, islice
from pathlib import Path

from querycrux.base.kernels import read_arrays
from querycrux.catalog.spelling import MAX_DOUBTS, SPELLING_FILE, Mend, unpacked
from querycrux.languages.zh.homophones import Homophones
from querycrux.languages.zh.pinyin import cut_unfinished

# Letters that are no part of a code or an address, such as mate60, type-c or www.shouji.com.
LATIN = re.compile(r"[A-Za-z](?<![A-Za-z0-9@#_./-].)[a-z]{1,39}(?![A-Za-z0-9@_/-]|\.[A-Za-z])")
_KEYWORDS = (
    20  # characters. A longer query has too many pairs that sound like some word, so only longer words are mended
)


class Speller:
    def __init__(self, folder: Path) -> None:
        arrays = read_arrays(folder / SPELLING_FILE)
        self._homophones, self._latin = Homophones(arrays), frozenset(unpacked(arrays["latin"]))
        self._syllables = lru_cache(maxsize=2000)(self._cut)

    def __call__(self, normalized: Sequence[str]) -> dict[int, list[Mend]]:
        whole, found = "\n".join(normalized), dict[int, list[Mend]]()
        changes = self._homophones(whole)[1]
        pinyin = [word.start() for word in LATIN.finditer(whole) if self._syllables(word[0])]
        if changes or pinyin:
            starts = [0, *accumulate(len(text) + 1 for text in normalized)]
            for start, word in changes:
                at = bisect(starts, start) - 1
                mends = _differences(normalized[at], start - starts[at], word)
                if mends and (len(word) > 2 or len(normalized[at]) <= _KEYWORDS):
                    found.setdefault(at, []).extend(mends)
            for at in {bisect(starts, start) - 1 for start in pinyin}:
                if mends := self._with_pinyin(normalized[at]):
                    found[at] = mends
        return found

    def _cut(self, word: str) -> tuple[str, ...]:
        syllables = cut_unfinished(word.lower(), self._homophones.syllables)
        return () if len(syllables) > 1 and word.lower() in self._latin else syllables

    def _with_pinyin(self, text: str) -> list[Mend]:
        """A Latin word is mended only if each of its syllables is read, so those that aren't are put back."""
        words = list(islice((word for word in LATIN.finditer(text) if self._syllables(word[0])), MAX_DOUBTS))
        while words:
            mends = self._read(text, words)
            ends = {mend.end for mend in mends}
            read = [word for word in words if ends.issuperset(self._cuts(word)[1:])]
            if len(read) == len(words):
                return mends
            words = read
        return []

    def _cuts(self, word: re.Match[str]) -> list[int]:
        return list(accumulate(map(len, self._syllables(word[0])), initial=word.start()))

    def _read(self, text: str, words: Sequence[re.Match[str]]) -> list[Mend]:
        """The mends of the cheapest reading in which those words are pinyin."""
        known, units, starts, done = self._homophones.syllables, list[str](), list[int](), 0
        for word in words:
            if not (done and text[done : word.start()] in (" ", "'")):  # such a gap goes with the syllable before it
                units += text[done : word.start()]
                starts += range(done, word.start())
            units += [known.get(syllable, " ") for syllable in self._syllables(word[0])]
            starts += self._cuts(word)[:-1]
            done = word.end()
        before, after = "".join(units[:-1]), text[done:]
        starts += range(done, len(text) + 1)
        last = self._syllables(words[-1][0])[-1]
        endings = [known[last]] if last in known else [code for name, code in known.items() if name.startswith(last)]
        (_, changes), typed = min((self._homophones(typed := before + ending + after), typed) for ending in endings)
        # A syllable that is also a name, such as `lv`, is read only to finish a long word.
        names = {word.start() for word in words if word[0].lower() in self._latin}
        mends = []
        for start, meant in changes:
            if len(meant) == 2 and names.intersection(starts[start : start + 2]):
                continue
            for first, following, character in _differences(typed, start, meant):
                end = starts[first] + len(text[starts[first] : starts[following]].rstrip(" '"))
                mends.append(Mend(starts[first], end, character))
                if end < starts[following] and following < start + len(meant):
                    mends.append(Mend(end, starts[following], ""))
        return mends


def _differences(text: str, start: int, word: str) -> list[Mend]:
    return [Mend(at, at + 1, character) for at, character in enumerate(word, start) if character != text[at]]
