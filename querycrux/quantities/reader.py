"""The classifier at work: says what each amount is, and how sure it is."""

import json
from collections.abc import Mapping
from itertools import repeat
from math import exp
from pathlib import Path
from typing import NamedTuple

from querycrux.languages import wording_of
from querycrux.languages.wording import Wording
from querycrux.quantities.amounts import Amount, find_amounts
from querycrux.quantities.features import amount_features, bound_features

FILE = "numbers.json"
# Each question has a logistic regression of its own.
QUESTIONS = BUDGET, MEASURE, RIVAL_UNIT, OWN_LEAD, OWN_TAIL = "budget", "measure", "rival_unit", "own_lead", "own_tail"
_HINT_DEPTH = len("a couple of ")  # the furthest into an amount that its first hint can lie


class Reading(NamedTuple):
    amount: Amount  # with only the bound words that are its own
    unit: str | None  # None for a budget
    confidence: float


class Reader:
    def __init__(self, language: str, weights: Mapping[str, Mapping[str, float]]) -> None:
        self.wording, self._weights = wording_of(language), weights

    @classmethod
    def load(cls, folder: Path, language: str) -> "Reader | None":
        return cls(language, json.loads((folder / FILE).read_bytes())) if (folder / FILE).exists() else None

    def read(self, text: str) -> list[Reading]:
        """The budgets and measures of a passage's text, in order."""
        wording, readings, follows_budget = self.wording, [], False
        hint = wording.hint.search(text)
        for amount in find_amounts(text, wording, max(0, hint.start() - _HINT_DEPTH)) if hint else ():
            features = amount_features(text, amount, wording, follows_budget)
            chance = self._chance(BUDGET, features) if may_be_money(amount, wording) else 0
            if chance >= 0.5:
                follows_budget = True
                readings.append(Reading(self.with_own_bounds(text, amount), None, chance))
            elif may_be_measure(amount, wording) and (chance := (1 - chance) * self._chance(MEASURE, features)) >= 0.5:
                name, _, rival = wording.units[amount.word]
                unit = rival if rival and self._chance(RIVAL_UNIT, features) >= 0.5 else name
                readings.append(Reading(self.with_own_bounds(text, amount), unit, chance))
        return readings

    def with_own_bounds(self, text: str, amount: Amount) -> Amount:
        """Drops the bound words that belong to a name."""
        while amount.lead and self._chance(OWN_LEAD, bound_features(text, amount.lead, self.wording)) < 0.5:
            amount.lead = self.wording.lead.search(text, amount.lead.end(amount.lead.lastgroup or 0), amount.start)
        if amount.tail and self._chance(OWN_TAIL, bound_features(text, amount.tail, self.wording)) < 0.5:
            amount.tail = None
        return amount

    def _chance(self, question: str, features: list[str]) -> float:
        odds = sum(map(self._weights[question].get, features, repeat(0.0)))
        return 1 / (1 + exp(min(-odds, 50)))


def may_be_money(amount: Amount, wording: Wording) -> bool:
    return amount.is_signed or not amount.word or amount.word in wording.coins


def may_be_measure(amount: Amount, wording: Wording) -> bool:
    return amount.word in wording.units and not amount.is_signed
