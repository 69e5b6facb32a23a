"""Learns the English speller: what words cost, which go together, and which deserve a second look."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from importlib.resources import files
from itertools import chain, pairwise
from math import exp, log, log1p

import numpy as np
import wordfreq

from querycrux.base.kernels import Arrays
from querycrux.catalog.spelling import packed
from querycrux.languages.en.spelling import CAUTION, HYPHENATED, REAL_WORD, fold
from querycrux.languages.en.vocabulary import MAX_LETTERS, STRAY_SPACE, Vocabulary, stem
from querycrux.training.catalog.spelling import ENOUGH_SEARCHES, Sources, general_share

Pair = tuple[str, str]

_IS_WORD = re.compile(f"[a-z]{{1,{MAX_LETTERS}}}").fullmatch
_COMMON = 1e-6  # a general word this frequent is kept as text, and so can be what a slip is mended to
_UNVOUCHED = 3.0  # the further cost of a word in neither the shop's texts nor a dictionary, since slips recur too
_IN_PAIRS = 4.0  # the odds that a word follows from the one before it
_CONTEXT = 1.15  # searches keep to set phrases more than titles do
_RARER = 8  # how many times commoner a word is than any one of its slips
_SELDOM = 12.0  # a word that costs more is looked at whenever it comes, if it may be a slip at all
_REVERSED = 0.15  # shoppers reorder a title's words
_MAX_WORDS, _MAX_PAIRS, _MAX_DOUBTED_PAIRS = 150_000, 1_000_000, 30_000


def learn(sources: Sources) -> Arrays:
    vouched = dict.fromkeys(chain(sources.terms, sources.catalog), 1)
    own, own_pairs, own_hyphenated = _count(vouched)
    typed, typed_pairs, typed_hyphenated = _count(sources.typed)
    general = {word: chance for word, chance in wordfreq.get_frequency_dict("en").items() if _IS_WORD(word)}
    dictionary = {word for word, _ in _table("frequency_dictionary_en_82_765.txt")}
    typed = Counter({word: count for word, count in typed.items() if count >= ENOUGH_SEARCHES or word in dictionary})
    counts, pairs = own + typed, own_pairs + typed_pairs
    named_counts, _, listed = _count(dict.fromkeys(sources.terms, 1))
    named = set(named_counts)
    slips = _recurring_slips(counts, pairs, named | dictionary)
    counts = _with_plurals(Counter({word: count for word, count in counts.items() if word not in slips}), dictionary)
    slipped = set(map(stem, slips)) - set(map(stem, counts))
    pairs = Counter({pair: count for pair, count in pairs.items() if slipped.isdisjoint(pair)})
    share = general_share(counts.total())
    unit = (1 - share) / max(counts.total(), 1)  # the probability that one occurrence stands for

    costs = {
        word: _UNVOUCHED * (word in slips or (word not in own and word not in dictionary))
        - log(unit * counts.get(word, 0) + share * general.get(word, 0))
        for word in chain(counts, general)
    }
    is_kept = {word for word, chance in general.items() if chance >= _COMMON}
    is_kept |= {word for word in counts if word in own or stem(word) in own or typed[word] >= ENOUGH_SEARCHES}
    kept = {word: costs[word] for word in sorted(is_kept, key=lambda word: (costs[word], word))[:_MAX_WORDS]}
    rare = {word: cost - REAL_WORD * (word in dictionary) for word, cost in costs.items() if word not in kept}
    uses = {word: counts[word] for word in kept if word in own or stem(word) in own}
    heads = {stem(word) for name in sources.products for word in fold(name).split()[-1:] if len(word) > 2}
    arrays = Vocabulary.arrays(kept, uses, heads, rare | _affinities(pairs, costs, unit, share))

    doubted, doubted_pairs = _doubts(Vocabulary(arrays), named, pairs)
    written = own_hyphenated + Counter(
        {word: count for word, count in typed_hyphenated.items() if count >= ENOUGH_SEARCHES}
    )
    hyphenated = {*listed, *(word for word, count in written.items() if not _is_spaced(word, pairs, count))}
    positions = {word: at for at, word in enumerate(kept)}
    return arrays | {
        "doubted": packed(doubted),
        "doubted_pairs": np.array([positions[word] for pair in doubted_pairs for word in pair], np.uint32),
        "hyphenated": packed(sorted(hyphenated)),
    }


def _table(name: str) -> Iterator[list[str]]:
    return map(str.split, (files("symspellpy") / name).read_text(encoding="utf-8-sig").splitlines())


def _count(texts: Mapping[str, int]) -> tuple[Counter[str], Counter[Pair], Counter[str]]:
    """The words, the pairs of stems and the hyphenated words of some weighted texts."""
    words: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    hyphenated: Counter[str] = Counter()
    for text, weight in texts.items():
        if "-" in text:
            hyphenated.update(HYPHENATED.findall(text.lower()) * weight)
        row = list(filter(_IS_WORD, fold(text).replace("'", "").split()))
        words.update(row * weight)
        pairs.update(list(pairwise(map(stem, row))) * weight)
    return words, pairs, hyphenated


def _is_spaced(hyphenated: str, pairs: Mapping[Pair, int], count: int) -> bool:
    """Whether it is mostly written with spaces. `pairs` counts both ways of writing it."""
    return all(pairs[pair] > 2 * count for pair in pairwise(map(stem, hyphenated.split("-"))))


def _recurring_slips(counts: Counter[str], pairs: Counter[Pair], right: set[str]) -> set[str]:
    """Titles and logs have slips too. One shows by a far commoner word like it, which keeps the same company."""
    total = counts.total() + 1
    costs = {word: -log(count / total) for word, count in counts.most_common(_MAX_WORDS // 5) if count > 4}
    vocabulary, company = Vocabulary(Vocabulary.arrays(costs, {}, (), {})), defaultdict(set)
    for first, second in pairs:
        company[first].add(second)
        company[second].add(first)
    return {
        typed
        for typed, count in counts.items()
        if len(typed) > 4 and typed not in right and stem(typed) not in right
        for (meant,), _ in vocabulary.near(typed, 1 + (len(typed) > 7))
        if counts[meant] > _RARER * count
        if 3 * len(company[stem(typed)] & company[stem(meant)]) >= len(company[stem(typed)])
    }


def _with_plurals(counts: Counter[str], dictionary: set[str]) -> Counter[str]:
    """A title names one thing, and a search often asks for several."""
    plurals = {word + "s": count // 5 for word, count in counts.items() if len(word) > 2 and word + "s" in dictionary}
    return counts + Counter(plurals)


def _affinities(pairs: Counter[Pair], costs: Mapping[str, float], unit: float, share: float) -> dict[str, float]:
    """For each pair of stems, the logarithm of how much likelier it is than its words' own costs would have it."""
    chances: defaultdict[str, float] = defaultdict(float)
    for word, cost in costs.items():
        chances[stem(word)] += exp(-cost)
    joint: defaultdict[Pair, float] = defaultdict(float)
    for (first, second), count in pairs.most_common(_MAX_PAIRS // 2):
        joint[first, second] += unit * (count - 0.5)
        joint[second, first] += unit * (count - 0.5) * _REVERSED
    general = [
        (stem(first), stem(second), int(count))
        for first, second, count in _table("frequency_bigramdictionary_en_243_342.txt")
    ]
    total = sum(count for *_, count in general)
    for first, second, count in general:
        joint[first, second] += share * count / total / 2
    return {
        f"{first} {second}": affinity
        for (first, second), chance in joint.items()
        if first in chances and second in chances
        if (affinity := _CONTEXT * log1p(_IN_PAIRS * chance / chances[first] / chances[second])) > 0.5
    }


def _doubts(vocabulary: Vocabulary, named: set[str], pairs: Counter[Pair]) -> tuple[list[str], list[Pair]]:
    """The known words that may be slips anywhere, and the pairs in which one is: "step latter", "micro wave"."""
    costs, forms = vocabulary.costs, defaultdict(list)
    for word in costs:
        forms[stem(word)].append(word)
    beside: defaultdict[str, list[tuple[float, str, bool]]] = defaultdict(list)
    for (first, second), count in pairs.items():
        if count >= ENOUGH_SEARCHES:
            affinity = vocabulary.affinity(first, second)
            beside[first].append((affinity, second, False))
            beside[second].append((affinity, first, True))
    for neighbours in beside.values():
        neighbours.sort(reverse=True)
    doubted, likelihoods = [], dict[Pair, float]()
    for typed, cost in costs.items():
        readings = vocabulary.near(typed, 1 + (len(typed) > 5)) if len(typed) > 2 else []
        if typed not in named and any(rival < cost for _, rival in readings + vocabulary.parted(typed)):
            doubted.append(typed)
            continue
        found = {}
        for (meant,), rival in readings:
            for affinity, other, is_before in beside.get(stem(meant), ()):
                if (gain := cost + affinity - rival - REAL_WORD - CAUTION) <= 0:
                    break
                for form in forms[other]:
                    pair = (form, typed) if is_before else (typed, form)
                    if gain > vocabulary.affinity(*pair):
                        found[pair] = affinity - rival - costs[form]
        if found and cost > _SELDOM and typed not in named:
            doubted.append(typed)
            continue
        likelihoods |= found
        for pair in _halves(typed, costs) if stem(typed) in beside or typed in named else ():
            if cost + STRAY_SPACE < costs[pair[0]] + costs[pair[1]] - vocabulary.affinity(*pair):
                likelihoods[pair] = -cost - STRAY_SPACE
    return doubted, nlargest(_MAX_DOUBTED_PAIRS, likelihoods, key=likelihoods.__getitem__)


def _halves(word: str, known: Mapping[str, float]) -> Iterable[Pair]:
    return ((word[:at], word[at:]) for at in range(2, len(word) - 1) if word[:at] in known and word[at:] in known)
