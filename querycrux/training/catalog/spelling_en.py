"""Learns the English speller: what words cost, and which go together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from importlib.resources import files
from itertools import chain, pairwise
from math import exp, log, log1p
from typing import NamedTuple

import numpy as np
import wordfreq

from querycrux.base.kernels import Arrays
from querycrux.catalog.spelling import packed
from querycrux.languages.en.spelling import HYPHENATED, fold
from querycrux.languages.en.vocabulary import MAX_LETTERS, Vocabulary, stem
from querycrux.training.catalog.spelling import ENOUGH_SEARCHES, Sources, general_share
from querycrux.training.catalog.spelling_doubts import Pair, doubts, recurring_slips

_IS_WORD = re.compile(f"[a-z]{{1,{MAX_LETTERS}}}").fullmatch
_COMMON = 1e-6  # a general word this frequent is kept as text, and so can be what a slip is mended to
_UNVOUCHED = 3.0  # the further cost of a word in neither the catalogue nor a dictionary, since slips recur too
_NAMES = 5  # a name takes so many times the uses of a word to be as safe a guess, since names are often alike
_IN_PAIRS = 4.0  # the odds that a word follows from the one before it
_CONTEXT = 1.15  # searches keep to set phrases more than titles do
_REVERSED = _APART = 0.15  # shoppers reorder a title's words, and leave some out
_LISTED = 10  # the uses that it is worth to end the name of a product
_MAX_WORDS, _MAX_PAIRS, _MAX_TITLES = 150_000, 500_000, 100_000


class Counts(NamedTuple):
    words: Counter[str]
    pairs: Counter[Pair]  # of stems, whether a space or a hyphen is between them
    hyphenated: Counter[str]


def learn(sources: Sources) -> Arrays:
    """The arrays of the speller's file."""
    named, typed = _count(dict.fromkeys(sources.terms, 1)), _count(sources.typed)
    own = _count(dict.fromkeys(chain(sources.terms, sources.catalog), 1))
    general = {word: chance for word, chance in wordfreq.get_frequency_dict("en").items() if _IS_WORD(word)}
    dictionary = {word for word, _ in _symspell_rows("frequency_dictionary_en_82_765.txt")}
    public = _often(typed.words)
    counts = own.words + Counter({word: n for word, n in typed.words.items() if word in public or word in dictionary})
    pairs = own.pairs + typed.pairs
    slips = recurring_slips(counts, pairs, dictionary.union(named.words))
    counts = _with_plurals(Counter({word: n for word, n in counts.items() if word not in slips}), dictionary)
    slipped = set(map(stem, slips)).difference(map(stem, counts))
    pairs = Counter({pair: count for pair, count in pairs.items() if slipped.isdisjoint(pair)})

    share = general_share(counts.total())
    unit = (1 - share) / max(counts.total(), 1)  # the probability that one occurrence stands for
    vouched = dictionary.union(own.words) - slips
    costs = {
        word: _UNVOUCHED * (word not in vouched) - log(unit * counts.get(word, 0) + share * general.get(word, 0))
        for word in chain(counts, general)
    }
    heads = {stem(word) for name in sources.products for word in fold(name).split()[-1:] if len(word) > 2}
    uses = {
        word: max(own.words[word], own.words[stem(word)]) // (1 if word in dictionary else _NAMES)
        + _LISTED * (stem(word) in heads)
        for word in counts
        if word in own.words or stem(word) in own.words
    }
    readable = {*uses, *(public.keys() - slips), *(word for word, chance in general.items() if chance >= _COMMON)}
    common = {word: costs[word] for word in sorted(readable, key=lambda word: (costs[word], word))[:_MAX_WORDS]}
    rare = {word: cost for word, cost in costs.items() if word not in common}
    affinities = _affinities(pairs, _apart(sources.catalog), costs, unit, share)
    arrays = Vocabulary.arrays(common, uses, heads, rare | affinities)

    doubted, doubted_pairs = doubts(Vocabulary(arrays), pairs, named.words, dictionary)
    positions = {word: at for at, word in enumerate(common)}
    hyphenated = (own.hyphenated + _often(typed.hyphenated)).items()
    usual = (word for word, count in hyphenated if not _is_mostly_spaced(word, count, pairs))
    return arrays | {
        "doubted": packed(doubted),
        "doubted_pairs": np.array([positions[word] for pair in doubted_pairs for word in pair], np.uint32),
        "hyphenated": packed(sorted({*named.hyphenated, *usual})),
    }


def _symspell_rows(name: str) -> Iterator[list[str]]:
    return map(str.split, (files("symspellpy") / name).read_text(encoding="utf-8-sig").splitlines())


def _words(text: str) -> list[str]:
    return list(filter(_IS_WORD, fold(text).replace("'", "").split()))


def _apart(titles: list[str]) -> dict[Pair, int]:
    """How often two stems have one word between them, or the first opens the title, as a brand does."""
    step, pairs = len(titles) // _MAX_TITLES + 1, Counter[Pair]()
    for title in titles[::step]:
        stems = list(map(stem, _words(title)))
        pairs.update([*zip(stems, stems[2:], strict=False), *((stems[0], later) for later in stems[3:])])
    return {pair: step * (count - 1) for pair, count in pairs.items() if count > 1}


def _count(texts: Mapping[str, int]) -> Counts:
    """Each text comes with its weight. A word counts once in a text, so that one search cannot make it public."""
    counts = Counts(Counter(), Counter(), Counter())
    for text, weight in texts.items():
        words = _words(text)
        counts.words.update([*dict.fromkeys(words)] * weight)
        counts.pairs.update([*dict.fromkeys(pairwise(map(stem, words)))] * weight)
        if "-" in text:
            counts.hyphenated.update([*dict.fromkeys(HYPHENATED.findall(text.lower()))] * weight)
    return counts


def _often(typed: Counter[str]) -> Counter[str]:
    return Counter({word: count for word, count in typed.items() if count >= ENOUGH_SEARCHES})


def _is_mostly_spaced(hyphenated: str, count: int, pairs: Counter[Pair]) -> bool:
    return all(pairs[pair] > 2 * count for pair in pairwise(map(stem, hyphenated.split("-"))))


def _with_plurals(counts: Counter[str], dictionary: set[str]) -> Counter[str]:
    """A title names one thing, and a search often asks for several."""
    plurals = {word + "s": count // 5 for word, count in counts.items() if len(word) > 2 and word + "s" in dictionary}
    return counts + Counter(plurals)


def _affinities(
    pairs: Counter[Pair], apart: Mapping[Pair, int], costs: Mapping[str, float], unit: float, share: float
) -> dict[str, float]:
    """For each pair of stems, the logarithm of how much likelier it is than its words' own costs would have it."""
    chances: defaultdict[str, float] = defaultdict(float)
    for word, cost in costs.items():
        chances[stem(word)] += exp(-cost)
    joint: defaultdict[Pair, float] = defaultdict(float)
    for (first, second), count in pairs.most_common(_MAX_PAIRS):
        joint[first, second] += unit * (count - 0.5)
        joint[second, first] += unit * (count - 0.5) * _REVERSED
    for pair, count in apart.items():
        joint[pair] += unit * count * _APART
    general = list(_symspell_rows("frequency_bigramdictionary_en_243_342.txt"))
    total = 2 * sum(int(times) for *_, times in general)  # at half weight, since searches are not prose
    for first, second, times in general:
        joint[stem(first), stem(second)] += share * int(times) / total
    return {
        f"{first} {second}": affinity
        for (first, second), chance in joint.items()
        if first in chances and second in chances
        if (affinity := _CONTEXT * log1p(_IN_PAIRS * chance / chances[first] / chances[second])) > 0.5
    }
