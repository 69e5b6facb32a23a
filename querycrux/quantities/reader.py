"""The classifier at work: says what each amount is, and how sure it is."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import repeat
from math import exp
from pathlib import Path
from typing import NamedTuple

from querycrux.languages import wording_of
from querycrux.languages.wording import Wording
from querycrux.quantities.amounts import Amount, Match, find_amounts
from querycrux.quantities.features import Form, bound_features, bound_word, described, form_features

FILE = "numbers.json"
# Each question has a logistic regression of its own.
QUESTIONS = BUDGET, MEASURE, RIVAL_UNIT, OWN_LEAD, OWN_TAIL = "budget", "measure", "rival_unit", "own_lead", "own_tail"
_HINT_DEPTH = len("a couple of ")  # the furthest into an amount that its first hint can lie


class Reading(NamedTuple):
    amount: Amount  # with only the bound words that are its own
    unit: str | None  # None for a budget
    confidence: float


class Reader:
    def __init__(self, language: str, weights: Mapping[str, Mapping[str, float]], in_names: Collection[str]) -> None:
        """`in_names` has the bound words that training met inside a name. No other is doubted."""
        self.wording, self._weights, self._in_names = wording_of(language), weights, frozenset(in_names)
        self._form_odds = lru_cache(4096)(lambda question, form: self._odds(question, form_features(form)))

    @classmethod
    def load(cls, folder: Path, language: str) -> "Reader | None":
        return cls(language, **json.loads((folder / FILE).read_bytes())) if (folder / FILE).exists() else None

    def read(self, text: str) -> list[Reading]:
        """The budgets and measures of a passage's text, in order."""
        wording, readings, follows_budget = self.wording, [], False
        hint = wording.hint.search(text)
        for amount in find_amounts(text, wording, max(0, hint.start() - _HINT_DEPTH)) if hint else ():
            self._drop_names(text, amount)
            is_money, is_measure = may_be_money(text, amount, wording), may_be_measure(amount, wording)
            if not (is_money or is_measure):
                continue
            evidence = described(text, amount, wording, follows_budget)
            chance = self._chance(BUDGET, *evidence) if is_money else 0
            if chance >= 0.5:
                follows_budget = True
                readings.append(Reading(amount, None, chance))
            elif is_measure and (chance := (1 - chance) * self._chance(MEASURE, *evidence)) >= 0.5:
                name, _, rival = wording.units[amount.word]
                unit = rival if rival and self._chance(RIVAL_UNIT, *evidence) >= 0.5 else name
                readings.append(Reading(amount, unit, chance))
        return readings

    def _drop_names(self, text: str, amount: Amount) -> None:
        while amount.lead and self._is_in_name(OWN_LEAD, text, amount.lead):
            amount.lead = self.wording.lead.search(text, amount.lead.end(amount.lead.lastgroup or 0), amount.start)
        if amount.tail and self._is_in_name(OWN_TAIL, text, amount.tail):
            amount.tail = None

    def _is_in_name(self, question: str, text: str, words: Match) -> bool:
        return (
            bound_word(words) in self._in_names and self._odds(question, bound_features(text, words, self.wording)) < 0
        )

    def _chance(self, question: str, form: Form, context: list[str]) -> float:
        odds = self._form_odds(question, form) + self._odds(question, context)
        return 1 / (1 + exp(-odds)) if odds > -50 else 0

    def _odds(self, question: str, features: Iterable[str]) -> float:
        """Their logarithm."""
        return sum(map(self._weights[question].get, features, repeat(0.0)))


def may_be_money(text: str, amount: Amount, wording: Wording) -> bool:
    """With no currency and no bound, a part of a code (x200) or a mere word ("one", 万) is not worth asking about."""
    if amount.is_signed or amount.word or amount.lead or amount.tail:
        return amount.is_signed or not amount.word or amount.word in wording.coins
    if not amount.numeral[0].isdigit():
        return amount.high >= 5 and amount.numeral not in wording.scales
    return not "a" <= text[amount.start - 1 : amount.start] <= "z"


def may_be_measure(amount: Amount, wording: Wording) -> bool:
    return amount.word in wording.units and not amount.is_signed
