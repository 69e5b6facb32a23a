"""The value of a plain slot, such as a hotel's nights or guests. Doubt gives None."""

import re
from datetime import date

from querycrux.text.normalize import normalize
from querycrux.values.dates import read_date
from querycrux.values.numerals import DIGITS, NUMERALS, read_number

KINDS = ("count", "nights", "digits", "date")

_LONGEST = 100
_NUMBER = f"[0-9{NUMERALS}]+|[俩仨]"
_VAGUE = re.compile(r"[几多来把余半到至或第~.-]|左右|上下|以[上下内]|每|各")
_PARTY = re.compile(f"(?P<number>{_NUMBER})(?P<pairs>对)?")
_WHOLE_FAMILY = re.compile("一家子?人?|一行|一共|一起")
_UNCOUNTED = {"我": 1, "我自己": 1, "自己": 1, "本人": 1, "单人": 1, "双人": 2, "夫妻": 2, "情侣": 2}
_STAY = re.compile(
    rf"""
    (?:(?:{_NUMBER})[天日](?=.+[晚夜宿]))?  # in 三天两晚 the nights count
    [头整]?(?P<number>{_NUMBER})?(?P<half>个?半)?个?整?(?P<unit>晚上?|夜晚?|宿|天|日|周|星期|礼拜|月)
    """,
    re.VERBOSE,
)
_NIGHTS_IN = {"周": 7, "星期": 7, "礼拜": 7, "月": 30}


def resolve(kind: str, text: str, today: date | None) -> int | str | None:
    """A count or a number of nights as an int; digits and an ISO date as a string."""
    if len(text) > _LONGEST:
        return None
    # A space between two figures is all that parts the day from the hour in "7/15 18:00".
    text = "".join(re.sub(r"(?<=[/.月-])([0-9]+) (?=[0-9]+:)", r"\1日", normalize(text).lower()).split())
    match kind:
        case "count":
            return _count(text)
        case "nights":
            return _nights(text)
        case "digits":
            return _digits(text)
        case "date":
            day = read_date(text, today)
            return day.isoformat() if day else None
    return None


def _count(text: str) -> int | None:
    if text in _UNCOUNTED:
        return _UNCOUNTED[text]
    if _VAGUE.search(text) or re.search("我[和跟带加]|[和跟加]我|人间|人房|岁", text):
        return None  # no one number, or numbers that are not a head count
    total = 0
    for party in _PARTY.finditer(_WHOLE_FAMILY.sub("", text)):
        if not (number := read_number(party["number"])):
            return None
        total += int(number) * (2 if party["pairs"] else 1)
        if text.startswith("一家") and total > 1:  # what follows only divides the family up
            break
    return total or None


def _nights(text: str) -> int | None:
    if not (stay := _STAY.fullmatch(text)) or not (stay["number"] or stay["half"]):
        return None
    if stay["unit"] == "月" and not (stay["half"] or "个" in text):  # 三月 is March
        return None
    number = read_number(stay["number"]) if stay["number"] else 0
    if number is None:
        return None
    nights = (number + (0.5 if stay["half"] else 0)) * _NIGHTS_IN.get(stay["unit"], 1)
    return int(nights) if nights and nights % 1 == 0 else None


def _digits(text: str) -> str | None:
    bare = re.sub(r"[-,.、()/_+]", "", text)
    body = bare.removesuffix("x")
    if not body or not all(character in DIGITS and character not in "俩仨" for character in body):
        return None
    return "".join(str(DIGITS[character]) for character in body) + bare[len(body) :].upper()
