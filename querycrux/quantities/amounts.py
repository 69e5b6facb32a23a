"""Proposes every amount in a query, with its unit and the bound words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from querycrux.languages import wording_of
from querycrux.languages.figures import DOTTED_THOUSANDS, tidy
from querycrux.languages.wording import Wording

Match = re.Match[str]
MOST_AMOUNTS = 32  # that are read in one text, which bounds the cost of one that is all numbers
_FURTHER_SIDES = re.compile(r"(?: ?(?:[x×*]|by) ?[0-9][0-9./]{0,6}){1,2}")
_LAST_SIDE = re.compile(r"[0-9./]+$")


@dataclass(slots=True)
class Amount:
    start: int
    end: int
    low: float
    high: float  # above `low` in a range, and in a guess such as 两三百
    numeral: str
    word: str  # its currency or unit, as written
    is_signed: bool
    is_open: bool  # 100+
    first: "Amount | None" = None  # the lower end of a range, with its own word
    lead: Match | None = None
    tail: Match | None = None

    @property
    def extent(self) -> tuple[int, int]:
        """The offsets of the amount together with its bound words."""
        return self.lead.start() if self.lead else self.start, self.tail.end() if self.tail else self.end

    def as_money(self, wording: Wording) -> tuple[float, float]:
        worth = self._worth(wording)
        low, high = self.low * worth, self.high * worth
        if self.first:
            own = self.low * self.first._worth(wording)
            low = low if low < high and not (self.first.word or self.first.is_signed) and low > own else own
        return tidy(low, 2), tidy(high, 2)

    def as_measure(self, wording: Wording) -> tuple[float, float]:
        factor = wording.units[self.word].factor
        return tidy(self.low * factor, 4), tidy(self.high * factor, 4)

    def _worth(self, wording: Wording) -> float:
        return wording.coins.get(self.word, 1) * (1000 if DOTTED_THOUSANDS.fullmatch(self.numeral) else 1)


def find_amounts(text: str, wording: Wording, position: int = 0) -> Iterator[Amount]:
    """In text order. `text` is in lower case, without needless spaces."""
    done = 0
    for amount in _bare_amounts(text, wording, position):
        amount.lead = wording.lead.search(text, max(done, amount.start - wording.reach), amount.start)
        amount.tail = wording.tail.match(text, amount.end)
        done = amount.end
        yield amount


def stated_measures(normalized: str, language: str) -> list[tuple[int, int, str, float]]:
    """The offsets, unit and value of each number that has a unit, by rule alone. It suits a product's title."""
    wording, text = wording_of(language), lowered(normalized)
    return [
        (amount.start, amount.end, wording.units[amount.word].name, value)
        for amount in (_bare_amounts(text, wording, 0) if wording.hint.search(text) else ())
        if amount.word in wording.units and not amount.is_signed
        for value in dict.fromkeys(amount.as_measure(wording))
    ]


def lowered(normalized: str) -> str:
    return normalized.replace("İ", "I").lower()  # the one letter whose lower case is longer


def _bare_amounts(text: str, wording: Wording, position: int) -> Iterator[Amount]:
    for _ in range(MOST_AMOUNTS):
        if not (found := wording.amount.search(text, position)):
            return
        position = found.end()
        if not (amount := _amount(found, wording)):
            continue
        if (joiner := wording.joiner.match(text, position)) and (found := wording.amount.match(text, joiner.end())):
            before, after = wording.between
            if not joiner["paired"] or text.endswith(before, 0, amount.start) or text.startswith(after, found.end()):
                amount = _range(amount, _amount(found, wording), wording) or amount
                position = amount.end
        if not amount.word and (sides := _FURTHER_SIDES.match(text, position)):  # 8 x 10 ft says its unit once
            last = _LAST_SIDE.search(text, position, sides.end())
            if last and (found := wording.amount.match(text, last.start())) and found["word"] in wording.units:
                amount.word = found["word"]
        yield amount


def _amount(found: Match, wording: Wording) -> Amount | None:
    sign, numeral, plus, word, part = found.groups()
    if not (ends := wording.read(numeral)) or not ends[1]:
        return None
    low, high = ends
    if part:
        low = high = low + wording.read_part(part)
    return Amount(found.start(), found.end(), low, high, numeral, word or "", bool(sign), bool(plus))


def _range(first: Amount, second: Amount | None, wording: Wording) -> Amount | None:
    if not second:
        return None
    low, word = first.low, second.word or first.word
    if not first.word:  # 三到五百, $1-2k and 2-3000 say their scale once
        scale = next((scale for written, scale in wording.scales.items() if written in second.numeral), 1)
        if scale == 1 and low < 10 and second.high in range(2000, 10_000, 500):
            scale = 1000
        if low * scale < second.high:
            low *= scale
    both = Amount(
        first.start, second.end, low, second.high, second.numeral, word, first.is_signed, second.is_open, first
    )
    both.is_signed |= second.is_signed
    if first.word in wording.units and wording.units[first.word] != wording.units.get(word):
        return None
    least, most = both.as_money(wording)
    return both if least < most or (word in wording.units and low < second.high) else None
