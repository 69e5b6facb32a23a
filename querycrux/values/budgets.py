"""Finds what the shopper means to pay. A wrong budget hides good products, so doubt gives None."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from querycrux.values.numerals import DIGITS, read_range
from querycrux.values.wording import Wording, chinese, english

_HAN = re.compile("[一-鿿]")
# No amount lacks one of these, and most queries lack them all.
_CHINESE_HINT = re.compile("[0-9十百千万元块毛]")
_ENGLISH_HINT = re.compile(
    r"0|1|2|3|4|5|6|7|8|9|one (?:dol|buck|quid|euro)|tw[oe]|th(?:ree|ir|ous)|fo(?:ur|rty)|fi(?:ve|ft)|six|seven"
    r"|e(?:ight|leven)(?<![a-z]eight)|nine|ten|hundred|grand"
)
_HINT_DEPTH = len("a couple of ")  # the furthest into an amount that its first hint can lie
_LATIN_END = re.compile("[a-z]$")
_CONJUNCTION = re.compile("[, ]{0,2}(?:and |but |但是?|且|也)?")
_CEILING_NEXT = re.compile(",? (?:but|and) (?:under|below|less than|no more than) | is too ")
_IDIOMS = {"百八十": (80, 100), "百十": (100, 100)}
_OLDEST_CHILD = 18


class Budget(NamedTuple):
    start: int
    end: int
    min: float | None
    max: float | None
    about: float | None


class _Amount(NamedTuple):
    start: int
    end: int
    low: float
    high: float
    is_money: bool  # has a currency that can be nothing else
    has_unit: bool  # has one that can: 元 is in names, 块 counts things, pounds weigh them
    is_spelled: bool
    is_range: bool = False  # both ends were said, unlike in 两三百


class _Mention(NamedTuple):
    budget: Budget
    firmness: int  # 0 for a bare amount, 1 with a cue or "about", 2 for a limit
    corrects: bool


def find_budget(normalized: str) -> Budget | None:
    """The budget in a normalised query. Its offsets cover the amount and its bound words."""
    text = normalized.replace("İ", "I").lower()  # the one letter whose lower case is longer
    is_chinese = not text.isascii() and _HAN.search(text)
    if not (hint := (_CHINESE_HINT if is_chinese else _ENGLISH_HINT).search(text)):
        return None
    wording = chinese() if is_chinese else english()
    held = None
    for amount in _amounts(text, max(0, hint.start() - _HINT_DEPTH), wording):
        if mention := _mention(text, amount, wording, held):
            held = _settle(text, held, mention) if held else mention
    return held.budget if held else None


def _amounts(text: str, position: int, wording: Wording) -> Iterator[_Amount]:
    while found := wording.amount.search(text, position):
        position = found.end()
        if not (amount := _amount(found)):
            continue
        if (joiner := wording.joiner.match(text, position)) and (second := wording.amount.match(text, joiner.end())):
            joined = not joiner["paired"] or text.endswith("between ", 0, amount.start)
            if (joined or text.startswith("之间", second.end())) and (both := _range(amount, _amount(second))):
                amount, position = both, second.end()
        yield amount


def _amount(found: re.Match[str]) -> _Amount | None:
    parts = found.groupdict()
    number = parts["number"]
    ends = _IDIOMS.get(number) or read_range(number)
    if not ends or not ends[0]:
        return None
    low, high = ends
    if number in "百千万" and found[0] == number and not found.string.endswith("过", 0, found.start()):
        return None  # 百搭, 万能
    if parts.get("odd"):  # 三百多 runs up to the next hundred
        digits = str(int(high))
        high += 10 ** (len(digits) - len(digits.rstrip("0")))
    if parts.get("dimes"):
        low, high = low / 10, high / 10
    if tenths := parts.get("tenths"):
        low = high = low + DIGITS[tenths] / 10
    is_money = bool(parts["sign"] or parts["money"] or parts.get("note") or tenths) or number.endswith("grand")
    end = found.end() - found[0].endswith(" ")
    return _Amount(found.start(), end, low, high, is_money, bool(parts["unit"]), not number[0].isdigit())


def _range(first: _Amount, second: _Amount | None) -> _Amount | None:
    if not second or first.low >= second.high:
        return None
    low = first.low
    if low < 10 and not (first.is_money or first.has_unit):  # 三到五百 says its scale once
        scaled = low * 10 ** (len(str(int(second.high))) - 1)
        if scaled < second.high and (second.high >= 1000 or (second.is_spelled and second.high >= 100)):
            low = scaled
    is_money, has_unit = first.is_money or second.is_money, first.has_unit or second.has_unit
    return _Amount(first.start, second.end, low, second.high, is_money, has_unit, second.is_spelled, is_range=True)


def _mention(text: str, amount: _Amount, wording: Wording, earlier: _Mention | None) -> _Mention | None:
    """Reads the words around an amount, and gives None unless they make it a budget."""
    start, end = amount.start, amount.end
    tail = wording.tail.match(text, end)
    if not (tail or amount.is_money or amount.has_unit) and wording.measure.match(text, end):
        return None
    lead = wording.lead.search(text, max(0, start - wording.reach), start)
    bound = _bound(lead and lead.lastgroup, tail and tail.lastgroup)
    start, end = lead.start() if lead else start, tail.end() if tail else end
    before = text[max(0, start - wording.reach) : start]
    if amount.is_money and bound == "max" and not (earlier or wording.rejection.match(text, end)):
        # The commonest case by far, and one that no cue could change.
        return None if wording.spent.search(before) else _Mention(_budget(start, end, amount, bound), 2, False)
    cued = bool(wording.cue.search(before) or (lead and wording.cue.search(lead[0])))
    corrects = bool(earlier and wording.correction.search(before))

    if wording.topic.match(text, end) and not cued:
        return None
    if not _is_price(text, amount, wording, before, bound, closed=bool(tail), cued=cued or corrects):
        return None
    if _is_of_another_thing(text, end, wording, before, bound, cued):
        return None

    rejection = wording.rejection.match(text, end)
    if bound == "max":
        if lead and rejection and not rejection["dear"] and text[end] == "的":  # 低于五十的不要
            bound = "min"
    elif bound in ("min", None) and (rejection or wording.refusal.search(before)):
        if bound != "min":
            return None
        bound = "max"  # 不要三百以上的
    if corrects and earlier and not bound and (earlier.budget.min is None) != (earlier.budget.max is None):
        bound = "min" if earlier.budget.min else "max"  # under fifty, no, forty

    budget = _budget(start, end, amount, bound)
    is_limit = bound in ("min", "max") or amount.is_range
    return _Mention(budget, 2 if is_limit else int(cued or bool(bound)), corrects)


def _bound(lead: str | None, tail: str | None) -> str | None:
    if lead in ("min", "max"):
        return lead
    if tail in ("min", "max", "about"):
        return tail
    return "max" if lead == "cap" else lead or tail


def _is_price(
    text: str, amount: _Amount, wording: Wording, before: str, bound: str | None, *, closed: bool, cued: bool
) -> bool:
    """Whether the amount is money, and not a size, an age, a count or part of a name."""
    if amount.is_money:
        return True
    stands_alone = closed or bool(wording.pause.match(text, amount.end))
    if cued:
        return stands_alone or amount.has_unit or amount.high >= 20
    is_chinese = wording is chinese()
    if is_chinese and amount.has_unit:
        if bound:  # but 最多两块电池, 差不多一块
            return closed or amount.high >= 10 or text[amount.end - 1] == "元"
        return stands_alone and (amount.high >= 10 or not (amount.is_spelled or text[amount.end - 1] == "块"))
    if bound == "max" and amount.is_spelled and amount.high >= 20:  # speech runs on: 不超过三百黑色的
        stands_alone = stands_alone or not wording.counted.match(text, amount.end)
    if not stands_alone or wording.measured.search(before):
        return False
    if not (amount.is_spelled or amount.has_unit) and _LATIN_END.search(text, max(0, amount.start - 1), amount.start):
        return False  # s20以上
    if amount.high <= _OLDEST_CHILD and not amount.has_unit and wording.person.search(before):
        return False
    if amount.has_unit and amount.is_spelled:
        return True  # those who type a price in pounds use £, but speech has no signs
    if amount.high < 10 or not (amount.is_spelled or amount.high < 100 or amount.high % 10 in (0, 5, 9)):
        return False
    if bound == "min":  # women over 50, 4060以上
        return amount.low % 100 == 0 if is_chinese else bool(_CEILING_NEXT.match(text, amount.end))
    if bound:
        return bound != "enough" or amount.is_spelled or not is_chinese
    if not amount.is_spelled:
        return text.endswith("between ", 0, amount.start) and amount.is_range and not amount.has_unit
    return amount.low < amount.high or (amount.low >= 100 and amount.low % 10 == 0 and before[-1:] in ",的 ")


def _is_of_another_thing(text: str, end: int, wording: Wording, before: str, bound: str | None, cued: bool) -> bool:
    if wording.spent.search(before):
        return True
    if bound in ("max", "enough"):
        return False
    if wording.recalled.search(before):
        return not cued or before.endswith("cost ")
    return not (bound or cued) and bool(wording.owned.match(text, end)) and not wording.request.search(before)


def _budget(start: int, end: int, amount: _Amount, bound: str | None) -> Budget:
    low, high = (int(value) if value % 1 == 0 else round(value, 2) for value in (amount.low, amount.high))
    if bound == "max" and not amount.is_range:
        return Budget(start, end, None, high, None)
    if bound == "min" and not amount.is_range:
        return Budget(start, end, low, None, None)
    return Budget(start, end, low, high, None) if low < high else Budget(start, end, None, None, low)


def _settle(text: str, first: _Mention, second: _Mention) -> _Mention:
    """A floor and a ceiling join. Otherwise the later mention wins, unless it is the vaguer."""
    one, two = first.budget, second.budget
    for floor, ceiling in ((one, two), (two, one)):
        if floor.min and ceiling.max and not (floor.max or ceiling.min) and floor.min < ceiling.max:
            # Offsets that bridged any other gap would swallow the product named in it.
            start = one.start if _CONJUNCTION.fullmatch(text, one.end, two.start) else two.start
            return second._replace(budget=Budget(start, two.end, floor.min, ceiling.max, None))
    return second if second.corrects or second.firmness >= first.firmness else first
