"""From amounts and their bound words to the limits that stand."""

from typing import NamedTuple

from querycrux.languages.wording import Wording
from querycrux.quantities.reader import Reading
from querycrux.result import SURE

_LIKELY = 0.75


class Limits(NamedTuple):
    start: int
    end: int
    values: dict[str, float]  # min, max or both; or else about, or a measure's value
    unit: str | None  # None for a budget
    confidence: float
    is_bare: bool = False  # said without any bound word

    @property
    def is_firm(self) -> bool:
        return "min" in self.values or "max" in self.values


def limits_of(text: str, reading: Reading, wording: Wording) -> Limits:
    amount, unit, confidence = reading
    low, high = amount.as_measure(wording) if unit else amount.as_money(wording)
    start, end = amount.extent
    bound = _bound(
        amount.lead and amount.lead.lastgroup, "min" if amount.is_open else amount.tail and amount.tail.lastgroup
    )
    if bound == "min":  # 不要三百以上的
        if wording.rejection.match(text, end) or wording.refusal.search(text, max(0, start - wording.reach), start):
            bound = "max"
    elif bound == "max" and (rejection := wording.rejection.match(text, end)) and not rejection["dear"]:
        bound = "min" if rejection["those"] else bound  # 低于五十的不要
    if bound in ("min", "max") and not amount.first:
        values = {bound: low if bound == "min" else high}
    elif low < high:
        values = {"min": low, "max": high}
    else:
        values = {"value" if unit and bound != "about" else "about": low}
    return Limits(start, end, values, unit, confidence, is_bare=not bound)


def joined(text: str, first: Limits, second: Limits, wording: Wording) -> Limits | None:
    """A floor and a ceiling as one range."""
    values = first.values | second.values
    if first.unit != second.unit or len(first.values) + len(second.values) != 2 or values.keys() != {"min", "max"}:
        return None
    is_adjacent = wording.conjunction.fullmatch(text, first.end, second.start)
    confidence = min(first.confidence, second.confidence)
    if values["min"] >= values["max"] or not (is_adjacent or confidence >= _LIKELY):
        return None
    # Offsets that bridged any other gap would swallow the product named in it.
    start = first.start if is_adjacent else second.start
    return Limits(start, second.end, {"min": values["min"], "max": values["max"]}, first.unit, confidence)


def corrected(text: str, first: Limits, second: Limits, wording: Wording) -> Limits | None:
    """The second budget, if it is said in place of the first. It keeps the first's bound: under fifty, no, forty."""
    if not wording.correction.search(text, max(0, second.start - wording.reach), second.start):
        return None
    if second.is_bare and "about" in second.values and len(first.values) == 1:
        return second._replace(values=dict.fromkeys(first.values, second.values["about"]))
    return second


def firmer(first: Limits, second: Limits) -> Limits:
    """Of two budgets for one product the later stands, unless it is the more doubtful or the vaguer."""
    return max(
        second, first, key=lambda limits: (limits.confidence >= _LIKELY, limits.is_firm, limits.confidence >= SURE)
    )


def _bound(lead: str | None, tail: str | None) -> str | None:
    if lead in ("min", "max"):
        return lead
    if tail in ("min", "max", "about"):
        return tail
    return "max" if lead == "cap" else lead
