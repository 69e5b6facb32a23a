"""The day that a Chinese phrase names. Lunar dates and solar terms are left unread."""

import re
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from querycrux.values.numerals import read_number

_NUMBER = "[0-9一二两三四五六七八九十]{1,3}"
_WEEK = "(?:周|星期|礼拜)"
_DAYS_AHEAD = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_STEPS = {"上": -1, "本": 0, "这": 0, "今": 0, "下": 1, "明": 1, "下下": 2}
_HOLIDAYS = {
    "元旦": (1, 1), "情人": (2, 14), "妇女": (3, 8), "五一": (5, 1), "劳动": (5, 1), "六一": (6, 1), "儿童": (6, 1),
    "教师": (9, 10), "国庆": (10, 1), "双十一": (11, 11), "平安夜": (12, 24), "圣诞": (12, 25), "跨年": (12, 31),
}  # fmt: skip
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SHIFTS = {None: 0, "前一天": -1, "前一晚": -1, "前两天": -2, "后一天": 1, "第一天": 0, "第二天": 1, "第三天": 2}
# A time may follow the day, but nothing that could change which day is meant.
_TIME = rf"""
    (?:[那当]天|的)?(?:[一大清凌早晨上中下正午晌傍晚夜里间饭餐后前半天黑亮日落白]{{1,4}}(?<![^黑白]天)(?<![^落]日))?
    (?:{_NUMBER}(?:[点时][半钟多整]?(?:[零0]?{_NUMBER}[分刻]?)?|:[0-9]{{2}}))?(?:左右|[以之]?[前后])?
"""
_PHRASE = rf"""
    (?:(?P<near>{"|".join(_DAYS_AHEAD)})(?:天|日|儿个?|(?=[早晚夜]))
    | (?P<now>现在|马上)
    | (?P<count>{_NUMBER})个?(?P<period>天|{_WEEK})[以之]?后
    | (?:(?P<week>上|本|这|下下?)个?)?{_WEEK}(?P<weekday>[一二三四五六日天1-7])
    | (?P<holiday>{"|".join(_HOLIDAYS)})(?:劳动|儿童)?[节夜]?
    | (?:(?P<year>20[0-9]{{2}})[年/.-]?|(?P<years>今|明)年)?
      (?:(?P<packed>[01][0-9][0-3][0-9])
      | (?:(?P<month>{_NUMBER})(?:月份?|[/.-])|(?P<named>{"|".join(_MONTHS)})[a-z]*\.?|(?P<months>上|本|这|下下?)个?月)?
        (?:(?P<day>{_NUMBER})(?:[号日]|st|nd|rd|th|$|(?=[早晚上中下凌傍夜]))|(?P<last>(?:(?<=月)|月)[底末])))
    )(?P<shift>{"|".join(filter(None, _SHIFTS))})?{_TIME}
"""


def read_date(text: str, today: date | None) -> date | None:
    """`text` is lower case, without spaces. A day that recurs is the next one on or after `today`."""
    if not (found := re.fullmatch(_PHRASE, text, re.VERBOSE)):
        return None
    if text == "十一" or (found["day"] and text.isdigit()):  # the holiday or the 11th; a bare figure
        return None
    try:
        day = _relative(found, today) if today else None
        day = day or _calendar(found, today)
        return day and day + timedelta(_SHIFTS[found["shift"]])
    except (ValueError, OverflowError):
        return None


def _relative(found: re.Match[str], today: date) -> date | None:
    if found["near"] or found["now"]:
        return today + timedelta(_DAYS_AHEAD.get(found["near"], 0))
    if found["count"]:
        return today + timedelta(_whole(found["count"]) * (1 if found["period"] == "天" else 7))
    if found["weekday"]:
        ahead = (7 if found["weekday"] in "日天" else _whole(found["weekday"])) - today.isoweekday()
        return today + timedelta(ahead + 7 * _STEPS[found["week"]] if found["week"] else ahead % 7)
    return None


def _calendar(found: re.Match[str], today: date | None) -> date | None:
    month: int | None = None
    day: int | None = None  # None is the month's last
    if found["holiday"]:
        month, day = _HOLIDAYS[found["holiday"]]
    elif found["packed"]:
        month, day = divmod(int(found["packed"]), 100)
    elif found["day"] or found["last"]:
        day = _whole(found["day"]) if found["day"] else None
        if found["month"] or found["named"]:
            month = _whole(found["month"]) if found["month"] else _MONTHS.index(found["named"]) + 1
    else:
        return None

    if found["year"]:
        return None if month is None else _day_of(int(found["year"]), month, day)
    if today is None:
        return None
    if found["years"]:
        return None if month is None else _day_of(today.year + _STEPS[found["years"]], month, day)
    if month is not None:
        return _next(((today.year + ahead, month) for ahead in range(9)), day, today)  # leap days can be 8 years apart
    if found["months"]:
        return _day_of(*_month_ahead(today, _STEPS[found["months"]]), day)
    return _next((_month_ahead(today, ahead) for ahead in range(3)), day, today)


def _next(months: Iterable[tuple[int, int]], day: int | None, today: date) -> date | None:
    for year, month in months:
        with suppress(ValueError):
            if (candidate := _day_of(year, month, day)) >= today:
                return candidate
    return None


def _day_of(year: int, month: int, day: int | None) -> date:
    return date(year, month, monthrange(year, month)[1] if day is None else day)


def _month_ahead(today: date, months: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return year, month + 1


def _whole(numeral: str) -> int:
    if (number := read_number(numeral.lstrip("0"))) is None:
        raise ValueError(f"{numeral} is not a number")
    return int(number)
