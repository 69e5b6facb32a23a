"""Mends English: each query is read as the words that cost least, counting the slips that it takes to type them so."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse, pairwise
from pathlib import Path

from querycrux.base.kernels import read_arrays
from querycrux.catalog.spelling import MAX_DOUBTS, SPELLING_FILE, Mend
from querycrux.languages.en.vocabulary import Reading, Vocabulary, unpacked

STRAY_SPACE = 4.0
CAUTION = 2.0  # the cost of any change, since a wrong one does more harm than none
_SHORT = {3: 2.0}  # and more by length, since many short words are abbreviations
REAL_WORD = 1.5  # the further cost of changing a word that is common, or the shop's
CONTEXT = 12.0  # the most that its neighbours are expected to do for a reading

_BREAKS = string.punctuation.replace("'", "").replace("-", "")
_FOLDED = str.maketrans(string.ascii_uppercase + _BREAKS, string.ascii_lowercase + " " * len(_BREAKS))
_PLAIN = re.compile("[a-z]+(?:-[a-z]+)*").fullmatch
_WORD = re.compile("[a-z]+(?:'[a-z]+)?")
_CHUNK = re.compile("[^ ]+")
# A web or mail address, a tag, or a code such as vtr.220-15 or AB_CD.
_CODE = re.compile(r"[@#_\\]|://|\w\.\w")

Change = tuple[int, int, tuple[str, ...]]  # from which word to which, and what to read there


def fold(normalized: str) -> str:
    """In lower case, with spaces for all punctuation but hyphens and apostrophes. Offsets stay."""
    return normalized.translate(_FOLDED)


class Speller:
    def __init__(self, folder: Path) -> None:
        arrays = read_arrays(folder / SPELLING_FILE)
        self._vocabulary = vocabulary = Vocabulary(arrays)
        # Training has found which words need no second look, and the pairs of them that do.
        self._sound = set(vocabulary.words).difference(unpacked(arrays["doubted"]))
        self._sound.update(unpacked(arrays["hyphenated"]))
        doubted = map(vocabulary.words.__getitem__, arrays["doubted_pairs"].data)
        self._doubted_pairs = set(zip(doubted, doubted, strict=True))
        self._readings = lru_cache(maxsize=2000)(self._read)

    def __call__(self, normalized: Sequence[str]) -> dict[int, list[Mend]]:
        found, is_sound, no_doubted_pair = {}, self._sound.__contains__, self._doubted_pairs.isdisjoint
        for at, text in enumerate(normalized):
            words = text.translate(_FOLDED).split()
            is_doubted = any(map(_PLAIN, filterfalse(is_sound, words))) or not no_doubted_pair(pairwise(words))
            if is_doubted and (mends := self._mend(text)):
                found[at] = mends
        return found

    def _read(self, typed: str) -> list[Reading]:
        """The word as typed, and then its rivals."""
        cost = self._vocabulary.cost(typed)
        extra = CAUTION + _SHORT.get(len(typed), 0) + REAL_WORD * (typed in self._vocabulary.costs)
        rivals = [(words, rival + extra) for words, rival in self._vocabulary.readings(typed)]
        least = min([cost, *(rival for _, rival in rivals)])
        return [((typed,), cost), *(reading for reading in rivals if reading[1] < least + CONTEXT)]

    def _words(self, text: str) -> Iterator[tuple[str, int, bool]]:
        """Each word with its start, and whether it may be changed."""
        has_code = _CODE.search(text)
        for chunk in _CHUNK.finditer(fold(text)):
            word, start = chunk[0], chunk.start()
            if not _PLAIN(word) or (has_code and _is_in_code(text, start)):
                yield word, start, False
            elif "-" in word:
                for part in _WORD.finditer(word):
                    yield part[0], start + part.start(), word not in self._sound
            else:
                yield word, start, True

    def _mend(self, text: str) -> list[Mend]:
        words, starts, is_free = zip(*self._words(text), strict=True)
        ends = [start + len(word) for word, start in zip(words, starts, strict=True)]
        doubts = {at for at, word in enumerate(words) if word not in self._sound}
        for at, pair in enumerate(pairwise(words)):
            if pair in self._doubted_pairs:
                doubts |= {at, at + 1}
        doubts = set(sorted(at for at in doubts if is_free[at])[:MAX_DOUBTS])
        joins = {
            at
            for at in doubts | {at - 1 for at in doubts}
            if 0 <= at < len(words) - 1
            and is_free[at]
            and is_free[at + 1]
            and not text[ends[at] : starts[at + 1]].strip(" -")
            if words[at] + words[at + 1] in self._sound
        }
        mends, meant = [], list(words)
        for first, after, reading in self._cheapest(words, doubts, joins):
            mends += _pieces(text, starts[first], ends[after - 1], reading)
            meant[first], meant[after - 1] = reading[0], reading[-1]
        if "-" in text:
            inside = {offset for mend in mends for offset in range(mend.start, mend.end)}
            for at, (first_word, second) in enumerate(pairwise(meant)):
                if (
                    text[ends[at] : starts[at + 1]] == "-"
                    and is_free[at]
                    and ends[at] not in inside
                    and min(len(first_word), len(second)) > 2
                    and self._vocabulary.affinity(first_word, second)
                ):
                    mends.append(Mend(ends[at], starts[at + 1], " "))
        return sorted(mends)

    def _cheapest(self, words: Sequence[str], doubts: set[int], joins: set[int]) -> tuple[Change, ...]:
        """The changes on the cheapest way through, by Viterbi's algorithm. `joins` may take in the next word."""
        vocabulary = self._vocabulary
        ways: list[dict[str, tuple[float, tuple[Change, ...]]]] = [{"": (0.0, ())}, *({} for _ in words)]
        for at, word in enumerate(words):
            if at in doubts:
                steps = [(at + 1, *reading) for reading in self._readings(word)]
            elif len(ways[at]) == 1 and at not in joins and not ways[at + 1]:
                ways[at + 1] = {word: next(iter(ways[at].values()))}  # every way passes here, so its cost is no matter
                continue
            else:
                steps = [(at + 1, (word,), vocabulary.cost(word))]
            if at in joins:
                joined = word + words[at + 1]
                steps.append((at + 2, (joined,), vocabulary.cost(joined) + STRAY_SPACE))
            for after, reading, own in steps:
                cost, changes = min(
                    (cost - (vocabulary.affinity(last, reading[0]) if last else 0), changes)
                    for last, (cost, changes) in ways[at].items()
                )
                way = cost + own, changes if reading == (word,) else (*changes, (at, after, reading))
                ways[after][reading[-1]] = min(way, ways[after].get(reading[-1], way))
        return min(ways[-1].values())[1]


def _is_in_code(text: str, offset: int) -> bool:
    return bool(_CODE.search(text[:offset].rpartition(" ")[2] + text[offset:].partition(" ")[0]))


def _pieces(text: str, start: int, end: int, reading: tuple[str, ...]) -> list[Mend]:
    """The mends that make a stretch read so, in the case that it was typed in."""
    typed = text[start:end]
    if len(reading) > 1:
        return [Mend(cut, cut, " ") for cut in accumulate(map(len, reading[:-1]), initial=start) if cut > start]
    word = reading[0]
    return [Mend(start, end, word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word)]
