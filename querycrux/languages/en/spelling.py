"""Mends English: each query is read as the words that cost least, counting the slips that it takes to type them so."""

import re
import string
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse, pairwise
from pathlib import Path

from querycrux.base.kernels import read_arrays
from querycrux.catalog.spelling import MAX_DOUBTS, SPELLING_FILE, Mend, unpacked
from querycrux.languages.en.vocabulary import PREFIXES, STRAY_SPACE, Reading, Vocabulary, stem

CAUTION = 3.0  # the cost of any change, since a wrong one does more harm than none
REAL_WORD = 1.5  # more for changing a word that is common, or the shop's
_ABBREVIATION = 2.5  # more for changing what may well be an abbreviation
_CONTEXT = 12.0  # the most that its neighbours are expected to do for a reading

_BREAKS = string.punctuation.replace("'", "")
_FOLDED = str.maketrans(string.ascii_uppercase + _BREAKS, string.ascii_lowercase + " " * len(_BREAKS))
_VOWEL = re.compile("[aeiouy]").search
_WORD = re.compile("[^ ]+")
# A web or mail address, a tag, or a code such as vtr.220, dcb-205 or AB_CD.
_CODE = re.compile(r"[@#_\\]|://|\w\.\w|\d-[A-Za-z]|[A-Za-z]-\d")
HYPHENATED = re.compile(r"(?<![\w@#./-])[A-Za-z]{3,}(?:-[A-Za-z]{2,})+(?![\w@/-]|\.\w)")

Change = tuple[int, int, tuple[str, ...]]  # from which word to which, and what to read there


def fold(normalized: str) -> str:
    """In lower case, with spaces for all punctuation but apostrophes. Offsets stay."""
    return normalized.translate(_FOLDED)


class Speller:
    def __init__(self, folder: Path) -> None:
        arrays = read_arrays(folder / SPELLING_FILE)
        self._vocabulary = vocabulary = Vocabulary(arrays)
        # Training has found which words need no second look, and the pairs of them that do.
        self._trusted = set(vocabulary.words).difference(unpacked(arrays["doubted"]))
        doubted = map(vocabulary.words.__getitem__, arrays["doubted_pairs"].data)
        self._doubted_pairs = set(zip(doubted, doubted, strict=True))
        self._hyphenated = frozenset(unpacked(arrays["hyphenated"]))
        self._readings = lru_cache(maxsize=2000)(self._read)

    def __call__(self, normalized: Sequence[str]) -> dict[int, list[Mend]]:
        found, is_trusted, has_no_doubted_pair = {}, self._trusted.__contains__, self._doubted_pairs.isdisjoint
        for at, text in enumerate(normalized):
            words = text.translate(_FOLDED).split()
            is_doubted = any(map(str.isalpha, filterfalse(is_trusted, words))) or not has_no_doubted_pair(
                pairwise(words)
            )
            mends = list(self._slips(text, words)) if is_doubted else []
            if "-" in text:
                mends += [
                    mend for mend in self._hyphens(text) if not any(one.start <= mend.start < one.end for one in mends)
                ]
            if mends:
                found[at] = sorted(mends)
        return found

    def _read(self, typed: str) -> list[Reading]:
        """The word as typed, and then its rivals."""
        cost = self._vocabulary.cost(typed)
        extra = (
            CAUTION
            + _ABBREVIATION * (len(typed) == 3 or not _VOWEL(typed))
            + REAL_WORD * (typed in self._vocabulary.costs)
        )
        rivals = [(words, rival + extra) for words, rival in self._vocabulary.readings(typed)]
        least = min([cost, *(rival for _, rival in rivals)])
        return [((typed,), cost), *(reading for reading in rivals if reading[1] < least + _CONTEXT)]

    def _slips(self, text: str, words: Sequence[str]) -> Iterator[Mend]:
        places = {at for at, word in enumerate(words) if word not in self._trusted}
        for at, pair in enumerate(pairwise(words)):
            if pair in self._doubted_pairs:
                places |= {at, at + 1}
        doubts = [at for at in sorted(places) if words[at].isalpha() and words[at].isascii()][:MAX_DOUBTS]
        seams = {at for doubt in doubts for at in (doubt - 1, doubt) if 0 <= at < len(words) - 1}
        joins = {at: readings for at in seams if (readings := self._joined(words, at, doubts))}
        doubts = [at for at in doubts if len(self._readings(words[at])) > 1]
        if (doubts or joins) and (changes := self._cheapest(words, doubts, joins)):
            spans = [word.span() for word in _WORD.finditer(fold(text))]
            for first, after, reading in changes:
                start, end = spans[first][0], spans[after - 1][1]
                around = text[:start].rpartition(" ")[2] + text[start:end] + text[end:].partition(" ")[0]
                if not _CODE.search(around) and not text[spans[first][1] : spans[after - 1][0]].strip(" -"):
                    yield from _mends(text, start, end, reading)

    def _joined(self, words: Sequence[str], at: int, doubts: Collection[int]) -> list[Reading]:
        """Readings of a word with the next. One of the two may have a slip as well, as in `kitchen aide`."""
        costs, (first, second) = self._vocabulary.costs, words[at : at + 2]
        readings = self._vocabulary.respaced(first, second)
        for place in {at, at + 1}.intersection(doubts):
            for (meant, *others), cost in self._readings(words[place])[1:4]:
                if not others and (joined := meant + second if place == at else first + meant) in self._trusted:
                    readings.append(((joined,), cost - costs[meant] + costs[joined] + STRAY_SPACE))
        return readings

    def _cheapest(
        self, words: Sequence[str], doubts: Collection[int], joins: Mapping[int, list[Reading]]
    ) -> tuple[Change, ...]:
        """The changes on the cheapest way through, by Viterbi's algorithm. `joins` take in the next word too."""
        vocabulary = self._vocabulary
        ways: list[dict[str, tuple[float, tuple[Change, ...]]]] = [{"": (0.0, ())}, *({} for _ in words)]
        for at, word in enumerate(words):
            if at in doubts:
                steps = [(at + 1, *reading) for reading in self._readings(word)]
            elif len(ways[at]) == 1 and at not in joins and not ways[at + 1]:
                # Every way passes here, so the word's cost is no matter.
                ways[at + 1] = {word: next(iter(ways[at].values()))}
                continue
            else:
                steps = [(at + 1, (word,), vocabulary.cost(word))]
            steps += [(at + 2, *reading) for reading in joins.get(at, ())]
            for after, reading, own in steps:
                cost, changes = min(
                    (cost - (vocabulary.affinity(last, reading[0]) if last else 0), changes)
                    for last, (cost, changes) in ways[at].items()
                )
                way = cost + own, changes if reading == (word,) else (*changes, (at, after, reading))
                ways[after][reading[-1]] = min(way, ways[after].get(reading[-1], way))
        return min(ways[-1].values())[1]

    def _hyphens(self, text: str) -> Iterator[Mend]:
        """Those inside a product's name, as in `coffee-table`, unless the shop writes it so. `gluten-free` is right."""
        for found in HYPHENATED.finditer(text):
            parts = found[0].lower().split("-")
            if (
                found[0].lower() not in self._hyphenated
                and parts[0] not in PREFIXES
                and stem(parts[-1]) in self._vocabulary.heads
            ):
                yield from (Mend(at, at + 1, " ") for at in range(*found.span()) if text[at] == "-")


def _mends(text: str, start: int, end: int, reading: tuple[str, ...]) -> list[Mend]:
    """What makes a stretch read so, in the case that it was typed in."""
    typed, word = text[start:end], reading[0]
    if len(reading) > 1:  # only spaces change, so each word keeps a stretch of its own
        letters = [at for at in range(start, end) if text[at].isalnum()]
        cuts = [letters[count] for count in accumulate(map(len, reading[:-1]))]
        return [Mend(cut, cut, " ") for cut in cuts] + [
            Mend(at, at + 1, "") for at in range(start, end) if at not in letters
        ]
    return [Mend(start, end, word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word)]
