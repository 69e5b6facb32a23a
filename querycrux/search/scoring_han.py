"""The words and boosts of a query in Chinese.

A character is about as telling as an English word, and the engine's own score already ranks well. So the points are
small beside it, and are set by hand: the judged Chinese searches are too few to fit on.
"""

from querycrux.result import Result
from querycrux.search.plan import Boost, Described, Text, Word
from querycrux.search.terms import Reading, alias_of
from querycrux.search.vocabulary import UNSEEN, Vocabulary
from querycrux.search.words import pairs_of, stem
from querycrux.text.normalize import normalize

SCORE, PAIR, NAME, PRODUCT = 2, 2, 2, 1
ASIDE = 0.6  # in place of SCORE for another product, whose long name must not outweigh the wanted one's
MOST_PAIRS = 20  # each is a phrase, which costs the engine more than a word


def words(reading: Reading, vocabulary: Vocabulary) -> list[Word]:
    """The engine cuts the runs of characters as it cut the titles, and each pair earns points by its rarity."""
    runs = list(dict.fromkeys(term.text for term in reading.terms if term.is_han and not term.is_aside))
    spelled = list(dict.fromkeys(term.typed or term.text for term in reading.terms if not term.is_han))
    text = " ".join(runs)
    # Titles may be in either script, so a traditional character is searched in both.
    simplified = " ".join(new for old in text if (new := normalize(old)) != old)
    found = [Word(" ".join(filter(None, [text, simplified, *spelled])), SCORE)]
    if aside := " ".join(term.text for term in reading.terms if term.is_han and term.is_aside):
        found.append(Word(aside, ASIDE))
    pairs = dict.fromkeys(pair for run in text.split() for pair in pairs_of(run) if len(pair) == 2)
    # A pair that no title holds lies across two words.
    bounds = {term.typed or term.text for term in reading.terms if term.is_bound}
    wanted = [*(word for word in spelled if word not in bounds), *pairs]
    known = [(pair, entry) for pair in wanted if (entry := vocabulary.get(stem(pair))) is not UNSEEN]
    for pair, entry in known[:MOST_PAIRS]:
        found.append(Word(pair, 0, PAIR * entry.rarity, tuple(dict.fromkeys([pair, *entry.forms]))))
    aliases = dict.fromkeys(alias_of(term.span) for term in reading.terms if term.span and not term.is_aside)
    return found + [Word(alias, 0, NAME, (alias,)) for alias in aliases if alias not in text]


def boosts(result: Result) -> list[Boost]:
    if not (central := result.central):
        return []
    name = str(central.value)
    return [
        Boost("product", Text(tuple(dict.fromkeys([central.text, name]))), NAME, True),
        Boost("product", Described("parsed", (stem(name[-2:]),)), PRODUCT, True),
    ]
