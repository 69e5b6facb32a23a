"""Long runs of digits, written or spoken, and which of them are a shopper's ordinary numbers."""

import re
from collections.abc import Container
from itertools import pairwise

SHORTEST_PRIVATE = 7  # digits: a local telephone number
MOST_UNEXPLAINED = 4  # digits beside ordinary numbers, such as the model in "rtx 4090 24gb 2024"

HAN_DIGITS = "零〇幺一二两三四五六七八九壹贰叁肆伍陆柒捌玖洞拐"
DIGIT_WORDS = (
    *("oh", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
    *("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
)
DIGIT = re.compile(rf"[\d{HAN_DIGITS}]|(?<![a-z])(?=[efnostz])(?:{'|'.join(DIGIT_WORDS)})(?![a-z])", re.I)
# What may stand between the digits of one number: any spaces and symbols, a hesitation, or a symbol's name.
_GAP = (
    r"(?:[\W_嗯啊呃额哦噢唔哎诶呀杠点]|那个|这个|然后|就是|后面|接着|横杠|空格"
    r"|(?:u+[hm]+|e+r+m*|a+h+|h?mm+(?<!\dmm)|dash|dot|hyphen|space|then|double|triple)(?![a-z]))*+"
)
RUN = re.compile(rf"(?:{DIGIT.pattern})(?:{_GAP}(?:{DIGIT.pattern})){{{SHORTEST_PRIVATE - 1},}}+", re.I)

_YEAR, _MONTH, _DAY = r"(?:19[5-9]|20[0-3])\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
_AMOUNT = r"(?:\d{1,3},\d{3}|\d{1,6})(?:\.\d\d?)?"
_ROUND = r"[1-9][\d,]{0,4}(?:[05]0|99)"
_SIDE = r"(?:\d{1,3}(?:\.\d\d?)?|\d\d(?:[02468]0|50))"
_MONEY, _TO = "[$¥£€]", " ?[-~] ?"
_UNIT = (
    r"(?: ?(?:[元块寸码款年克米瓦转\"%]|[美欧日]元|毫[米升安]|厘米|公[分斤]|以[内下上]|之间|左右)"
    r"|(?:[gkpvw]| ?(?:dollars|bucks|usd|rmb|[gmt]b|[cm]m|ml|mah|k[gw]|[gm]?hz|oz|lbs?|inch|ft|rpm|btu|pack|pcs))"
    r"(?![a-z]))"
)
_ORDINARY = re.compile(
    "(?<![\\d])(?<!\\d[^\\w\\s,、])(?:{})(?![^\\w\\s,、]?\\d)".format(
        "|".join(
            [
                rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}(?:{_TO}{_YEAR}[-/.]{_MONTH}[-/.]{_DAY})?",  # dates
                rf"{_DAY}[-/.]{_DAY}[-/.]{_YEAR}",
                rf"{_MONEY} ?{_AMOUNT}(?:{_TO}{_MONEY}?{_AMOUNT})?",  # $1280-1580
                rf"{_AMOUNT}(?:(?:{_TO}|[*×/]){_AMOUNT}){{0,2}}{_UNIT}",  # 1280-1580元, 2440*1220*18mm
                rf"{_ROUND}{_TO}{_ROUND}",  # 1000-2000
                rf"{_SIDE}(?: ?[*×/] ?{_SIDE}){{1,2}}(?:-\d\d)?",  # 225/45/17, 1920*1080
                rf"\d{{1,4}}\.\d\d?(?:{_TO}\d{{1,4}}\.\d\d?)?",  # 19.99-29.99
                r"[1-9]\d{0,2}(?:,?000){1,2}",  # 1,000,000
                rf"{_YEAR}(?:(?:{_TO}|/)(?:{_YEAR}|\d\d))?",  # 2024-2025
            ]
        )
    ),
    re.I,
)
# Grouped like a telephone, social security or card number, whatever else the groups could be.
_PRIVATE_GROUPS = re.compile(
    r"(?<!\d)(?:\d{3}\D+\d{2,3}\D+\d{4}|0\d{2,3}\D+\d{7,8}|[3-6]\d{3}(?:\D+\d{4}){3}"
    rf"|1[3-9]\d(?! {_YEAR}-{_YEAR})\D+\d{{4}}\D+\d{{4}})(?!\d)"  # but not "f150 2015-2020"
)
_CODE = re.compile(r"\d(?:[-./]?\d){6,}")


def codes_in(normalized: str) -> set[str]:
    """The long numbers of a text, such as barcodes and part numbers, each in one spelling."""
    return {_code(found) for pattern in (RUN, _CODE) for found in pattern.findall(normalized)} - {""}


def private_digits(run: re.Match[str], codes: Container[str]) -> list[re.Match[str]]:
    """The digits of a match of RUN that could identify somebody. `codes` are numbers known to be public."""
    text, (start, end) = run.string, run.span()
    if _code(run[0]) in codes or _counts_up(run[0]):
        return []
    digits = list(DIGIT.finditer(text, start, end))
    if _PRIVATE_GROUPS.search(run[0]):
        return digits
    known = (found for found in _CODE.finditer(text, start, end) if _code(found[0]) in codes)
    ordinary = _ORDINARY.finditer(text, max(0, start - 2), end + 10)  # with room for a currency and a unit
    explained = {at for found in (*known, *ordinary) for at in range(*found.span())}
    rest = [digit for digit in digits if digit.start() not in explained]
    if len(rest) <= MOST_UNEXPLAINED:
        return []
    # An unbroken number ends where it seems to. In a broken one, a group may look like a year by chance.
    return rest if re.search(rf"\d{{{SHORTEST_PRIVATE}}}", run[0]) else digits


def _code(number: str) -> str:
    """Without its leading zeros, by which a UPC differs from its EAN and which a spreadsheet drops."""
    return re.sub(r"\D", "", number).lstrip("0")


def _counts_up(run: str) -> bool:
    """A list of sizes, years or generations: 38 39 40 41."""
    groups = re.split(r"\W+", run)
    if len(groups) < 3 or not all(re.fullmatch(r"[1-9]\d{1,3}", group) for group in groups):
        return False
    return all(0 < int(after) - int(before) <= 10 for before, after in pairwise(groups))
