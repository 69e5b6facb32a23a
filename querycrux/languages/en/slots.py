"""Counts, nights, digits and dates in English. Doubt gives None."""

import re
from datetime import date, timedelta

from querycrux.languages.days import MONTHS, day_of, next_date, next_weekday, weekday_in
from querycrux.languages.en.numerals import SMALL, read_number
from querycrux.languages.wording import SlotRules, pattern

_NUMBER = rf"[0-9]+|\b{SMALL}"
_VAGUE = re.compile(
    r"\b(?:or|to|about|around|few|several|each|per|half|hundred|thousand|dozen|years?)\b|[0-9][-.~][0-9]"
)
_BREAKDOWN = re.compile(r"\b(?:including|of whom|of which)\b.*")
_STAY = re.compile(rf"(?P<number>{_NUMBER}|an?)[ -]?(?P<unit>night|day|week|fortnight|month)s?")
_NIGHTS_IN = {"week": 7, "fortnight": 14, "month": 30}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
_WEEKDAY = rf"(?:{'|'.join(_WEEKDAYS)})(?:[a-z]{{0,3}}day)?"
_ORDINAL = "(?:st|nd|rd|th)"
_PHRASE = pattern(rf"""
    (?:on )?(?:the )?
    (?:(?P<near>{"|".join(_AHEAD)})
    |(?:(?P<week>this|next) )?(?P<weekday>{_WEEKDAY})
    |(?:(?P<year>20[0-9]{{2}})[/.-]?)?(?P<month>[01]?[0-9])(?:[/.-]|(?<=[0-9]{{2}})(?=[0-9]{{2}}))(?P<day>[0-9]{{1,2}})
    |(?:{_WEEKDAY},? )?(?:(?P<before>{_MONTH}) ?)?(?:the )?(?P<nth>[0-9]{{1,2}})(?P<ordinal>{_ORDINAL})?
        (?: (?:of )?(?P<behind>{_MONTH}))?(?:,? (?P<its_year>20[0-9]{{2}}))?)
    (?: (?:morning|afternoon|evening|night))?(?: (?:at )?[0-9]{{1,2}}(?::[0-9]{{2}} ?(?:[ap]m)?| ?[ap]m))?""")


def read_count(text: str) -> int | None:
    if _VAGUE.search(text := _BREAKDOWN.sub("", text)):
        return None
    return int(sum(read_number(number) or 0 for number in re.findall(_NUMBER, text))) or None


def read_nights(text: str) -> int | None:
    if not (stay := _STAY.fullmatch(text)):
        return None
    number = read_number(stay["number"].replace("an", "a"))
    return int(number) * _NIGHTS_IN.get(stay["unit"], 1) if number else None


def read_digits(text: str) -> str | None:
    words = re.split(r"[-,.()/_+\s]", text)
    bare = "".join(str(_DIGITS.index(word)) if word in _DIGITS else "0" if word == "oh" else word for word in words)
    return bare.upper() if re.fullmatch("[0-9]+x?", bare) else None


def read_date(text: str, today: date | None, after: date | None = None) -> date | None:
    """A day that recurs is the next one from `after`, the day that it follows, or else from `today`."""
    if not (found := _PHRASE.fullmatch(text)):
        return None
    try:
        if found["near"]:
            return today and today + timedelta(_AHEAD[found["near"]])
        if found["weekday"]:
            weekday = _WEEKDAYS.index(found["weekday"][:3]) + 1
            return (
                today and weekday_in(1, weekday, today)
                if found["week"] == "next"
                else next_weekday(weekday, today, after)
            )
        named, year, start = found["before"] or found["behind"], found["year"] or found["its_year"], after or today
        month = MONTHS.index(named[:3]) + 1 if named else int(found["month"]) if found["month"] else None
        day = int(found["day"] or found["nth"])
        if month is None and (year or not (found["ordinal"] or after)):
            return None
        return day_of(int(year), month, day) if year and month else start and next_date(start, month, day)
    except (ValueError, OverflowError):
        return None


RULES = SlotRules(
    number=read_count,
    nights=read_nights,
    digits=read_digits,
    date=read_date,
    day_range=pattern(rf"""
        \b(?P<first>{_MONTH} [0-9]{{1,2}}{_ORDINAL}?)(?: ?- ?| to | until )
        (?P<last>(?:{_MONTH} )?[0-9]{{1,2}}{_ORDINAL}?)\b(?!:| ?[ap]m)"""),
    addition=pattern(",? (?:and|plus|including) "),
)
