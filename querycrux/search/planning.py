"""From a result to a plan."""

from collections.abc import Iterable

from querycrux.base.errors import QueryError
from querycrux.result import Result
from querycrux.search import constraints, scoring_han
from querycrux.search.constraints import STATED
from querycrux.search.plan import Boost, Plan, Word
from querycrux.search.scoring import Scoring, wordiness
from querycrux.search.terms import MOST_CHARACTERS, MOST_WORDS, Reading
from querycrux.search.vocabulary import EMPTY, UNSEEN
from querycrux.search.weights import BLENDS
from querycrux.search.words import stem

LEAST_POINTS = 0.5  # less would cost the engine time, and seldom change the order
FAINT = 0.01  # the weight of words that are searched for only so that the page isn't empty
NEWCOMER = 2, 12  # the weight and points of a rare word


def search_plan(result: Result, filter_above: float | None = STATED) -> Plan:
    """What to search for, whatever the engine.

    By default only what the shopper stated outright filters. A confidence as `filter_above` also filters on the
    guesses that reach it, and None filters on nothing.
    """
    if filter_above is not None and (type(filter_above) is bool or not isinstance(filter_above, int | float)):
        raise QueryError(f"filter_above must be a confidence from 0 to 1, or null, not {filter_above!r}")
    vocabulary = result.ranking or EMPTY
    reading = Reading(result, vocabulary)
    weights = BLENDS[wordiness(reading)]
    if any(term.is_han for term in reading.terms):
        drafted, offered = scoring_han.words(reading, vocabulary), scoring_han.boosts(result)
    else:
        scoring = Scoring(result, reading, vocabulary, weights)
        drafted, offered = scoring.words(), scoring.boosts()
    offered += constraints.boosts(result, reading.refused, weights)
    words = list(map(_tidied, drafted))
    for typed in reading.mistyped[: MOST_WORDS // 4]:
        # If no title held it and now one does, it was right, and names a product that is newer than the model.
        words.append(Word(typed, *NEWCOMER, (typed,)) if vocabulary.get(stem(typed)) is UNSEEN else Word(typed, 1))
    boosts = _telling(offered)
    is_limit_alone = not words and bool(boosts or result.sort)
    if not is_limit_alone and all(term.entry is UNSEEN and not term.is_han for term in reading.terms):
        words += _last_resort(result, reading, words)
    if filter_above is None:
        return Plan(tuple(words), boosts, sort=result.sort)
    filters, exclusions = constraints.filters(result, filter_above), constraints.exclusions(result, filter_above)
    return Plan(tuple(words), boosts, tuple(filters), tuple(exclusions), result.sort)


def _last_resort(result: Result, reading: Reading, words: list[Word]) -> list[Word]:
    """Where no title holds a meant word, the other words are searched too, so a page is never emptier than before."""
    searched = {word.text for word in words} | {span.text.lower() for span in reading.refused}
    if rest := " ".join(token.text for token in reading.tokens if token.text not in searched):
        return [Word(rest[:MOST_CHARACTERS], FAINT)]
    return [] if words else [Word(result.text[:MOST_CHARACTERS], 1)]


def _tidied(word: Word) -> Word:
    """A sum of fitted weights may fall below zero, but holding a word must never count against a product.

    A synonym earns at most its word's points, and none of the engine's own score.
    """
    text, weight, points, forms, synonyms, boosts = word
    points = round(max(points, 0.1), 1) if forms else 0
    if synonyms:
        synonyms = tuple([(other, min(round(near, 1), points)) for other, near in synonyms if near >= LEAST_POINTS])
    return Word(text, weight and round(max(weight, 5 * FAINT), 2), points, forms, synonyms, boosts and _telling(boosts))


def _telling(boosts: Iterable[Boost]) -> tuple[Boost, ...]:
    return tuple([boost for boost in boosts if not -LEAST_POINTS < boost.points < LEAST_POINTS])
