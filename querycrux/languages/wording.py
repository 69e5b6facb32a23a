"""What a language's package provides. Its patterns see normalised text in lower case."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from itertools import groupby
from typing import NamedTuple

from querycrux.languages.units import Unit

Pattern = re.Pattern[str]


class Wording(NamedTuple):
    """How amounts are written. Nothing here says what an amount is about: the classifier does."""

    hint: Pattern  # no query with an amount lacks it, and most queries do
    needless_spaces: Pattern
    reach: int  # how many characters around an amount can bear on it
    is_spaced: bool  # if not, a token is a character, and each pair of them stands in for a word

    # Its groups are `sign`, `number`, `plus`, `word` (a currency or a unit), and `part`, as in 九块九 or 三斤半.
    amount: Pattern
    read: Callable[[str], tuple[float, float] | None]  # the least and the most that a `number` can mean
    read_part: Callable[[str], float]
    scales: Mapping[str, int]  # largest first
    currencies: frozenset[str]  # the words that can be nothing else
    coins: Mapping[str, float]  # each word that can be money, and what one of it is worth
    units: Mapping[str, Unit]
    joiner: Pattern  # between the ends of a range; the group `paired` needs `between` too
    between: tuple[str, str]  # what comes before or after such a pair

    # The group that matches names the bound: `min`, `max`, `about`, or `cap`, a maximum unless "about" follows.
    lead: Pattern  # ends where the amount starts
    tail: Pattern  # starts where the amount ends; the group `plain` belongs to it and sets no bound
    refusal: Pattern  # before a bound, turns it round
    rejection: Pattern  # the same after it; it turns a ceiling only with the group `those`, and without `dear`
    correction: Pattern  # before an amount that replaces the one before
    conjunction: Pattern  # between a floor and a ceiling that make one span

    sort_hint: Pattern
    sort: Pattern  # the group that matches names the order
    unwanted: Pattern  # before an order that is not asked for


class SlotRules(NamedTuple):
    """How a slot's value is read. Doubt gives None."""

    number: Callable[[str], int | None]
    nights: Callable[[str], int | None]
    digits: Callable[[str], str | None]
    date: Callable[[str, date | None, date | None], date | None]  # from the text, today, and the day that it follows
    day_range: Pattern  # with the groups `first` and `last`
    addition: Pattern  # between two counts of one party: "and", "including"


def pattern(source: str) -> Pattern:
    """Line breaks and their indents are layout. Other spaces count, which they would not under re.VERBOSE."""
    return re.compile(re.sub(r"\n *", "", source))


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words. They are grouped by their first letter, so that most are never tried."""
    groups = groupby(sorted(words, key=lambda word: (word[0], -len(word), word)), key=lambda word: word[0])
    branches = (f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in group)})" for first, group in groups)
    return f"(?:{'|'.join(branches)})"
