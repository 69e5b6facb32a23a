"""The day that a Chinese phrase names. Lunar dates and solar terms are left unread."""

import re
from datetime import date, timedelta

from querycrux.languages.days import MONTHS, day_of, month_ahead, next_date, next_weekday, weekday_in
from querycrux.languages.wording import pattern
from querycrux.languages.zh.numerals import DIGITS, read_number

NUMBER = "[0-9一二两三四五六七八九十廿]{1,3}"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = "[一二三四五六日天1-7]"
_STEP = "(?:上+|本|这|下+)"
_AHEAD = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "明": 1, "后": 2, "大后": 3, "大大后": 4}
_HOLIDAYS = {
    "元旦": (1, 1), "情人": (2, 14), "妇女": (3, 8), "三八": (3, 8), "愚人": (4, 1), "五一": (5, 1), "劳动": (5, 1),
    "五四": (5, 4), "六一": (6, 1), "儿童": (6, 1), "教师": (9, 10), "国庆": (10, 1), "十一国庆": (10, 1),
    "万圣": (10, 31), "双十一": (11, 11), "双11": (11, 11), "双十二": (12, 12), "双12": (12, 12), "平安夜": (12, 24),
    "圣诞": (12, 25), "跨年": (12, 31),
}  # fmt: skip
_SHIFT = (
    f"的?(?:(?P<back>前)(?P<days_back>{NUMBER})?[天晚]|后(?P<days_on>{NUMBER})天|(?:假期)?第(?P<nth_day>{NUMBER})天)"
)
# A time may follow the day, but nothing that could change which day is meant.
_TIME = rf"""
    (?:[那当]天)?的?(?:[一大清凌早晨上中下正午晌傍晚深夜里间饭餐后前半天黑亮日落白黄昏]{{1,4}}(?<![^黑白]天)(?<![^落]日))?
    (?:{NUMBER}(?:[点时][半钟多整]?(?:[零0]?{NUMBER}[分刻]?)?|:[0-9]{{2}}))?(?:左右|[以之]?[前后])?"""
_PHRASE = pattern(rf"""
    (?:(?P<near>{"|".join(_AHEAD)})(?:天|日|儿个?|(?=[早晚夜]))
    |(?P<now>现在|马上)
    |(?P<then>当|次|隔|转|翌|第(?P<nth>{NUMBER}))(?:天|日|(?=[早晚夜]))
    |(?P<count>{NUMBER})个?(?P<period>天|{_WEEK})[以之]?后
    |(?:(?P<week>{_STEP})一?个?(?:{_WEEK}的?)?)?{_WEEK}(?P<weekday>{_WEEKDAY})
    |(?:{_WEEK}{_WEEKDAY}[,(]?(?=.*[月号日]))?
        (?:(?P<year>20[0-9]{{2}}|(?:二[零〇])?[0-9二三四][0-9零〇一二三四五六七八九](?=年|[/.-][0-9]+[/.-]))[年/.-]?
            |(?P<years>[去今明后])年)?的?
        (?:(?P<holiday>{"|".join(_HOLIDAYS)})(?:劳动|儿童|妇女)?[节夜]?
        |(?P<packed>[01][0-9][0-3][0-9])
        |(?:(?P<month>{NUMBER}|元)(?:月份?|[/.-])|(?P<named>{"|".join(MONTHS)})[a-z]*\.?|(?P<months>{_STEP})个?月)?的?
            (?:(?P<day>{NUMBER})(?:[号日]|st|nd|rd|th|$|(?=[早晚上中下凌傍夜(周星礼]))
            |(?P<last>(?:(?<=月)|月)[底末]|(?<=[月份的])最后一天)
            |(?<=[月份的])(?:第(?P<which>[一二三四1-4])|最后一)个{_WEEK}(?P<its_weekday>{_WEEKDAY}))))
    (?:[,(]?{_WEEK}{_WEEKDAY})?\)?(?:{_SHIFT})?{_TIME}""")


def read_date(text: str, today: date | None, after: date | None = None) -> date | None:
    """A day that recurs is the next one from `after`, the day that it follows, or else from `today`."""
    # A space between two figures is all that parts the day from the hour in "7/15 18:00".
    text = "".join(re.sub(r"(?<=[/.月-])([0-9]+) (?=[0-9]+:)", r"\1日", text).split())
    if not (found := _PHRASE.fullmatch(text)):
        return None
    if not after and (text == "十一" or (found["day"] and text.isdigit())):  # the holiday or the 11th; a bare figure
        return None
    try:
        is_relative = any(found.group("near", "now", "then", "count", "weekday"))
        day = _relative(found, today, after) if is_relative else _calendar(found, today, after)
        return day and day + timedelta(_shift(found))
    except (ValueError, OverflowError):
        return None


def _relative(found: re.Match[str], today: date | None, after: date | None) -> date | None:
    if found["then"]:
        return after and after + timedelta(_whole(found["nth"]) - 1 if found["nth"] else found["then"] != "当")
    if found["count"]:
        start = after or today
        return start and start + timedelta(_whole(found["count"]) * (1 if found["period"] == "天" else 7))
    if found["week"]:
        return today and weekday_in(_steps(found["week"]), _weekday(found["weekday"]), today)
    if found["weekday"]:
        return next_weekday(_weekday(found["weekday"]), today, after)
    return today and today + timedelta(_AHEAD.get(found["near"], 0))


def _calendar(found: re.Match[str], today: date | None, after: date | None) -> date | None:
    month, day = _month_and_day(found)
    start = after or today
    if found["year"]:
        year = 2000 + 10 * DIGITS[found["year"][-2]] + DIGITS[found["year"][-1]]
        named = None if month is None else day_of(year, month, day)
    elif found["years"]:
        named = None if month is None or not today else day_of(today.year + _AHEAD[found["years"]], month, day)
    elif found["months"]:
        named = today and day_of(*month_ahead(today, _steps(found["months"])), day)
    else:
        named = start and next_date(start, month, day)
    if named and found["its_weekday"]:  # `named` is the last day that it can be
        return named - timedelta((named.isoweekday() - _weekday(found["its_weekday"])) % 7)
    return named


def _month_and_day(found: re.Match[str]) -> tuple[int | None, int | None]:
    if found["holiday"]:
        return _HOLIDAYS[found["holiday"]]
    if found["packed"]:
        return divmod(int(found["packed"]), 100)
    day = _whole(found["day"]) if found["day"] else 7 * _whole(found["which"]) if found["which"] else None
    if found["named"]:
        return MONTHS.index(found["named"]) + 1, day
    return (_whole(found["month"].replace("元", "1")) if found["month"] else None), day


def _shift(found: re.Match[str]) -> int:
    if found["back"]:
        return -_whole(found["days_back"] or "1")
    return _whole(found["nth_day"]) - 1 if found["nth_day"] else _whole(found["days_on"]) if found["days_on"] else 0


def _steps(words: str) -> int:
    return words.count("下") - words.count("上")


def _weekday(name: str) -> int:
    return DIGITS.get(name, 7)


def _whole(numeral: str) -> int:
    if (number := read_number(numeral.lstrip("0"))) is None:
        raise ValueError(f"{numeral} is not a number")
    return int(number)
