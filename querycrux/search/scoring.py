"""The words and boosts of a query in English. Each is linear in `Weights`, so that those can be fitted."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from querycrux.base.roles import BRAND, PRODUCT
from querycrux.languages.en import searching as english
from querycrux.languages.en.units import UNITS
from querycrux.result import Result
from querycrux.search.plan import Boost, Described, Text, Word
from querycrux.search.terms import Reading, Term, alias_of
from querycrux.search.vocabulary import Vocabulary
from querycrux.search.weights import LEVELS, Weights
from querycrux.search.words import FOR, NAME, may_be_head, stem

MOST_COMPANY, MOST_RIVALS, MOST_SYNONYMS = 3, 5, 3  # each costs the engine time; the head keeps all its synonyms
ASIDE = 0.8  # what another product's words weigh; it is often a part of the wanted one, as in "beds with drawers"
ONLY_FITS = -2  # points for a product that is for the wanted one; the judged searches are too few to fit them


def wordiness(reading: Reading) -> int:
    """From 0 for keywords, all of which should match, to LEVELS for a request, of which a title holds only some."""
    length = len(reading.tokens) - (3 if reading.is_request else 8)
    return max(0, min(LEVELS, len(reading.terms) - 1, length))


class Scoring:
    def __init__(self, result: Result, reading: Reading, vocabulary: Vocabulary, weights: Weights) -> None:
        self._result, self._reading, self._vocabulary, self._weights = result, reading, vocabulary, weights
        self._spelled = [term for term in reading.terms if not term.is_bound]
        self._terms = list({term.stem: term for term in reversed(self._spelled)}.values())[::-1]
        # The fewer the words, the more each one counts.
        self._share = max(1, len(self._terms)) ** -0.5
        self._head = self._find_head()

    def _find_head(self) -> Term | None:
        """The word that says what is wanted, by its place, the parser's choice, and its use in the titles."""
        heads = [term for term in self._terms if may_be_head(term.text) and not term.is_aside]
        central = self._result.central
        chances = [term.entry.headship + 0.02 for term in heads]
        named = [at for at, term in enumerate(heads) if term.part == NAME]
        for at in named:
            chances[at] *= 6 if at == named[-1] else 3
        if central and (parsed := [at for at, term in enumerate(heads) if term.span is central]):
            chances[parsed[-1]] *= 1 + 2 * central.confidence
        return heads[chances.index(max(chances))] if heads else None

    def words(self) -> list[Word]:
        joined: dict[str, list[str]] = {}
        for left, right in pairwise(self._spelled):
            if right.place == left.place + 1 and (forms := self._vocabulary.get(stem(left.text + right.text)).forms):
                joined.setdefault(left.stem, []).append(forms[0])
                joined.setdefault(right.stem, []).append(forms[0])
        # "55" in a title is a hint of "at least 55 inch", and no more.
        bounds = [Word(term.text, self._weights.score) for term in self._reading.terms if term.is_bound]
        return [self._word(term, joined.get(term.stem, [])) for term in self._terms] + bounds

    def _word(self, term: Term, joined: list[str]) -> Word:
        w, share, entry, span = self._weights, self._share, term.entry, term.span
        weight = w.score + w.score_short * share + w.score_focus * entry.focus
        weight = weight + w.score_rare * entry.rarity + w.score_headship * entry.headship
        points = w.word_short + w.word_rare * entry.rarity + w.word_focus * entry.focus
        nearness = w.synonym * share
        if term is self._head:
            weight, points, nearness = weight + w.score_head, points + w.word_head, nearness + w.synonym_head * share
        if term.part != NAME:
            points = points + w.word_aside
        if span and span is self._result.central:
            weight, points = weight + w.score_central, points + w.word_central
        elif span and span.label != PRODUCT:
            points = points + (w.word_brand if span.label == BRAND else w.word_attribute)
        forms = [term.text, *entry.forms, *joined]
        if term.is_number:
            weight, points = weight + w.score_number, points + w.word_number
            forms += [term.typed or term.text, *self._glued(term)]
        elif term.text in english.NUMERALS:
            forms.append(english.NUMERALS[term.text])
        points = w.word + points * share
        if term.is_aside:
            weight, points, nearness = weight * ASIDE, points * ASIDE, nearness * ASIDE
        alias = alias_of(span) if span else ""
        synonyms = {alias: points} if alias and term.stem not in map(stem, alias.split()) else {}
        for word, near in entry.synonyms if term is self._head else entry.synonyms[:MOST_SYNONYMS]:
            synonyms.setdefault(word, nearness * near)
        boosts = tuple(self._context(term)) if term is self._head else ()
        return Word(term.text, weight, points, tuple(dict.fromkeys(forms)), tuple(synonyms.items()), boosts)

    def _glued(self, term: Term) -> list[str]:
        """A measure as one word, in each way that titles write it: 16gb."""
        written = (term.text + unit for unit in _spellings(term.unit))
        return [word for word in written if self._vocabulary.get(stem(word)).forms]

    def boosts(self) -> list[Boost]:
        """Most of these may find products, which is quicker, since only one that holds a word can meet them."""
        return [*self._phrases(), *self._described()]

    def _phrases(self) -> Iterator[Boost]:
        w, share, tokens = self._weights, self._share, self._reading.tokens
        for left, right in pairwise(self._spelled):
            if left.is_number:
                if right.place - left.place <= 3:
                    near = Text((f"{left.text} {right.text}",), 3 if right.is_number else 2)
                    yield Boost("pair", near, w.pair_number * share, True)
            elif right.place - left.place <= 2:
                between = [token.text for token in tokens[left.place + 1 : right.place]]
                phrase = " ".join([left.text, *between, right.text])
                yield Boost("pair", Text((phrase,)), (w.pair + w.pair_head * (right is self._head)) * share, True)
                if right is self._head:
                    yield Boost("pair", Text((f"{left.text} {right.text}",), 2), w.pair_near * share, True)
        for term in self._terms:
            if term.unit:
                units = [unit for unit in _spellings(term.unit) if self._vocabulary.get(stem(unit)).forms]
                spaced = [f"{term.text} {unit}" for unit in dict.fromkeys([term.unit, *units])]
                yield Boost("unit", Text((*spaced, *self._glued(term))), w.unit * share, True)

    def _context(self, head: Term) -> Iterator[Boost]:
        """What tells the wanted product from one that only mentions it."""
        w, entry, asked = self._weights, head.entry, {term.stem for term in self._terms}
        if company := [word for word in entry.company if stem(word) not in asked]:
            yield Boost("company", Text(tuple(company[:MOST_COMPANY])), w.company)
        if rivals := [f"{head.text} {word}" for word in entry.rivals if stem(word) not in asked]:
            yield Boost("rival", Text(tuple(rivals[:MOST_RIVALS])), w.rival)
        names = (head.stem, *[stem(word) for word, _ in entry.synonyms])
        yield Boost("product", Described("head", names), w.product)
        yield Boost("head", Described("head", (*names, *entry.kindred)), w.kindred)
        if all(term.part != FOR for term in self._terms):
            yield Boost("rival", Described("fits", (head.stem,)), ONLY_FITS)

    def _described(self) -> Iterator[Boost]:
        w, share, head = self._weights, self._share, self._head
        if stems := tuple([term.stem for term in self._terms if not term.is_aside]):
            yield Boost("head", Described("head", stems), w.product_any, True)
            yield Boost("head", Described("parsed", stems), w.product_parsed, True)
        for term in self._terms:
            exact = w.exact_number if term.is_number else w.exact
            yield Boost("exact", Described("words", (term.text,)), exact * share, True)
            if (trust := self._vocabulary.filed**2) and not term.is_number:
                points = w.about * share * term.entry.rarity + w.about_head * (term is head)
                yield Boost("about", Described("about", (term.stem,)), points * trust)


@lru_cache(maxsize=200)
def _spellings(unit: str) -> tuple[str, ...]:
    """The ways to write a unit in one word."""
    return tuple(word for word, other in UNITS.items() if unit and other.name == UNITS[unit].name and word.isalpha())
