"""Learns the Chinese speller: what words cost, how the shop's own sound, and which Latin words are no pinyin."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from math import log

import jieba
import wordfreq
from pypinyin import lazy_pinyin
from pypinyin.contrib.tone_convert import to_normal
from pypinyin.pinyin_dict import pinyin_dict

from querycrux.base.batching import batched
from querycrux.base.kernels import Arrays
from querycrux.catalog.spelling import packed
from querycrux.languages.zh.homophones import LONGEST, Homophones, Target
from querycrux.languages.zh.pinyin import cut_unfinished
from querycrux.training.catalog.spelling import ENOUGH_SEARCHES, Sources, general_share

_HAN = re.compile("[\u4e00-\u9fff]+")
_COUNTED = 150_000  # texts of each kind that are cut into words
_LEAST_GENERAL = 4  # of jieba's counts; the words below are half of its dictionary, and mostly names
_IN_NAME, _RARE = 1.0, 10.0  # a lone character may be part of an unknown name, so it never costs much
_TYPICAL = 10  # how many times more a shop's texts use one of its own words than general text does
_COMMON_ENGLISH = 3e-7
_TITLE_SLIPS, _SEARCH_SLIPS = (
    0.02,
    0.2,
)  # a spelling is meant if it is written more than this share of its rival's times


def learn(sources: Sources) -> Arrays:
    readings = {
        chr(code): to_normal(names.split(",")[0]) for code, names in pinyin_dict.items() if _HAN.match(chr(code))
    }
    readings = {character: name for character, name in readings.items() if re.search("[aeiouv]", name)}
    terms = [term for term in sources.terms if _is_word(term, readings)]
    cutter = jieba.Tokenizer()
    cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())  # `initialize` would write a cache file
    cutter.initialized = True
    general = {
        word: count for word, count in cutter.FREQ.items() if count >= _LEAST_GENERAL and _is_word(word, readings)
    }
    for term in terms:
        cutter.add_word(term, max(cutter.FREQ.get(term, 0), 30))
    counts = Counter(terms)
    for texts in (dict.fromkeys(sources.catalog, 1), sources.typed):
        for text, weight in list(texts.items())[:: len(texts) // _COUNTED + 1]:
            words = dict.fromkeys(word for run in _HAN.findall(text) for word in cutter.cut(run, HMM=False))
            counts.update([*words] * weight)
    costs = _costs(Counter({word: count for word, count in counts.items() if _is_word(word, readings)}), general)
    # What the shop's texts use no more than anyone's does is not what its shoppers were reaching for.
    unit = _TYPICAL * counts.total() / cutter.total
    typical = (word for word in costs if counts[word] >= max(2 * ENOUGH_SEARCHES, unit * general.get(word, 0)))
    meant = sorted({*terms, *typical})
    targets = [target for word in meant if len(word) > 1 for target in _targets(word, readings)]
    # A second look at the shop's own texts shows which seeming slips are its own words.
    homophones = Homophones(Homophones.arrays(costs, readings, targets, _RARE))
    for texts, share, least in (
        (dict.fromkeys(sources.terms, 1), 0, 1),
        (dict.fromkeys(sources.catalog, 1), _TITLE_SLIPS, 1),
        (sources.typed, _SEARCH_SLIPS, ENOUGH_SEARCHES),
    ):
        for (typed, word), count in _changes(homophones, texts).items():
            if count >= least and count > share * counts[word]:
                costs[typed] = min(costs.get(typed, costs[word]), costs[word])
    arrays = Homophones.arrays(costs, readings, targets, _RARE)
    return arrays | {"latin": packed(_latin_words(sources, homophones.syllables))}


def _is_word(text: str, readings: Mapping[str, str]) -> bool:
    return len(text) <= LONGEST and all(map(readings.__contains__, text))


def _costs(counts: Counter[str], general: Mapping[str, int]) -> dict[str, float]:
    share = general_share(counts.total())
    own_unit, general_unit = (1 - share) / max(counts.total(), 1), share / sum(general.values())
    chances = {
        word: own_unit * counts.get(word, 0) + general_unit * general.get(word, 0) for word in chain(counts, general)
    }
    characters: dict[str, float] = {}
    for word, chance in chances.items():
        for character in word:
            characters[character] = characters.get(character, 0) + chance
    costs, total = {word: -log(chance) for word, chance in chances.items()}, sum(characters.values())
    return costs | {
        character: min(costs.get(character, _RARE), _IN_NAME - log(chance / total), _RARE)
        for character, chance in characters.items()
    }


def _targets(word: str, readings: Mapping[str, str]) -> Iterator[Target]:
    """A word as it is read, and as its characters are read one by one, since that is how a query's are."""
    for row in dict.fromkeys([tuple(lazy_pinyin(word)), tuple(map(readings.__getitem__, word))]):
        yield word, row


def _changes(homophones: Homophones, texts: Mapping[str, int]) -> Counter[tuple[str, str]]:
    """How often each stretch of the texts would be mended to each word."""
    changes: Counter[tuple[str, str]] = Counter()
    for some in batched(texts.items(), 5000):
        whole = "\n".join(text for text, weight in some for _ in range(weight))
        changes.update((whole[start : start + len(word)], word) for start, word in homophones(whole)[1])
    return changes


def _latin_words(sources: Sources, syllables: Mapping[str, str]) -> list[str]:
    """Words that could be read as pinyin, but are the shop's own, such as `nike`, or English, such as `panda`."""
    written = Counter(re.findall("[a-z]+", " ".join(chain(sources.terms, sources.catalog)).lower()))
    english = (word for word, chance in wordfreq.get_frequency_dict("en").items() if chance >= _COMMON_ENGLISH)
    # A lone syllable turns up in any list, and is what half-typed pinyin leaves, so it takes more to spare one.
    spared = {word for word in chain(written, english) if word not in syllables and cut_unfinished(word, syllables)}
    terms = {term.lower() for term in sources.terms}
    return sorted(spared | {name for name in syllables if name in terms or written[name] >= 2 * ENOUGH_SEARCHES})
